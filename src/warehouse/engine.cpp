#include "warehouse/engine.hpp"

#include "core/text.hpp"
#include "warehouse/duckdb.hpp"

namespace firedamp::warehouse {

const Engine& EngineFor(const std::string& adapter) {
  std::vector<std::string> supported;
  for (const Engine* engine : {&DuckDb()}) {
    if (engine->name() == adapter) return *engine;
    supported.push_back(engine->name());
  }
  Fail("The dbt adapter '{}' is not supported. Pass --target with a target of one of these: {}.",
       adapter, Join(supported, ", "));
}

}  // namespace firedamp::warehouse
