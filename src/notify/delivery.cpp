#include "notify/delivery.hpp"

#include <set>
#include <thread>

#include "core/clock.hpp"
#include "core/error.hpp"
#include "core/interrupt.hpp"

namespace firedamp::notify {
namespace {

constexpr int kTooManyRequests = 429;
constexpr int kMostTries = 3;
constexpr double kLongestWait = 30;  // Longer than this, the alert waits for a later run.
constexpr double kLongestQuiet = 24 * 3600;

bool Arrived(const Reply& reply) { return reply.status >= 200 && reply.status < 300; }

// The server objects to this message alone, so the rest may still get through.
bool RefusesTheMessage(const Reply& reply) {
  return reply.status == 400 || reply.status == 413 || reply.status == 422;
}

std::string Explain(const Channel& channel, const Reply& reply) {
  if (reply.status == 0) {
    return fmt::format("there was no answer ({}). Check {} and the network.", reply.failure,
                       channel.variable);
  }
  const std::string advice =
      reply.status == kTooManyRequests ? "It is limiting the rate of messages."
      : reply.status >= 500            ? "The fault is on its side."
      : reply.status < 400
          ? fmt::format("Redirects are not followed: put the final address in {}.",
                        channel.variable)
          : fmt::format("Check that {} names a live webhook of this kind.", channel.variable);
  return fmt::format("the server answered HTTP {}. {}", reply.status, advice);
}

Reply PostPatiently(const Json& payload, Line& line, Outbox& outbox) {
  for (int tries = 1;; ++tries) {
    Reply reply = line.Post(payload);
    if (reply.status != kTooManyRequests && !reply.retry_after) return reply;
    const double wait = std::clamp(reply.retry_after.value_or(1), 0.0, kLongestQuiet);
    if (tries == kMostTries || wait > kLongestWait) {
      outbox.not_before = line.UnixTime() + wait;
      return reply;
    }
    line.Wait(wait);
  }
}

}  // namespace

Reply HttpLine::Post(const Json& payload) {
  const Json answer = host_.Call(
      "web.post", {{"url", url_}, {"body", Dump(payload)}, {"timeout", timeout_seconds_}});
  Reply reply{answer.value("status", 0), TextOf(answer, "failure")};
  if (const Json& wait = Member(answer, "retry_after"); wait.is_number())
    reply.retry_after = wait.get<double>();
  return reply;
}

double HttpLine::UnixTime() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

void HttpLine::Wait(double seconds) {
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
    if (Arrived(reply)) {
      ++delivery.sent;
      outbox.pending.erase(outbox.pending.begin() + at);
    } else {
      delivery.problem = Explain(channel, reply);
      refused.insert(incident);
    }
    save();
    if (!Arrived(reply) && !RefusesTheMessage(reply)) break;
  }
  return delivery;
}

}  // namespace firedamp::notify
