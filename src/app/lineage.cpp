#include "app/lineage.hpp"

#include <array>

#include "core/text.hpp"
#include "dbt/project_reader.hpp"
#include "lineage/columns.hpp"
#include "report/lineage_text.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::app {
namespace {

// Asks the warehouse for each relation's columns once.
class ColumnNames {
 public:
  explicit ColumnNames(Session& session)
      : engine_(session.engine()),
        connection_(engine_.Connect(session.host(), session.profile().target, {})) {}

  /// Empty for a node that is not built.
  const std::vector<std::string>& Of(const dbt::Node& node) {
    const auto [found, is_new] = names_.try_emplace(node.id);
    if (!is_new || !node.HoldsData() || node.relation.empty()) return found->second;
    warehouse::Refusal([&] {
      for (const warehouse::Column& column : engine_.Describe(*connection_, node.relation)) {
        found->second.push_back(column.name);
      }
    });
    return found->second;
  }

 private:
  const warehouse::Engine& engine_;
  std::unique_ptr<warehouse::Connection> connection_;
  std::map<std::string, std::vector<std::string>> names_;
};

void AddStoredParents(const dbt::Manifest& manifest, const dbt::Node& node, ColumnNames& names,
                      std::set<std::string>& seen, std::vector<lineage::Parent>& parents) {
  for (const std::string& id : node.parents) {
    const dbt::Node* parent = manifest.Find(id);
    if (parent == nullptr || !seen.insert(id).second) continue;
    if (parent->IsEphemeral()) {
      AddStoredParents(manifest, *parent, names, seen, parents);
    } else {
      parents.push_back({id, parent->relation, names.Of(*parent)});
    }
  }
}

Json ColumnsAsJson(const lineage::ColumnSet& columns) {
  Json list = Json::array();
  for (const auto& [node, column] : columns) list.push_back({{"node", node}, {"column", column}});
  return list;
}

Json LineageAsJson(const dbt::Node& node, const lineage::QueryLineage& found) {
  constexpr std::array kGuardKinds = {"filter",    "inner_join", "deduplication",
                                      "aggregate", "coalesce",   "expression"};
  Json entry = {{"id", node.id},
                {"name", node.name},
                {"not_followed", nullptr},
                {"columns", Json::object()},
                {"rows_depend_on", ColumnsAsJson(found.shaping)},
                {"joins", Json::array()},
                {"guards", Json::array()}};
  if (!found.unparsed_because.empty()) entry["not_followed"] = found.unparsed_because;
  for (const auto& [name, reads] : found.outputs) {
    entry["columns"][name] = {{"from", ColumnsAsJson(reads)},
                              {"copy", found.copies.contains(name)}};
  }
  for (const auto& [left, right] : found.joins) {
    entry["joins"].push_back(ColumnsAsJson({left, right}));
  }
  for (const lineage::Guard& guard : found.guards) {
    entry["guards"].push_back({{"kind", kGuardKinds.at(static_cast<std::size_t>(guard.kind))},
                               {"sql", guard.text},
                               {"reads", ColumnsAsJson(guard.reads)},
                               {"columns", guard.outputs}});
  }
  return entry;
}

std::optional<std::set<std::string>> SelectedForLineage(Session& session) {
  const dbt::Project& project = session.project();
  if (!project.flags.HasSelection()) return std::nullopt;
  return dbt::ProjectReader(session.host(), project, session.profile()).Selected(project.flags);
}

}  // namespace

Outcome ShowLineage(const Context& context, const ProjectOptions& options) {
  Session session(context, options);
  const fs::path file = session.project().target_path / "manifest.json";
  if (!fs::exists(file)) Fail("There is no {}. Run `dbt build` first.", file.string());
  const dbt::Manifest manifest = dbt::ReadManifest(file);
  const std::optional<std::set<std::string>> selected = SelectedForLineage(session);
  ColumnNames names(session);
  std::vector<lineage::Query> queries;
  std::vector<std::string> not_compiled;
  for (const dbt::Node* node : manifest.InOrder()) {
    const bool has_sql = node->kind == dbt::Kind::kModel || node->kind == dbt::Kind::kSnapshot ||
                         node->kind == dbt::Kind::kTest;
    if (!has_sql || node->is_python || (selected && !selected->contains(node->id))) continue;
    if (!node->compiled_code) {
      not_compiled.push_back(node->id);
      continue;
    }
    queries.push_back({node->id, *node->compiled_code, {}, names.Of(*node)});
    std::set<std::string> seen;
    AddStoredParents(manifest, *node, names, seen, queries.back().parents);
  }
  if (queries.empty()) Fail("{} holds no compiled SQL. Run `dbt compile` first.", file.string());
  const auto found = lineage::Analyse(session.parser(), queries);
  Json document = {{"nodes", Json::array()}, {"not_compiled", not_compiled}};
  for (const lineage::Query& query : queries) {
    document["nodes"].push_back(LineageAsJson(*manifest.Find(query.id), found.at(query.id)));
  }
  return {kNothingFound, document, report::LineageText(document)};
}

}  // namespace firedamp::app
