#include "notify/wording.hpp"

#include "cause/segments.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::notify {
namespace {

constexpr std::size_t kMostNamed = 10;
constexpr std::size_t kMostExposuresNamed = 40;

std::string ReachOf(const Json& incident) {
  const std::vector<std::string> nodes = Strings(Member(incident, "blast_radius"));
  const std::vector<std::string> exposures = Strings(Member(incident, "exposures"));
  std::string text = nodes.empty() ? "No model downstream is affected."
                                   : fmt::format("Reaches {}: {}.", Count(nodes.size(), "model"),
                                                 ListSome(nodes, kMostNamed));
  if (!exposures.empty())
    text += fmt::format("\nExposures: {}.", ListSome(exposures, kMostExposuresNamed));
  return text;
}

}  // namespace

std::vector<std::string> ParagraphsOf(const Json& alert) {
  const Json& incident = Member(alert, "incident");
  const std::string diagnosis = TextOf(Member(incident, "diagnosis"), "text", "The data changed.");
  const std::string event = TextOf(alert, "event");
  if (event == "test") return {"This is a test. New and resolved incidents will appear like this."};
  std::vector<std::string> paragraphs = {diagnosis};
  if (event == "resolved") {
    paragraphs[0].insert(0, "The data is back to normal. What was wrong: ");
  } else {
    if (const Json& segment = Member(incident, "segment"); !segment.is_null()) {
      paragraphs.push_back(fmt::format(
          "Segment: {}.", cause::Describe({segment.at("column"), Strings(segment.at("values"))})));
    }
    paragraphs.push_back(ReachOf(incident));
  }
  if (const std::vector<std::string> owners = Strings(Member(incident, "owners")); !owners.empty())
    paragraphs.push_back(fmt::format("Owner: {}.", ListSome(owners, kMostNamed)));
  for (const Json& caveat : Member(alert, "caveats")) paragraphs.push_back(TextOf(caveat, "text"));
  return paragraphs;
}

std::string FootnoteOf(const Json& alert) {
  const Json& incident = Member(alert, "incident");
  std::vector<std::string> parts = {"Firedamp"};
  for (const char* key : {"project", "target"}) {
    if (!TextOf(alert, key).empty()) parts.push_back(fmt::format("{} {}", key, TextOf(alert, key)));
  }
  if (incident.is_null()) return Join(parts, " · ");
  if (!TextOf(incident, "since").empty()) parts.push_back("since " + TextOf(incident, "since"));
  parts.push_back(fmt::format("caused by a change in the {}", TextOf(incident, "cause")));
  parts.push_back("incident " + TextOf(incident, "id"));
  return Join(parts, " · ");
}

}  // namespace firedamp::notify
