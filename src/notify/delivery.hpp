#pragma once

#include <functional>
#include <optional>
#include <string>

#include "core/host.hpp"
#include "notify/channel.hpp"
#include "notify/outbox.hpp"

namespace firedamp::notify {

struct Reply {
  enum class Outcome {
    kArrived,
    kRefused,  ///< The server objects to this message alone, so the rest may still get through.
    kFailed,
  };

  Outcome outcome = Outcome::kFailed;
  std::string problem;  ///< The cause and the next step. It never quotes a URL.
  std::optional<double> retry_after;
};

/// The way to one destination, and the clock by which to wait for it.
class Line {
 public:
  virtual ~Line() = default;
  virtual Reply Post(const Json& payload) = 0;
  virtual double UnixTime();
  virtual void Wait(double seconds);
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
