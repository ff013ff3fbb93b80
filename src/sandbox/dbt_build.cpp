#include "sandbox/dbt_build.hpp"

#include "core/clock.hpp"
#include "core/text.hpp"
#include "dbt/code_digest.hpp"
#include "dbt/jinja_calls.hpp"
#include "sandbox/confine.hpp"
#include "sandbox/users_build.hpp"
#include "sql/references.hpp"

namespace firedamp::sandbox {
namespace {

std::string NameKey(const dbt::Node& node) {
  return Lower(fmt::format("{}.{}.{}", node.database, node.schema, node.identifier));
}

std::string SelectorOf(const dbt::Node& node) {
  return Join(Strings(Member(node.rest, "fqn")), ".");
}

// Whether data can decide what some node compiles to. A PIVOT lets it decide a table's columns.
bool QueriesWhileCompiling(Host& host, const dbt::Manifest& manifest) {
  const dbt::JinjaCalls calls(host, manifest);
  bool pivots = false;
  bool asks_for_columns = false;
  for (const dbt::Node* node : manifest.InOrder()) {
    if (!node->HoldsData() && node->kind != dbt::Kind::kTest) continue;
    if (calls.RunsQueries(*node)) return true;
    const std::vector<std::string> words = dbt::WordsOf(calls.CodeOf(*node));
    pivots |= Has(words, "pivot") || Has(words, "pivot_wider");
    asks_for_columns |= Has(words, "get_columns_in_relation");
  }
  return pivots && asks_for_columns;
}

// Runs dbt, and gathers in a record what each run adds to the manifest and the results.
class Build {
 public:
  Build(const ProjectCopy& copy, Containment& containment,
        const std::optional<dbt::Manifest>& parsed, Json& record)
      : copy_(copy), containment_(containment), record_(record) {
    // Only dbt 1 is known to log each query under the node that ran it.
    if (parsed && parsed->dbt_version.starts_with("1.") &&
        QueriesWhileCompiling(copy.host(), *parsed))
      runner_.WatchCompileQueries(copy.parser());
  }

  const dbt::Runner& runner() const { return runner_; }
  const std::map<std::string, std::string>& statuses() const { return statuses_; }

  // Returns the seconds that one `dbt build` took.
  double Run(const std::vector<const dbt::Node*>& with_history,
             const std::vector<std::string>& more) {
    const Stopwatch clock;
    Invoke(BuildArguments({"unit_test"}), more);
    const double seconds = clock.Seconds();
    if (TestsBlockedNodes()) {
      containment_.DropRelations(copy_, with_history);
      Invoke(BuildArguments({"test", "unit_test"}), more);
      Invoke({"test", "--exclude", "test_type:unit"}, more);
    }
    return seconds;
  }

  void LoadSeeds() { Invoke({"seed", "--full-refresh"}, {}); }

  // Now that their tables exist, is_incremental() is true.
  void CompileLaterRuns(const std::vector<const dbt::Node*>& nodes) {
    std::vector<std::string> arguments = {"compile", "--indirect-selection", "empty", "--select"};
    for (const dbt::Node* node : nodes) {
      if (node->kind != dbt::Kind::kModel || node->is_python || !statuses_.contains(node->id))
        continue;
      record_["later_runs"].erase(node->id);
      if (statuses_[node->id] == "success") arguments.push_back("fqn:" + SelectorOf(*node));
    }
    if (arguments.back() == "--select") return;
    const dbt::Run run = runner_.Invoke(arguments);
    containment_.RefuseOutage(run);
    if (run.exit_code != 0 || !fs::exists(runner_.manifest_file())) return;
    const Json manifest = ReadJsonFile(runner_.manifest_file());
    for (const auto& [id, result] : run.results) {
      const Json& sql = Member(Member(Member(manifest, "nodes"), id), "compiled_code");
      if (!sql.is_string()) continue;
      Json& later = record_["later_runs"][id] = Json::array({sql});
      if (result.compile_queries) later.push_back(*result.compile_queries);
    }
  }

 private:
  void Invoke(std::vector<std::string> arguments, const std::vector<std::string>& more) {
    arguments.insert(arguments.end(), more.begin(), more.end());
    const dbt::Run run = runner_.Invoke(arguments);
    containment_.RefuseOutage(run);
    // dbt 2 lists every node as skipped when it cannot connect.
    const bool ran_nothing = std::ranges::all_of(
        run.results, [](const auto& each) { return each.second.status == "skipped"; });
    if (!fs::exists(runner_.manifest_file()) || (ran_nothing && run.exit_code != 0)) {
      Fail("dbt cannot parse or build the project. Fix what it reports, and try again:\n{}",
           copy_.Unmirror(run.Complaint()));
    }
    Json manifest = ReadJsonFile(runner_.manifest_file());
    for (const auto& [id, node] : manifest["nodes"].items()) {
      const Json& earlier =
          Member(Member(Member(record_["manifest"], "nodes"), id), "compiled_code");
      if (Member(node, "compiled_code").is_null() && !earlier.is_null())
        node["compiled_code"] = earlier;
      // A project's hook often creates a secret, which compiling spells out.
      if (TextOf(node, "resource_type") == "operation") node.erase("compiled_code");
    }
    record_["manifest"] = std::move(manifest);
    std::set<std::string> variables;
    for (auto& [file, names] : runner_.EnvironmentRead()) variables.merge(names);
    record_["variables"] = variables;
    for (const auto& [id, result] : run.results) {
      record_["results"][id] = {result.status, result.message};
      if (result.compile_queries) record_["results"][id].push_back(*result.compile_queries);
      record_["seconds"][id] = result.seconds;
      statuses_[id] = result.status;
    }
  }

