#include "hunt/masking.hpp"

#include "sandbox/dependence.hpp"

namespace firedamp::hunt {

std::set<std::string> MaskedColumns(const config::Config& config, const sandbox::Pipeline& pipeline,
                                    sandbox::UnitId unit) {
  const auto origin_of = [&](sandbox::UnitId id, std::size_t at) {
    return sandbox::OriginOf(pipeline, {pipeline[id].id, pipeline[id].columns[at].name})
        .value_or(sandbox::ColumnId{id, at});
  };
  std::set<sandbox::ColumnId> origins;
  for (const sandbox::UnitId id : pipeline.Downstream(pipeline.Upstream({unit}))) {
    const sandbox::Unit& each = pipeline[id];
    config::Names names = {each.name, each.id};
    for (const dbt::Node* source : each.sources) {
      names.insert(names.end(), {source->name, source->id,
                                 TextOf(source->rest, "source_name") + "." + source->name});
    }
    const std::vector<std::string> globs = config.For(names).mask;
    for (std::size_t at = 0; at < each.columns.size(); ++at) {
      if (config::MatchesAny(globs, each.columns[at].name)) origins.insert(origin_of(id, at));
    }
  }
  std::set<std::string> masked;
  for (std::size_t at = 0; at < pipeline[unit].columns.size(); ++at) {
    if (origins.contains(origin_of(unit, at))) masked.insert(pipeline[unit].columns[at].name);
  }
  return masked;
}

}  // namespace firedamp::hunt
