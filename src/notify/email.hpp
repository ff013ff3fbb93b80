#pragma once

#include "notify/delivery.hpp"

namespace firedamp::notify {

inline constexpr const char* kSmtpVariable = "FIREDAMP_SMTP_URL";
inline constexpr const char* kSenderVariable = "FIREDAMP_EMAIL_FROM";

/// An alert as `subject`, `body` and an `id` that is the same whenever it is sent again.
Json EmailMessage(const Json& alert);

/// Mail to one address. Throws Error, without the URL, if the environment lacks what it needs.
class SmtpLine : public Line {
 public:
  SmtpLine(Host& host, std::string address, double timeout_seconds);

  Reply Post(const Json& payload) override;

 private:
  Host& host_;
  Json request_;
};

}  // namespace firedamp::notify
