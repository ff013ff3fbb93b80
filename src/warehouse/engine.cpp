#include "warehouse/engine.hpp"

#include "core/text.hpp"
#include "warehouse/duckdb.hpp"
#include "warehouse/server.hpp"

namespace firedamp::warehouse {

std::string Engine::HashOfRow(const Columns& columns) const {
  std::vector<std::string> names;
  for (const Column& column : columns) names.push_back(Quote(column.name));
  return Hash(names);
}

std::string Engine::Text(const Column& column) const {
  return fmt::format("cast({} as varchar)", Quote(column.name));
}

std::string Engine::Md5(const std::string& text) const { return "md5(" + text + ")"; }

std::string Engine::ReplaceMatches(const std::string& text, std::string_view pattern,
                                   std::string_view replacement) const {
  return fmt::format("regexp_replace({}, {}, {}, 'g')", text, Literal(pattern),
                     Literal(replacement));
}

const Engine& EngineFor(const std::string& adapter) {
  std::vector<std::string> supported;
  for (const Engine* engine : std::array<const Engine*, 3>{&DuckDb(), &Postgres(), &Trino()}) {
    if (engine->name() == adapter) return *engine;
    supported.push_back(engine->name());
  }
  Fail("The dbt adapter '{}' is not supported. Pass --target with a target of one of these: {}.",
       adapter, Join(supported, ", "));
}

}  // namespace firedamp::warehouse
