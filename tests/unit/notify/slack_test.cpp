#include "notify/slack.hpp"

#include <gmock/gmock.h>

#include "notify/alert.hpp"

namespace firedamp::notify {
namespace {

using testing::HasSubstr;
using testing::Not;

Json MessageAbout(const std::string& text, const std::string& url = "") {
  return SlackMessage(MakeAlert({text, text, url}, "new",
                                {{"id", "1f"},
                                 {"root", text},
                                 {"severity", "high"},
                                 {"diagnosis", {{"text", text}}},
                                 {"blast_radius", std::vector(20, text)}}));
}

TEST(Slack, TheProjectsTextCannotMentionOrLink) {
  const Json message = MessageAbout("<!channel> & *bold*");
  EXPECT_THAT(Dump(message), Not(HasSubstr("<")));
  EXPECT_THAT(Dump(message.at("blocks")), Not(HasSubstr("mrkdwn")));
  EXPECT_EQ(message.at("mrkdwn"), false);
  EXPECT_EQ(message["blocks"][1]["text"]["text"], "&lt;!channel&gt; &amp; *bold*");
}

TEST(Slack, LongTextIsCutBetweenCharactersAndEntities) {
  for (const char* unit : {"&", "é", "😀", "<é"}) {
    for (std::size_t offset = 0; offset < 6; ++offset) {
      std::string text(offset, 'x');
      for (int times = 0; times < 1600; ++times) text += unit;
      const Json message = MessageAbout(text);
      EXPECT_NO_THROW(message.dump());  // It throws on broken UTF-8.
      const Json& blocks = message.at("blocks");
      EXPECT_LE(TextOf(blocks[0]["text"], "text").size(), 150);
      for (const Json& part :
           {message, blocks[1]["text"], blocks[2]["text"], blocks[3]["elements"][0]}) {
        const std::string cut = TextOf(part, "text");
        EXPECT_LE(cut.size(), 3000);
        EXPECT_EQ(std::ranges::count(cut, '&'), std::ranges::count(cut, ';'));
      }
    }
  }
}

TEST(Slack, LinksToTheIncidentInTheReport) {
  const Json message = MessageAbout("orders", "https://ci.example/r.html?a=1&b=|#old");
  EXPECT_EQ(message["blocks"].back()["elements"][1]["text"],
            "<https://ci.example/r.html?a=1&amp;b=%7C#incidents?id=1f|Open the report>");
}

}  // namespace
}  // namespace firedamp::notify
