#include "core/text.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "core/parallel.hpp"

namespace firedamp {

TEST(Text, PrintableDisarmsTerminalControlsAndKeepsLetters) {
  EXPECT_EQ(Printable("a\033[2Jb\xC2\x9B"), "a\uFFFD[2Jb\uFFFD");
  EXPECT_EQ(Printable("Zürich £5\n"), "Zürich £5\n");
}

TEST(Text, OneLineNeverCutsACharacter) {
  EXPECT_EQ(OneLine(" a \n\t b ", 10), "a b");
  EXPECT_EQ(OneLine("aüüü", 2), "aü...");
}

TEST(Text, CountsReadAsEnglish) {
  EXPECT_EQ(Count(1, "test"), "1 test");
  EXPECT_EQ(Count(1200, "miss", "misses"), "1,200 misses");
  EXPECT_EQ(Thousands(-123456), "-123,456");
}

TEST(Json, RefusesDeepNestingButNotBracketsInStrings) {
  EXPECT_THROW(ParseJson(std::string(300, '[') + std::string(300, ']'), "x"), Error);
  EXPECT_TRUE(ParseJson("\"\\\"" + std::string(300, '[') + "\"", "x").is_string());
}

TEST(Files, WithinComparesWholeFolderNames) {
  EXPECT_TRUE(IsWithin("/a/b/c", "/a/b"));
  EXPECT_TRUE(IsWithin("/a/b", "/a/b"));
  EXPECT_FALSE(IsWithin("/a/bc", "/a/b"));
  EXPECT_FALSE(IsWithin("/a/b/../c", "/a/b"));
}

TEST(Parallel, VisitsEachItemOnceAndRethrows) {
  std::vector<int> visits(100);
  ParallelFor(visits.size(), 4, [&](int, std::size_t item) { ++visits[item]; });
  EXPECT_EQ(visits, std::vector<int>(100, 1));
  EXPECT_THROW(ParallelFor(9, 4, [](int, std::size_t) { Fail("no"); }), Error);
}

}  // namespace firedamp
