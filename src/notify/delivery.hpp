#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/host.hpp"
#include "notify/channel.hpp"
#include "notify/outbox.hpp"

namespace firedamp::notify {

struct Reply {
  int status = 0;       ///< 0 if there was no answer.
  std::string failure;  ///< Why there was none. It never quotes the URL.
  std::optional<double> retry_after;
};

/// The way to one server, and the clock by which to wait for it.
class Line {
 public:
  virtual ~Line() = default;
  virtual Reply Post(const Json& payload) = 0;
  virtual double UnixTime() = 0;
  virtual void Wait(double seconds) = 0;
};

class HttpLine : public Line {
 public:
  HttpLine(Host& host, std::string url, double timeout_seconds)
      : host_(host), url_(std::move(url)), timeout_seconds_(timeout_seconds) {}

  Reply Post(const Json& payload) override;
  double UnixTime() override;
  void Wait(double seconds) override;

 private:
  Host& host_;
  std::string url_;
  double timeout_seconds_;
};

struct Delivery {
  int sent = 0;
  std::string problem;  ///< The cause and the next step, if something is still pending.
};

/// Posts the pending alerts in order, and keeps those that did not arrive. Calls `save` whenever
/// the outbox has changed, so that a run that is killed repeats at most one alert.
Delivery Deliver(const Channel& channel, Line& line, Outbox& outbox,
                 const std::function<void()>& save);

}  // namespace firedamp::notify
