#include "warehouse/sql.hpp"

#include <gmock/gmock.h>

#include "warehouse/tokens.hpp"

namespace firedamp::warehouse {

TEST(Sql, QuotesKeepTextAsText) {
  EXPECT_EQ(Tokenize(Quote("a\"b")).at(0).text, "a\"b");
  EXPECT_EQ(Tokenize(Literal("it's -- not a comment")).at(0).text, "it's -- not a comment");
}

TEST(Sql, FamiliesFollowTheWholeTypeName) {
  EXPECT_EQ(FamilyOf("DECIMAL(10,2)"), Family::kDecimal);
  EXPECT_EQ(FamilyOf("timestamp(3) with time zone"), Family::kTimestampTz);
  EXPECT_EQ(FamilyOf("timestamp without time zone"), Family::kTimestamp);
  EXPECT_EQ(FamilyOf("DECIMAL(10,2)[]"), Family::kOther);
  EXPECT_EQ(FamilyOf("STRUCT(a INTEGER)"), Family::kOther);
}

TEST(Tokens, SkipCommentsAndSurviveUnclosedText) {
  std::vector<std::string> words;
  for (const Token& token : Tokenize("SELECT /* 'x */ 1.5, -- \"y\n $$a'b$$ 'open")) {
    words.push_back(token.text);
  }
  EXPECT_THAT(words, testing::ElementsAre("select", "1.5", ",", "a'b", "open"));
}

}  // namespace firedamp::warehouse
