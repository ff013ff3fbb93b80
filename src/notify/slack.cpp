#include "notify/slack.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "notify/wording.hpp"

namespace firedamp::notify {
namespace {

// Slack counts characters. Counting bytes is never too generous.
constexpr std::size_t kHeaderLimit = 150;
constexpr std::size_t kTextLimit = 3000;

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
