#include "notify/slack.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::notify {
namespace {

// Slack counts characters. Counting bytes is never too generous.
constexpr std::size_t kHeaderLimit = 150;
constexpr std::size_t kTextLimit = 3000;
constexpr std::size_t kMostNamed = 10;

// The cut falls between characters, and never inside an entity.
std::string Escaped(std::string_view text, std::size_t limit) {
  constexpr std::string_view kEllipsis = "...";
  std::string escaped =
      ReplaceAll(ReplaceAll(ReplaceAll(Printable(text), "&", "&amp;"), "<", "&lt;"), ">", "&gt;");
  if (escaped.size() <= limit) return escaped;
  std::size_t end = limit - kEllipsis.size();
  while (end > 0 && (escaped[end] & 0xC0) == 0x80) --end;
  const std::size_t entity = escaped.rfind('&', end);
  if (entity != std::string::npos && escaped.find(';', entity) >= end) end = entity;
  return escaped.substr(0, end).append(kEllipsis);
}

Json PlainText(std::string_view text, std::size_t limit) {
  return {{"type", "plain_text"}, {"text", Escaped(text, limit)}, {"emoji", false}};
}

std::string ReachOf(const Json& incident) {
  const std::vector<std::string> nodes = Strings(Member(incident, "blast_radius"));
  const std::vector<std::string> exposures = Strings(Member(incident, "exposures"));
  std::string text = nodes.empty() ? "No model downstream is affected."
                                   : fmt::format("Reaches {}: {}.", Count(nodes.size(), "model"),
                                                 ListSome(nodes, kMostNamed));
  if (!exposures.empty()) text += fmt::format("\nExposures: {}.", ListSome(exposures, kMostNamed));
  return text;
}

std::vector<std::string> ParagraphsOf(const Json& alert) {
  const Json& incident = Member(alert, "incident");
  const std::string diagnosis = TextOf(Member(incident, "diagnosis"), "text", "The data changed.");
  const std::string event = TextOf(alert, "event");
  if (event == "test") return {"This is a test. New and resolved incidents will appear like this."};
  if (event == "resolved") return {"The data is back to normal. What was wrong: " + diagnosis};
  return {diagnosis, ReachOf(incident)};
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

}  // namespace

Json SlackMessage(const Json& alert) {
  const std::string title = TextOf(alert, "title");
  const std::vector<std::string> paragraphs = ParagraphsOf(alert);
  Json blocks = Json::array();
  blocks.push_back({{"type", "header"}, {"text", PlainText(title, kHeaderLimit)}});
  for (const std::string& paragraph : paragraphs) {
    if (!paragraph.empty())
      blocks.push_back({{"type", "section"}, {"text", PlainText(paragraph, kTextLimit)}});
  }
  Json footnote = Json::array({PlainText(FootnoteOf(alert), kTextLimit)});
  if (const std::string url = TextOf(alert, "report_url"); !url.empty()) {
    const std::string link = Escaped(ReplaceAll(url, "|", "%7C"), kTextLimit - 20);
    footnote.push_back({{"type", "mrkdwn"},
                        {"text", fmt::format("<{}|Open the report>", link)},
                        {"verbatim", true}});
  }
  blocks.push_back({{"type", "context"}, {"elements", std::move(footnote)}});
  // Notifications show `text`, not the blocks.
  return {{"text", Escaped(title + "\n" + Join(paragraphs, "\n"), kTextLimit)},
          {"mrkdwn", false},
          {"unfurl_links", false},
          {"blocks", std::move(blocks)}};
}

}  // namespace firedamp::notify