  // A failing test makes `dbt build` skip what lies downstream of it.
  bool TestsBlockedNodes() const {
    bool red = false;
    bool skipped = false;
    for (const auto& [id, status] : statuses_) {
      red |= id.starts_with("test.") && (status == "fail" || status == "error");
      skipped |= status == "skipped";
    }
    return red && skipped;
  }

  const ProjectCopy& copy_;
  Containment& containment_;
  Json& record_;
  dbt::Runner runner_ = copy_.MakeRunner();
  std::map<std::string, std::string> statuses_;
};

// dbt's own comparison passes over some things, such as a source's external_location.
bool RanAllThatChanged(const dbt::Manifest& before, const dbt::Manifest& after,
                       const ProjectCopy& copy, const Build& build) {
  const Json vars = dbt::ProjectVars(copy.host(), copy.project());
  const auto old_code = dbt::DigestCode(copy.host(), before, copy.root(), vars);
  const auto new_code = dbt::DigestCode(copy.host(), after, copy.root(), vars);
  std::set<std::string> changed;
  for (const dbt::Node* node : after.InOrder()) {
    const bool same = old_code.contains(node->id) &&
                      old_code.at(node->id).Whole() == new_code.at(node->id).Whole() &&
                      before.Find(node->id)->relation == node->relation;
    if (same && std::ranges::none_of(node->parents,
                                     [&](const std::string& id) { return changed.contains(id); }))
      continue;
    changed.insert(node->id);
    const bool runs =
        node->kind == dbt::Kind::kTest ||
        (node->HoldsData() && node->kind != dbt::Kind::kSource && !node->IsEphemeral());
    if (runs && !build.statuses().contains(node->id)) return false;
  }
  return true;
}

}  // namespace

std::vector<std::string> BuildArguments(const std::vector<std::string>& excluded_types) {
  std::vector<std::string> arguments = {"build", "--full-refresh"};
  for (const std::string& type : excluded_types)
    arguments.insert(arguments.end(), {"--exclude-resource-type", type});
  return arguments;
}

std::vector<const dbt::Node*> NodesWithHistory(const dbt::Manifest& manifest) {
  std::vector<const dbt::Node*> nodes = manifest.InOrder();
  std::erase_if(nodes, [](const dbt::Node* node) {
    return node->kind != dbt::Kind::kSnapshot && node->materialized != "incremental";
  });
  return nodes;
}

std::map<std::string, std::string> BuiltSources(const dbt::Manifest& manifest,
                                                const ProjectCopy& copy) {
  const auto file_key = [&](const std::string& path) {
    return copy.Mirror(copy.Unmirror(path)).string();
  };
  std::map<std::string, std::string> builders;
  for (const auto& [id, node] : manifest.nodes) {
    if (node.kind == dbt::Kind::kSource || node.relation.empty() || !node.enabled) continue;
    builders[NameKey(node)] = id;
    if (node.materialized == "external") builders[file_key(LocationOf(node, copy))] = id;
  }
  std::map<std::string, std::string> built;
  for (const auto& [id, node] : manifest.nodes) {
    if (node.kind != dbt::Kind::kSource) continue;
    const auto builder = builders.find(
        node.IsFileSource() ? file_key(PathOfReader(copy.parser().Parse(node.relation).tokens))
                            : NameKey(node));
    if (builder != builders.end()) built[id] = builder->second;
  }
  return built;
}

void BuildBehindSources(const dbt::Runner& runner, const dbt::Manifest& manifest,
                        const ProjectCopy& copy, bool with_seeds) {
  std::vector<std::string> arguments = BuildArguments({"test", "unit_test"});
  if (!with_seeds) arguments = BuildArguments({"test", "unit_test", "seed"});
  arguments.insert(arguments.end(), {"--threads", "1", "--select"});
  std::size_t models = 0;
  for (const auto& [source, id] : BuiltSources(manifest, copy)) {
    const dbt::Node& node = *manifest.Find(id);
    if (node.kind == dbt::Kind::kTest || (node.kind == dbt::Kind::kSeed && !with_seeds)) continue;
    arguments.push_back("+" + SelectorOf(node));
    models += node.kind == dbt::Kind::kSeed ? 0 : 1;
  }
  if (arguments.back() == "--select") return;
  // One such model may read another, so each round brings one more link of the chain up to date.
  for (std::size_t round = 0; round <= std::min<std::size_t>(models, 3); ++round) {
    if (runner.Invoke(arguments).exit_code == 0 && round + 1 >= models) return;
  }
}

Json RunUnitTests(const ProjectCopy& copy, Containment& containment) {
  const dbt::Runner runner = copy.MakeRunner();
  const fs::path folder = runner.target_folder() / "run";
  fs::remove_all(folder);
  const dbt::Run run = runner.Invoke({"test", "--select", "test_type:unit"});
  containment.RefuseOutage(run);
  if (run.results.empty() && run.exit_code != 0)
    Fail("dbt cannot run the unit tests:\n{}", copy.Unmirror(run.Complaint()));
  const Tree written = ListTree(folder, {}, SIZE_MAX).value_or(Tree());
  const Json results = ReadJsonFile(runner.target_folder() / "run_results.json");
  Json tests = Json::object();
  for (const Json& result : Member(results, "results")) {
    const std::string id = TextOf(result, "unique_id");
    if (!id.starts_with("unit_test.")) continue;
    const std::string model_sql = TextOf(result, "compiled_code");
    std::string query;
    for (const fs::path& file : written.files) {
      if (!model_sql.empty() && id.ends_with("." + file.stem().string()) &&
          Contains(ReadFile(file), model_sql))
        query = ReadFile(file);
    }
    tests[id] = {TextOf(result, "status"), model_sql, query};
  }
  return tests;
}

std::optional<dbt::Manifest> PrepareCopy(ProjectCopy& copy, Containment& containment,
                                         Purpose purpose) {
  copy.Fill();
  containment.CopyData(copy);
  std::optional<dbt::Manifest> parsed = containment.Confine(copy, purpose);
  if (parsed) containment.DropRelations(copy, NodesWithHistory(*parsed));
  return parsed;
}

Json BuildFromNothing(ProjectCopy& copy, Containment& containment, bool may_adopt) {
  const std::optional<dbt::Manifest> parsed = PrepareCopy(copy, containment, Purpose::kBaseline);
  Json record = {{"results", Json::object()}, {"later_runs", Json::object()}};
  Build build(copy, containment, parsed, record);
  if (const std::optional<UsersBuild> users = may_adopt ? FindUsersBuild(copy) : std::nullopt;
      users && BuiltSources(users->manifest, copy).empty()) {
    // Only a full refresh gives a seed today's types. It also has dbt read today's code.
    const Stopwatch clock;
    build.LoadSeeds();
    if (AdoptUsersBuild(*users, copy, record)) {
      record.update({{"dbt_seconds", users->seconds + clock.Seconds()}, {"is_users", true}});
      return record;
    }
  }
  std::vector<std::string> order;
  if (parsed && !BuiltSources(*parsed, copy).empty()) {
    BuildBehindSources(build.runner(), *parsed, copy, true);
    order = {"--threads", "1"};
  }
  const double seconds =
      build.Run(parsed ? NodesWithHistory(*parsed) : std::vector<const dbt::Node*>(), order);
  record["dbt_seconds"] = seconds;
  if (parsed) build.CompileLaterRuns(NodesWithHistory(*parsed));
  return record;
}

bool BuildWhatChanged(ProjectCopy& copy, Containment& containment, Json& record) {
  const dbt::Manifest before =
      dbt::ParseManifest(record["manifest"], "The manifest of the private copy");
  const bool was_whole = std::ranges::none_of(record["results"], [](const Json& result) {
    return result[0] == "error" || result[0] == "skipped";
  });
  if (!was_whole || !BuiltSources(before, copy).empty()) return false;
  copy.RefreshCode(Strings(record["code_files"]));
  const std::optional<dbt::Manifest> parsed = Confine(copy);
  const fs::path state = copy.folder() / "dbt" / "before";
  WriteFile(state / "manifest.json", Dump(record["manifest"]));
  std::vector<std::string> selection = {"--state", state.string(), "--select", "state:modified+"};
  // A full refresh does not reach these, so they are dropped, and must then be built.
  std::vector<const dbt::Node*> with_history =
      parsed ? NodesWithHistory(*parsed) : std::vector<const dbt::Node*>();
  std::erase_if(with_history, [](const dbt::Node* node) {
    return node->kind == dbt::Kind::kModel && Member(node->config, "full_refresh") != false;
  });
  for (const dbt::Node* node : with_history) selection.push_back(SelectorOf(*node) + "+");
  containment.DropRelations(copy, with_history);
  Build build(copy, containment, parsed, record);
  build.Run(with_history, selection);
  const dbt::Manifest after =
      dbt::ParseManifest(record["manifest"], "The manifest of the private copy");
  if (!BuiltSources(after, copy).empty() || !RanAllThatChanged(before, after, copy, build))
    return false;
  build.CompileLaterRuns(NodesWithHistory(after));
  return true;
}

}  // namespace firedamp::sandbox
