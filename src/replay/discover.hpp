#pragma once

#include "replay/pipeline.hpp"
#include "sandbox/baseline.hpp"
#include "sql/references.hpp"
#include "warehouse/engine.hpp"

namespace firedamp::replay {

/// What discovery asks of the warehouse about names that dbt does not know.
struct Catalog {
  std::string database;  ///< Where an unqualified name is looked for.
  std::string schema;
  std::function<bool(const std::string& relation)> is_readable;
  /// Where the baseline has what SQL may name without ref().
  std::function<QualifiedName(const QualifiedName&)> relocated = std::identity();
  const warehouse::Engine* engine = nullptr;
  /// As Containment::OriginalOf.
  std::function<std::string(const std::string&)> original_of = [](const std::string&) {
    return "";
  };
};

/// The raw inputs, and the models and tests that dbt ran, linked by what their SQL reads.
/// `built_sources` comes from BuiltSources. The units point into the baseline's manifest.
Pipeline Discover(sql::Parser& parser, const sandbox::Baseline& baseline,
                  const std::map<std::string, std::string>& built_sources, const Catalog& catalog);

/// Makes templates of other SQL over the same project, with holes where it names one of the
/// pipeline's relations.
class Templates {
 public:
  explicit Templates(const Pipeline& pipeline);

  /// The splices are in order, and none cuts a name in two.
  SqlTemplate Of(const sql::Script& script, const std::vector<sql::Splice>& splices = {}) const;

 private:
  std::optional<UnitId> Resolve(const sql::Reference& reference, const std::string& text) const;

  std::map<std::string, UnitId> known_;
  std::vector<std::string> expressions_;
};

}  // namespace firedamp::replay
