#include "sandbox/baseline.hpp"

#include "core/clock.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "sandbox/confine.hpp"
#include "sandbox/references.hpp"

namespace firedamp::sandbox {
namespace {

fs::path RecordFile(const ProjectCopy& copy) { return copy.folder() / "baseline.json"; }
fs::path NotesFile(const ProjectCopy& copy) { return copy.folder() / "notes.json"; }

Json ReadIfWhole(const fs::path& file) {
  Json document = fs::exists(file) ? Json::parse(ReadFile(file), nullptr, false) : Json();
  return document.is_object() ? document : Json::object();
}

// Runs dbt, and gathers what each run adds to the manifest and the results.
class Build {
 public:
  explicit Build(const ProjectCopy& copy) : runner_(copy.MakeRunner()) {}

  const dbt::Runner& runner() const { return runner_; }

  void Invoke(const std::vector<std::string>& arguments) {
    const dbt::Run run = runner_.Invoke(arguments);
    if (!fs::exists(runner_.manifest_file()) || (run.results.empty() && run.exit_code != 0)) {
      Fail("dbt cannot parse or build the project. Fix what it reports, and try again:\n{}",
           run.Complaint());
    }
    Json manifest = ReadJsonFile(runner_.manifest_file());
    for (const auto& [id, node] : manifest["nodes"].items()) {
      const Json& earlier =
          Member(Member(Member(record_["manifest"], "nodes"), id), "compiled_code");
      if (Member(node, "compiled_code").is_null()) node["compiled_code"] = earlier;
      // A project's hook often creates a secret, which compiling spells out.
      if (TextOf(node, "resource_type") == "operation") node.erase("compiled_code");
    }
    record_["manifest"] = std::move(manifest);
    for (const auto& [id, result] : run.results)
      record_["results"][id] = {result.status, result.message};
  }

  // A failing test makes `dbt build` skip what lies downstream of it.
  bool TestsBlockedNodes() const {
    std::set<std::string> statuses;
    for (const auto& [id, result] : Member(record_, "results").items()) {
      if (id.starts_with("test.") || result[0] == "skipped")
        statuses.insert(result[0].get<std::string>());
    }
    return statuses.contains("skipped") &&
           (statuses.contains("fail") || statuses.contains("error"));
  }

  Json TakeRecord() { return std::move(record_); }

 private:
  dbt::Runner runner_;
  Json record_ = {{"results", Json::object()}};
};

Json BuildInCopy(ProjectCopy& copy, Site& site) {
  const std::optional<dbt::Manifest> parsed = PrepareCopy(copy, site);
  const Stopwatch clock;
  Build build(copy);
  std::vector<std::string> order;
  if (parsed && !BuiltSources(*parsed, copy).empty()) {
    BuildBehindSources(build.runner(), *parsed, copy, true);
    order = {"--threads", "1"};
  }
  const auto invoke = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), order.begin(), order.end());
    build.Invoke(arguments);
  };
  invoke(BuildArguments({"unit_test"}));
  const double seconds = clock.Seconds();
  if (build.TestsBlockedNodes()) {
    if (parsed) site.Forget(copy, NodesWithHistory(*parsed));
    invoke(BuildArguments({"test", "unit_test"}));
    invoke({"test", "--select", "test_type:data"});
  }
  fs::remove_all(copy.folder() / "dbt");  // Its artifacts hold the values of variables.
  Json record = build.TakeRecord();
  record["dbt_seconds"] = seconds;
  record["imports"] = copy.imports();
  record["imported"] = copy.DigestOfImports(copy.imports());
  return record;
}

Baseline FromRecord(Json record) {
  Baseline baseline{.manifest = dbt::ParseManifest(std::move(record["manifest"]),
                                                   "The manifest of the private copy"),
                    .dbt_seconds = record["dbt_seconds"]};
  for (const auto& [id, result] : record["results"].items())
    baseline.results[id] = {result[0], result[1]};
  return baseline;
}

std::string NameKey(const dbt::Node& node) {
  return Lower(fmt::format("{}.{}.{}", node.database, node.schema, node.identifier));
}

}  // namespace

std::string Baseline::StatusOf(const std::string& id) const {
  const auto found = results.find(id);
  return found == results.end() ? "" : found->second.status;
}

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
    if (node.materialized == "external") builders[file_key(LocationOf(node, copy.profile()))] = id;
  }
  std::map<std::string, std::string> built;
  for (const auto& [id, node] : manifest.nodes) {
    if (node.kind != dbt::Kind::kSource) continue;
    const auto builder =
        builders.find(node.IsFileSource() ? file_key(PathOfReader(node.relation)) : NameKey(node));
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
    arguments.push_back("+" + Join(Strings(Member(node.rest, "fqn")), "."));
    models += node.kind == dbt::Kind::kSeed ? 0 : 1;
  }
  if (arguments.back() == "--select") return;
  // One such model may read another, so each round brings one more link of the chain up to date.
  for (std::size_t round = 0; round <= std::min<std::size_t>(models, 3); ++round) {
    if (runner.Invoke(arguments).exit_code == 0 && round + 1 >= models) return;
  }
}

std::optional<dbt::Manifest> PrepareCopy(ProjectCopy& copy, Site& site) {
  copy.Fill();
  site.Populate(copy);
  std::optional<dbt::Manifest> parsed = Confine(copy);
  if (parsed) site.Forget(copy, NodesWithHistory(*parsed));
  return parsed;
}

std::string DigestOfEnvironment(Host& host, const dbt::Profile& profile) {
  const fs::path program = dbt::FindDbt(host);
  return Digest(Dump({FIREDAMP_VERSION, host.Call("environment.releases", Json::object()),
                      fs::file_size(program), profile.target_name,
                      dbt::Redact(Dump(profile.target), profile.Secrets())}));
}

Baseline ObtainBaseline(ProjectCopy& copy, Site& site, Progress& progress, bool fresh) {
  const std::string data = site.DigestOfData();
  const Json key = {DigestOfEnvironment(copy.host(), copy.profile()), copy.root().string(), data,
                    DigestOfData(copy.files(), copy.project()),
                    DigestOfCode(copy.files(), copy.project())};
  Json record = fresh || data.empty() ? Json() : ReadIfWhole(RecordFile(copy));
  if (Member(record, "key") == key &&
      record["imported"] == copy.DigestOfImports(Strings(record["imports"]))) {
    Baseline baseline = FromRecord(std::move(record));
    baseline.reused = true;
    baseline.notes = ReadIfWhole(NotesFile(copy));
    return baseline;
  }
  progress.Stage("Building a private copy with dbt", 0);
  fs::remove(RecordFile(copy));  // First, so that a killed run leaves nothing to be trusted.
  record = BuildInCopy(copy, site);
  record["key"] = key;
  WriteFile(RecordFile(copy), Dump(record));
  return FromRecord(std::move(record));
}

void SaveNotes(const ProjectCopy& copy, const Baseline& baseline) {
  WriteFile(NotesFile(copy), Dump(baseline.notes));
}

}  // namespace firedamp::sandbox
