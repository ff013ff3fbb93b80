#include "sandbox/baseline.hpp"

#include "core/hash.hpp"
#include "core/redaction.hpp"
#include "core/text.hpp"
#include "sandbox/dbt_build.hpp"

namespace firedamp::sandbox {
namespace {

fs::path RecordFile(const ProjectCopy& copy) { return copy.folder() / "baseline.json"; }
fs::path NotesFile(const ProjectCopy& copy) { return copy.folder() / "notes.json"; }

Json ReadIfWhole(const fs::path& file) {
  Json document = ReadCacheFile(file);
  return document.is_object() ? document : Json::object();
}

Baseline FromRecord(Json record) {
  Baseline baseline{.manifest = dbt::ParseManifest(std::move(record["manifest"]),
                                                   "The manifest of the private copy"),
                    .dbt_seconds = record["dbt_seconds"],
                    .is_users = IsTrue(record, "is_users")};
  for (const auto& [id, result] : record["results"].items()) {
    baseline.results[id] = {result[0], result[1]};
    if (record["seconds"].contains(id)) baseline.results[id].seconds = record["seconds"][id];
    if (result.size() > 2) baseline.results[id].compile_queries = Strings(result[2]);
  }
  for (const auto& [id, later] : record["later_runs"].items()) {
    baseline.later_runs[id].sql = later[0];
    if (later.size() > 1) baseline.later_runs[id].compile_queries = Strings(later[1]);
  }
  for (const auto& [id, run] : record["unit_tests"].items())
    baseline.unit_tests[id] = {run[0], run[1], run[2]};
  return baseline;
}

bool HasUnitTests(const Json& record) {
  return !Member(Member(record, "manifest"), "unit_tests").empty();
}

}  // namespace

std::string Baseline::StatusOf(const std::string& id) const {
  const auto found = results.find(id);
  return found == results.end() ? "" : found->second.status;
}

std::string DigestOfEnvironment(Host& host, const dbt::Profile& profile) {
  const fs::path program = dbt::FindDbt(host);
  return Digest(
      Dump({FIREDAMP_VERSION, host.Call("environment.releases", Json::object()),
            fs::file_size(program), profile.target_name, Dump(profile.WithoutCredentials())}));
}

Baseline ObtainBaseline(ProjectCopy& copy, Containment& containment, Progress& progress, bool fresh,
                        bool with_unit_tests) {
  const std::string data = containment.DigestOfData();
  Json setting = {DigestOfEnvironment(copy.host(), copy.profile()), copy.root().string(), data,
                  DigestOfData(copy.files(), copy.project()),
                  DigestOfSettings(copy.files(), copy.project())};
  // Only dbt can tell which variable a computed name means, so any change has it render again.
  // Results are keyed on what it renders, and those that come out the same are kept.
  if (copy.files().computes_variable_names) setting.push_back(Digest(Dump(CurrentEnvironment())));
  const std::string code = DigestOfCode(copy.files(), copy.project());
  Json record = fresh || data.empty() ? Json() : ReadIfWhole(RecordFile(copy));
  const std::vector<std::string> imports = Strings(Member(record, "imports"));
  bool reused = record.contains("later_runs") && Member(record, "setting") == setting &&
                record["imported"] == copy.DigestOfImports(imports);
  Json notes = reused ? ReadIfWhole(NotesFile(copy)) : Json::object();
  const bool lacks_unit_tests =
      with_unit_tests && HasUnitTests(record) && !record.contains("unit_tests");
  if (!reused || record["code"] != code || lacks_unit_tests) {
    progress.Stage(reused ? "Rebuilding what changed in the private copy with dbt"
                          : "Building a private copy with dbt",
                   0);
    fs::remove(RecordFile(copy));  // First, so that a killed run leaves nothing to be trusted.
    reused = reused && BuildWhatChanged(copy, containment, record);
    if (!reused) {
      record = BuildFromNothing(copy, containment, /*may_adopt=*/!fresh);
      notes = Json::object();
    }
    record.erase("unit_tests");
    if (with_unit_tests && HasUnitTests(record))
      record["unit_tests"] = RunUnitTests(copy, containment);
    fs::remove_all(copy.folder() / "dbt");  // Its artifacts hold the values of variables.
    std::set<std::string> all_imports(copy.imports().begin(), copy.imports().end());
    if (reused) all_imports.insert(imports.begin(), imports.end());
    record.update({{"setting", setting},
                   {"code", code},
                   {"code_files", copy.files().code},
                   {"imports", all_imports},
                   {"imported", copy.DigestOfImports({all_imports.begin(), all_imports.end()})}});
    notes.erase("selections");
    WriteCacheFile(NotesFile(copy), notes);
    WriteCacheFile(RecordFile(copy), record);
  }
  std::string computed_variables;
  for (const std::string& name : Strings(Member(record, "variables"))) {
    if (copy.files().variables.contains(name)) continue;
    computed_variables += Digest(name + "=" + GetEnv(name).value_or(""));
  }
  Baseline baseline = FromRecord(std::move(record));
  baseline.computed_variables = std::move(computed_variables);
  containment.RestoreManifest(baseline.manifest);
  baseline.reused = reused;
  baseline.notes = std::move(notes);
  return baseline;
}

void SaveNotes(const ProjectCopy& copy, const Baseline& baseline) {
  WriteCacheFile(NotesFile(copy), baseline.notes);
}

}  // namespace firedamp::sandbox
