#include "notify/delivery.hpp"

#include <set>
#include <thread>

#include "core/clock.hpp"
#include "core/error.hpp"
#include "core/interrupt.hpp"

namespace firedamp::notify {
namespace {

constexpr int kMostTries = 3;
constexpr double kLongestWait = 30;  // Longer than this, the alert waits for a later run.
constexpr double kLongestQuiet = 24 * 3600;

Reply PostPatiently(const Json& payload, Line& line, Outbox& outbox) {
  for (int tries = 1;; ++tries) {
    Reply reply = line.Post(payload);
    if (!reply.retry_after) return reply;
    const double wait = std::clamp(*reply.retry_after, 0.0, kLongestQuiet);
    if (tries == kMostTries || wait > kLongestWait) {
      outbox.not_before = line.UnixTime() + wait;
      return reply;
    }
    line.Wait(wait);
  }
}

}  // namespace

double Line::UnixTime() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

void Line::Wait(double seconds) {
  for (const Stopwatch clock; clock.Seconds() < seconds; ThrowIfInterrupted())
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

Delivery Deliver(const Channel& channel, Line& line, Outbox& outbox,
                 const std::function<void()>& save) {
  if (outbox.pending.empty()) return {};
  double pause = outbox.not_before - line.UnixTime();
  if (pause > kLongestWait)
    return {0, fmt::format("the server asked for {:.0f} more seconds without messages.", pause)};
  Delivery delivery;
  std::set<std::string> refused;  // An incident's end must not overtake its start.
  for (std::size_t at = 0; at < outbox.pending.size();) {
    const std::string incident = TextOf(Member(outbox.pending[at], "incident"), "id");
    if (refused.contains(incident)) {
      ++at;
      continue;
    }
    if (pause > 0) line.Wait(pause);
    pause = channel.seconds_apart;
    const Reply reply = PostPatiently(channel.payload(outbox.pending[at]), line, outbox);
    if (reply.outcome == Reply::Outcome::kArrived) {
      ++delivery.sent;
      outbox.pending.erase(outbox.pending.begin() + at);
    } else {
      delivery.problem = reply.problem;
      refused.insert(incident);
    }
    save();
    if (reply.outcome == Reply::Outcome::kFailed) break;
  }
  return delivery;
}

}  // namespace firedamp::notify
