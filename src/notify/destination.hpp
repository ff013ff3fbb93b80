#pragma once

#include <memory>
#include <set>

#include "config/config.hpp"
#include "notify/delivery.hpp"

namespace firedamp::notify {

/// One webhook or one email address. Each has an outbox of its own, so that a failure at one
/// neither holds back nor repeats the alerts of another.
struct Destination {
  const Channel& channel;
  std::string name;  ///< The variable that holds its URL, or the address.

  std::string OutboxName() const;
  /// In a sentence.
  std::string Title() const;
  /// Throws Error if it is not set up.
  std::unique_ptr<Line> Connect(Host& host, double timeout_seconds) const;
};

/// The names of those that get what no route takes. Empty if the channel's variable is not set.
std::set<std::string> DefaultsOf(const Channel& channel);

/// The defaults, and all that the routes name outright.
std::set<std::string> NamedDestinations(const Channel& channel,
                                        const std::vector<config::Route>& routes);

/// The name of the destination whose outbox this is, or empty if it is another channel's.
std::string DestinationOf(const Channel& channel, const std::string& outbox_name);

}  // namespace firedamp::notify
