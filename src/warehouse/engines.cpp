#include "core/text.hpp"
#include "warehouse/bigquery/engine.hpp"
#include "warehouse/duckdb/engine.hpp"
#include "warehouse/engine.hpp"
#include "warehouse/postgres/engine.hpp"
#include "warehouse/snowflake/engine.hpp"
#include "warehouse/spark/engine.hpp"
#include "warehouse/trino/engine.hpp"

namespace firedamp::warehouse {

std::pair<std::string, std::string> Engine::SearchedSchema(Connection& connection,
                                                           const Json& /*target*/) const {
  const Row here = connection.Ask({{dialect().Cast("current_catalog", Family::kText),
                                    dialect().Cast("current_schema", Family::kText)},
                                   "(select 1 as one) one"})[0];
  return {here[0].value_or(""), here[1].value_or("")};
}

std::string DatabaseOf(const Json& target) {
  for (const char* key : {"database", "dbname", "catalog", "project"}) {
    if (std::string name = TextOf(target, key); !name.empty()) return name;
  }
  return "";
}

std::string SchemaOf(const Json& target) {
  return TextOf(target, "schema", TextOf(target, "dataset"));
}

const std::vector<const Engine*>& Engines() {
  static const std::vector<const Engine*> kEngines = {
      &DuckDb(), &Postgres(), &Trino(), &Snowflake(), &BigQuery(), &Spark(), &Databricks()};
  return kEngines;
}

const Engine& EngineFor(const std::string& adapter) {
  std::vector<std::string> supported;
  for (const Engine* engine : Engines()) {
    if (engine->name() == adapter) return *engine;
    supported.push_back(engine->name());
  }
  Fail("The dbt adapter '{}' is not supported. Pass --target with a target of one of these: {}.",
       adapter, Join(supported, ", "));
}

}  // namespace firedamp::warehouse
