#include "notify/teams.hpp"

#include "core/text.hpp"
#include "notify/wording.hpp"

namespace firedamp::notify {
namespace {

constexpr std::size_t kLongestTextRun = 1500;  // A message may hold 28 KB in all.

// A TextBlock would read Markdown, and a TextRun does not. Both would expand {{DATE(...)}}.
Json TextRunOf(std::string_view text, Json style = Json::object()) {
  style.update({{"type", "TextRun"},
                {"text", ReplaceAll(Printable(OneLine(text, kLongestTextRun)), "{{", "{ {")}});
  return {{"type", "RichTextBlock"}, {"inlines", Json::array({std::move(style)})}};
}

}  // namespace

Json TeamsMessage(const Json& alert) {
  Json card = {{"type", "AdaptiveCard"}, {"version", "1.4"}, {"msteams", {{"width", "Full"}}}};
  Json& body = card["body"];
  body.push_back(TextRunOf(TextOf(alert, "title"), {{"size", "Medium"}, {"weight", "Bolder"}}));
  for (const std::string& paragraph : ParagraphsOf(alert)) body.push_back(TextRunOf(paragraph));
  body.push_back(TextRunOf(FootnoteOf(alert), {{"size", "Small"}, {"isSubtle", true}}));
  if (const std::string url = TextOf(alert, "report_url"); !url.empty())
    card["actions"].push_back(
        {{"type", "Action.OpenUrl"}, {"title", "Open the report"}, {"url", url}});
  const Json attachment = {{"contentType", "application/vnd.microsoft.card.adaptive"},
                           {"contentUrl", nullptr},
                           {"content", std::move(card)}};
  return {{"type", "message"}, {"attachments", Json::array({attachment})}};
}

}  // namespace firedamp::notify
