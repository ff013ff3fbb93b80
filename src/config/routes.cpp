#include "config/routes.hpp"

#include <regex>

#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::config {
namespace {

bool IsVariableName(const std::string& text) {
  return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
    return letter == '_' || (letter < 0x80 && std::isalnum(letter) != 0);
  });
}

void ReadDestinations(Section& section, const std::string& channel, Route& route) {
  std::vector<std::string> names;
  section.Read(channel, names);
  for (std::string& name : names) {
    if (channel == "email" && Lower(name) == kOwnersAddress) name = kOwnersAddress;
    if (channel == "email" && name != kOwnersAddress && !IsEmailAddress(name)) {
      section.Refuse(channel, fmt::format("holds '{}'. Write addresses such as data@example.com, "
                                          "or the word `owner`",
                                          OneLine(name, 60)));
    }
    if (channel != "email" && !IsVariableName(name)) {
      section.Refuse(channel,
                     "must name the environment variable that holds the URL, such as "
                     "FINANCE_WEBHOOK_URL. The URL itself is a secret, and does not belong here");
    }
  }
  if (!names.empty()) route.destinations[channel] = names;
}

}  // namespace

std::vector<Route> ReadRoutes(Section& top) {
  const Json& list = top.Take("routes");
  if (!list.is_null() && !list.is_array()) top.Refuse("routes", "must be a list of `- ` items");
  std::vector<Route> routes;
  for (const Json& entry : list) {
    const std::string place = fmt::format("routes[{}]", routes.size() + 1);
    Section section = top.Nested(entry, place);
    Route& route = routes.emplace_back();
    section.Read("owner", route.owner);
    section.Read("group", route.group);
    section.Read("tag", route.tag);
    const Json& downstream = section.Take("downstream");
    if (!downstream.is_null() && !downstream.is_boolean())
      section.Refuse("downstream", "must be true or false");
    route.downstream = downstream == true;
    for (const char* channel : {"slack", "teams", "webhook", "email"})
      ReadDestinations(section, channel, route);
    section.Finish();
    if (route.destinations.empty())
      top.Refuse(place, "needs `slack`, `teams`, `webhook` or `email`");
  }
  return routes;
}

Json ToJson(const Route& route) {
  Json json = route.destinations;
  for (const auto& [key, globs] :
       {std::pair{"owner", route.owner}, {"group", route.group}, {"tag", route.tag}}) {
    if (!globs.empty()) json[key] = globs;
  }
  json["downstream"] = route.downstream;
  return json;
}

bool IsEmailAddress(std::string_view text) {
  constexpr std::size_t kLongestAddress = 254;
  static const std::regex kAddress(R"([\w.%+'=-]+@[\w-]+(\.[\w-]+)*)");
  return text.size() <= kLongestAddress && std::regex_match(text.begin(), text.end(), kAddress);
}

}  // namespace firedamp::config
