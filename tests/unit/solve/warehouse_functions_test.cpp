#include <gtest/gtest.h>

#include "../sql/python_host.hpp"
#include "solve/prover.hpp"
#include "warehouse/bigquery/dialect.hpp"
#include "warehouse/snowflake/dialect.hpp"
#include "warehouse/spark/dialect.hpp"

namespace firedamp::solve {
namespace {

using warehouse::kBigQuerySql;
using warehouse::kSnowflakeSql;
using warehouse::kSparkSql;

// Whether it is proved that `value`, over a table of N, S and D, never meets `condition`.
bool IsNever(const warehouse::Dialect& dialect, const std::string& value,
             const std::string& condition, bool is_lenient = false) {
  sql::Parser parser(Python(), dialect.grammar());
  Catalog catalog({{.name = "t",
                    .reference = "s.t",
                    .columns = {{"N", "int"}, {"S", "string"}, {"D", "date"}},
                    .is_input = true},
                   {.name = "test",
                    .reference = "s.test",
                    .sql = fmt::format("select v from (select {} as v from {}.{}) m where {}",
                                       value, dialect.Quote("s"), dialect.Quote("t"), condition)}},
                  parser, {.is_unfamiliar = true, .is_lenient = is_lenient, .dialect = &dialect});
  return Prove(Python(), catalog, 1).outcome == Outcome::kImpossible;
}

TEST(WarehouseFunctions, SomeShieldATest) {
  for (const char* value :
       {"nvl(n, 0)", "iff(n > 0, 'a', 'b')", "nvl2(s, 1, 2)", "zeroifnull(n)",
        "decode(s, 'a', 1, 2)", "div0(nvl(n, 0), nvl(n, 0))", "trim(nvl(s, ''))"})
    EXPECT_TRUE(IsNever(kSnowflakeSql, value, "v is null")) << value;
  for (const char* value :
       {"nvl(n, n)", "iff(n > 0, s, 'b')", "decode(s, 'a', 1)", "div0(n, 1)", "trim(s)"})
    EXPECT_FALSE(IsNever(kSnowflakeSql, value, "v is null")) << value;
  EXPECT_TRUE(IsNever(kSparkSql, "concat_ws(\"-\", s, s)", "v is null"));
  EXPECT_FALSE(IsNever(kSnowflakeSql, "concat_ws('-', s, s)", "v is null"));
}

TEST(WarehouseFunctions, OneNameHasSeveralMeanings) {
  EXPECT_TRUE(IsNever(kSparkSql, "greatest(n, 0)", "v is null"));
  EXPECT_FALSE(IsNever(kBigQuerySql, "greatest(n, 0)", "v is null"));
  EXPECT_TRUE(IsNever(kBigQuerySql, "greatest(n, 0)", "v < 0"));
  EXPECT_TRUE(IsNever(kBigQuerySql, "extract(dayofweek from d)", "v not between 1 and 7"));
  EXPECT_FALSE(IsNever(kBigQuerySql, "extract(dayofweek from d)", "v = 7"));
  EXPECT_FALSE(IsNever(kSnowflakeSql, "dayofweek(d)", "v not between 1 and 7"));
  EXPECT_TRUE(IsNever(kBigQuerySql, "countif(n > 0)", "v is null"));
  EXPECT_FALSE(IsNever(kSnowflakeSql, "count_if(n > 0)", "v is null"));
  EXPECT_TRUE(IsNever(kSparkSql, "n", "v > 3000000000"));
  EXPECT_FALSE(IsNever(kSnowflakeSql, "n", "v > 3000000000"));
}

TEST(WarehouseFunctions, WithoutAnsiModeAFailureIsAValue) {
  for (const auto& [value, condition] : {std::pair{"cast(nvl(s, '1') as int)", "v is null"},
                                         {"abs(n)", "v < 0"},
                                         {"n + 1 - n", "v <> 1"}}) {
    EXPECT_TRUE(IsNever(kSparkSql, value, condition)) << value;
    EXPECT_FALSE(IsNever(kSparkSql, value, condition, true)) << value;
  }
}

TEST(WarehouseFunctions, AnEscapeIsNotTakenForItsLetters) {
  EXPECT_TRUE(IsNever(kSparkSql, "'ab'", "v <> 'ab'"));
  EXPECT_FALSE(IsNever(kSparkSql, "'\\x41'", "length(v) <> 4"));
}

}  // namespace
}  // namespace firedamp::solve
