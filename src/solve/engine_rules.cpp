#include "solve/engine_rules.hpp"

#include "warehouse/refusal.hpp"

namespace firedamp::solve {

Rules RulesOf(const warehouse::Engine& engine, warehouse::Connection& connection,
              bool sees_collation) {
  const auto holds = [&](const std::string& condition, bool if_refused) {
    warehouse::Refusal([&] {
      if_refused = connection.QueryCount("select case when " + condition + " then 1 end") == 1;
    });
    return if_refused;
  };
  if (engine.name() == "postgres") {
    return Rules{.is_postgres = true,
                 .divides_whole = true,
                 .text_is_collated = holds(
                     "exists (select 1 from pg_collation where not collisdeterministic)", true)};
  }
  if (engine.name() != "duckdb") {
    return {.text_is_collated = sees_collation,
            .is_unfamiliar = true,
            .is_lenient = (engine.name() == "spark" || engine.name() == "databricks") &&
                          holds("cast('x' as int) is null", false),
            .dialect = &engine.dialect()};
  }
  return Rules{
      .divides_whole = holds("1 / 2 = 0", false),
      .zero_divides_to_null = holds("cast(1 as double) / 0 is null", true),
      .text_is_collated =
          holds("current_setting('default_collation') <> '' or exists (select 1 from (select sql "
                "from duckdb_tables() union all select sql from duckdb_views() where not "
                "internal) where sql ilike '% collate %')",
                true)};
}

std::set<std::string> ScalarFunctionsOf(const Rules& rules, warehouse::Connection& connection) {
  std::set<std::string> names;
  if (rules.is_unfamiliar) return names;
  warehouse::Refusal([&] {
    connection.ForEachRow(
        rules.is_postgres ? "select cast(proname as text) from pg_proc group by 1 having "
                            "bool_and(prokind = 'f' and not proretset)"
                          : "select function_name from duckdb_functions() where function_type not "
                            "like '%table%' group by 1 having bool_and(function_type = 'scalar')",
        [&](const warehouse::Row& row) { names.insert(row.at(0).value_or("")); });
  });
  return names;
}

}  // namespace firedamp::solve
