#include <gmock/gmock.h>

#include "warehouse/bigquery/dialect.hpp"
#include "warehouse/snowflake/dialect.hpp"
#include "warehouse/spark/dialect.hpp"

namespace firedamp::warehouse {

using ::testing::ElementsAre;

TEST(CloudDialects, OneNameMeansOtherTypes) {
  EXPECT_EQ(kSnowflakeSql.FamilyOf("NUMBER(38,0)"), Family::kInteger);
  EXPECT_EQ(kSnowflakeSql.FamilyOf("NUMBER(10,2)"), Family::kDecimal);
  EXPECT_EQ(kSnowflakeSql.FamilyOf("TIMESTAMP_NTZ(9)"), Family::kTimestamp);
  EXPECT_EQ(kSnowflakeSql.FamilyOf("TIMESTAMP_LTZ(9)"), Family::kTimestampTz);
  EXPECT_EQ(kSnowflakeSql.FamilyOf("VARIANT"), Family::kOther);
  EXPECT_EQ(kBigQuerySql.FamilyOf("TIMESTAMP"), Family::kTimestampTz);
  EXPECT_EQ(kBigQuerySql.FamilyOf("DATETIME"), Family::kTimestamp);
  EXPECT_EQ(kBigQuerySql.FamilyOf("ARRAY<INT64>"), Family::kOther);
  EXPECT_EQ(kSparkSql.FamilyOf("timestamp"), Family::kTimestampTz);
  EXPECT_EQ(kSparkSql.FamilyOf("timestamp_ntz"), Family::kTimestamp);
  EXPECT_EQ(kSnowflakeSql.StandardType("SMALLINT"), "decimal(38,0)");
  EXPECT_EQ(kBigQuerySql.StandardType("SMALLINT"), "bigint");
}

TEST(CloudDialects, NamesAreStoredAsTheEngineFoldsThem) {
  EXPECT_THAT(kSnowflakeSql.PartsOf(R"(db."a.b"."it""s")"), ElementsAre("DB", "a.b", "it\"s"));
  EXPECT_THAT(kBigQuerySql.PartsOf("`my-project`.Sales.`T`"),
              ElementsAre("my-project", "Sales", "T"));
}

TEST(CloudDialects, TextStaysText) {
  EXPECT_EQ(kBigQuerySql.Literal("a\\' or\n1"), R"('a\\\' or\n1')");
  EXPECT_EQ(kBigQuerySql.Quote("a`b"), "`a\\`b`");
  EXPECT_EQ(kSparkSql.Literal("${env:HOME}"), R"('$\{env:HOME}')");
}

}  // namespace firedamp::warehouse
