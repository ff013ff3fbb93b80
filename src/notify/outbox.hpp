#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/files.hpp"
#include "notify/alert.hpp"

namespace firedamp::notify {

/// What one destination has been told, and is still owed. It holds no URL.
struct Outbox {
  std::map<std::string, Json> announced;  ///< The open incidents that were queued as new, by id.
  std::vector<Json> pending;              ///< Alerts, oldest first.
  double not_before = 0;                  ///< The Unix time until which the server asked for quiet.
};

/// The incidents of one check.
struct News {
  std::vector<Json> open;
  std::vector<Json> resolved;
};

/// Queues one alert for each incident of at least the severity `least` that it has not
/// heard of or whose snooze is over, and one for each that has ended.
void Enqueue(const Sender& sender, const News& news, const std::string& least, Outbox& outbox);

using Outboxes = std::map<std::string, std::map<std::string, Outbox>>;  ///< By target and name.

/// Empty if there is no such file.
Outboxes ReadOutboxes(const fs::path& file);
void WriteOutboxes(const fs::path& file, const Outboxes& outboxes);

}  // namespace firedamp::notify
