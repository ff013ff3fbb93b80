#include "notify/destination.hpp"

#include "config/routes.hpp"
#include "core/error.hpp"
#include "core/process.hpp"
#include "core/text.hpp"
#include "notify/email.hpp"
#include "notify/http.hpp"

namespace firedamp::notify {

std::string Destination::OutboxName() const {
  return name == channel.variable ? channel.name : fmt::format("{}:{}", channel.name, name);
}

std::string Destination::Title() const {
  if (channel.IsEmail()) return name;
  return name == channel.variable ? channel.title : fmt::format("{} ({})", channel.title, name);
}

std::unique_ptr<Line> Destination::Connect(Host& host, double timeout_seconds) const {
  if (channel.IsEmail()) return std::make_unique<SmtpLine>(host, name, timeout_seconds);
  return std::make_unique<HttpLine>(host, name, timeout_seconds);
}

std::set<std::string> DefaultsOf(const Channel& channel) {
  const std::string value(Trim(GetEnv(channel.variable).value_or("")));
  if (value.empty()) return {};
  if (!channel.IsEmail()) return {channel.variable};
  std::set<std::string> addresses;
  for (const std::string& part : Split(ReplaceAll(value, ";", ","), ',')) {
    const std::string address(Trim(part));
    if (address.empty()) continue;
    if (!config::IsEmailAddress(address)) {
      Fail("{} holds '{}'. Write addresses such as data@example.com, with commas between them.",
           channel.variable, OneLine(address, 60));
    }
    addresses.insert(address);
  }
  return addresses;
}

std::set<std::string> NamedDestinations(const Channel& channel,
                                        const std::vector<config::Route>& routes) {
  std::set<std::string> names = DefaultsOf(channel);
  for (const config::Route& route : routes) {
    const auto named = route.destinations.find(channel.name);
    if (named != route.destinations.end()) names.insert(named->second.begin(), named->second.end());
  }
  if (channel.IsEmail()) names.erase(config::kOwnersAddress);
  return names;
}

std::string DestinationOf(const Channel& channel, const std::string& outbox_name) {
  if (outbox_name == channel.name) return channel.variable;
  const std::string prefix = fmt::format("{}:", channel.name);
  return outbox_name.starts_with(prefix) ? outbox_name.substr(prefix.size()) : "";
}

}  // namespace firedamp::notify
