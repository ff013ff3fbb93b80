#include <gmock/gmock.h>

#include <algorithm>
#include <sstream>

#include "core/error.hpp"
#include "table.hpp"

namespace firedamp::profile {
namespace {

using namespace fixtures;
using testing::ElementsAre;
using testing::Pair;

std::string Bits(const RelationProfile& profile) {
  std::ostringstream text;
  text << std::hexfloat;
  for (const auto& [bucket, slice] : profile.slices) {
    text << "\n" << bucket << " " << slice->rows;
    for (const ColumnStats& s : slice->columns) {
      for (const auto count : {s.nulls, s.distinct, s.non_finite, s.zeros, s.negatives, s.fractions,
                               s.upper, s.lower, s.padded}) {
        text << " " << count;
      }
      for (const double number : {s.mean, s.deviation, s.min, s.max}) text << " " << number;
      for (const double number : s.quantiles) text << " " << number;
      text << " " << s.fingerprint << " " << s.pairing << " " << s.min_text << " " << s.max_text;
      for (const auto& [value, count] : s.values) text << " " << value << count;
    }
  }
  return text.str();
}

Table RandomTable(std::mt19937_64& random) {
  Table table{{{"n", "BIGINT"}, {"at", "TIMESTAMP_S"}, {"x", "DOUBLE"}, {"t", "VARCHAR"}}, {}};
  const auto variety = std::uint64_t{1} << random() % 15;
  table.rows.resize(random() % 6000);
  for (Row& row : table.rows) {
    const double wide = std::ldexp(static_cast<double>(random() % variety) - 3,
                                   static_cast<int>(random() % 80) - 40);
    row = {static_cast<std::int64_t>(random() % variety * 0x1234567890123),
           Day(0) + static_cast<Seconds>(random() % (9 * kDay)), random() % 200 == 0 ? NAN : wide,
           "v" + std::to_string(random() % variety)};
    if (random() % 4 == 0) row[random() % 4] = {};
  }
  return table;
}

ColumnStats StatsOf(const std::string& type, const std::vector<Cell>& cells) {
  Table table{{{"x", type}}, {}};
  for (const Cell& cell : cells) table.rows.push_back({cell});
  return ProfileOf(table, 0).whole().columns[0];
}

TEST(Scan, IsIdenticalUnderAnyRowOrderBatchSizeThreadCountAndMemoryLimit) {
  for (int seed = 0; seed < 25; ++seed) {
    std::mt19937_64 random(seed);
    Table table = RandomTable(random);
    std::sort(table.rows.begin(), table.rows.end(),
              [](const Row& a, const Row& b) { return a[1] < b[1]; });
    const std::string expected = Bits(ProfileOf(table, 0, {}, {}, 7));
    std::shuffle(table.rows.begin(), table.rows.end(), random);
    const Resources resources{.threads = 1 + seed % 4,
                              .memory_bytes = std::int64_t{1} << (10 + seed % 12)};
    EXPECT_EQ(Bits(ProfileOf(table, 0, {}, resources, 1 + random() % 300)), expected) << seed;
  }
}

TEST(Scan, ASpillThatCannotBeWrittenIsAnError) {
  const Resources nowhere{.memory_bytes = 1024, .spill_folder = "/no/such/folder"};
  EXPECT_THROW(ProfileOf(Sales(10), 0, {}, nowhere, 50), Error);
}

TEST(Scan, CountsNonFiniteValuesApart) {
  const ColumnStats stats = StatsOf("DOUBLE", {123.0, double{NAN}, HUGE_VAL, -HUGE_VAL, {}});
  EXPECT_EQ(stats.non_finite, 3);
  EXPECT_EQ(stats.nulls, 1);
  EXPECT_EQ(stats.distinct, 4);
  EXPECT_THAT((std::array{stats.min, stats.mean, stats.max, stats.median()}), testing::Each(123));
}

TEST(Scan, AConstantHasExactlyItsValueAsItsMean) {
  for (const int rows : {997, 997 * 7, 997 * 30}) {
    EXPECT_EQ(StatsOf("DOUBLE", std::vector<Cell>(rows, 82311.48)).mean, 82311.48);
  }
}

TEST(Scan, MeasuresTextInCharacters) {
  const ColumnStats stats = StatsOf("VARCHAR", {"Éa", " b", "", "CD", "CD"});
  EXPECT_EQ(stats.mean, 8.0 / 5);
  EXPECT_THAT((std::array{stats.zeros, stats.upper, stats.lower, stats.padded}),
              ElementsAre(1, 2, 2, 1));
  EXPECT_THAT(stats.values, ElementsAre(Pair("", 1), Pair(" b", 1), Pair("CD", 2), Pair("Éa", 1)));
}

TEST(SameValues, IgnoresTheNoiseOfSummationAtAnySizeButNoRealChange) {
  for (const double size : {1e-9, 1.0, 1e12}) {
    const auto stats = [&](double factor) {
      return StatsOf("DOUBLE", {size, 2.5 * size * factor, 7 * size});
    };
    EXPECT_TRUE(SameValues(stats(1), stats(1 + 1e-14), Kind::kFloat)) << size;
    EXPECT_FALSE(SameValues(stats(1), stats(1 + 1e-7), Kind::kFloat)) << size;
  }
}

TEST(Mask, LeavesNoValue) {
  RelationProfile profile = ProfileOf(
      Without(Sales(2), [](const Row& row) { return std::get<2>(row[kId]) > 10'000; }), 0);
  Mask(profile, {kAmount, kKind});
  EXPECT_TRUE(profile.whole().columns[kKind].values.empty());
  EXPECT_EQ(profile.whole().columns[kKind].max_text, "");
  EXPECT_TRUE(std::isnan(profile.whole().columns[kAmount].max));
  EXPECT_NEAR(profile.Find(Day(0))->columns[kAmount].mean, 25, 1);
  EXPECT_TRUE(std::isnan(profile.Find(Day(1))->columns[kAmount].mean)) << "the mean of one row";
}

std::string DayColumnAmong(const std::vector<std::string>& names,
                           dbt::Kind kind = dbt::Kind::kModel) {
  warehouse::Columns columns;
  for (const std::string& name : names) columns.push_back({name, "DATE", warehouse::Family::kDate});
  return MakePlan({.kind = kind}, columns, {}, 0).layout.day_column;
}

TEST(Plan, ChoosesTheDateOnWhichARowCameToBe) {
  EXPECT_EQ(DayColumnAmong({"updatedAt", "shipped_at", "ordered_at", "paid_at"}), "ordered_at");
  EXPECT_EQ(DayColumnAmong({"date_of_birth", "most_recent_order", "dbt_valid_from"}), "");
  EXPECT_EQ(DayColumnAmong({"_loaded_at"}), "");
  EXPECT_EQ(DayColumnAmong({"created_at"}, dbt::Kind::kSnapshot), "");
  EXPECT_EQ(DayColumnAmong({"_loaded_at"}, dbt::Kind::kSource), "_loaded_at");
}

TEST(Calendar, BucketsMomentsBeforeAndAfterTheEpoch) {
  const auto start = [](const char* text, Grain grain) {
    return Label(BucketOf(ParseMoment(text)->seconds, grain), grain);
  };
  EXPECT_EQ(start("1969-12-31 23:59:59", Grain::kDay), "1969-12-31");
  EXPECT_EQ(start("2024-03-03T10:30", Grain::kWeek), "2024-02-26");
  EXPECT_EQ(start("9999-12-31", Grain::kMonth), "9999-12-01");
  EXPECT_EQ(start("2024-03-01T01:30:00.25+02:00", Grain::kHour), "2024-02-29 23:00");
  for (const char* bad :
       {"01/02/2024", "2024-02-30", "2024-03-01 25:00", "2024-03-01x", "24-03-01", ""}) {
    EXPECT_EQ(ParseMoment(bad), std::nullopt) << bad;
  }
}

}  // namespace
}  // namespace firedamp::profile
