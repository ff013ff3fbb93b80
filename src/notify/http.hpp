#pragma once

#include "notify/delivery.hpp"

namespace firedamp::notify {

bool IsWebAddress(std::string_view text);

/// What an HTTP status means for an alert. `variable` holds the URL.
Reply ReplyTo(int status, std::optional<double> retry_after, const std::string& variable);

/// Posts to the URL in an environment variable. Throws Error, without the URL, if there is none.
class HttpLine : public Line {
 public:
  HttpLine(Host& host, std::string variable, double timeout_seconds);

  Reply Post(const Json& payload) override;

 private:
  Host& host_;
  std::string variable_;
  std::string url_;
  double timeout_seconds_;
};

}  // namespace firedamp::notify
