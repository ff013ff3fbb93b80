#include "app/demo.hpp"

#include "app/bundled.hpp"
#include "app/check.hpp"
#include "app/hunt.hpp"
#include "app/report.hpp"
#include "core/text.hpp"
#include "dbt/runner.hpp"
#include "report/demo_text.hpp"

namespace firedamp::app {
namespace {

fs::path DemoFolder(const fs::path& given) {
  constexpr const char* kName = "firedamp-demo";
  if (given.empty()) return MakeNewFolder(fs::temp_directory_path(), kName);
  if (fs::exists(given) && !fs::is_directory(given))
    Fail("{} is a file. Name a folder for the demo, or none.", given.string());
  fs::create_directories(given);
  const fs::path folder = fs::canonical(given);
  return fs::is_empty(folder) ? folder : MakeNewFolder(folder, kName);
}

Json StartAct(const Json& script, const ProjectOptions& project) {
  return {{"title", script["title"]}, {"story", script["story"]}, {"project", project.project}};
}

Json ShowHunt(const Context& context, const Bundle& bundle, const fs::path& folder) {
  const Json& script = bundle.index()["hunt"];
  const ProjectOptions project = bundle.Unpack(script["project"], folder, 0);
  Session session(context, project);
  const Json found = Hunt(session, {}).document;
  std::set<std::string> dead;
  for (const Json& test : found["tests"]) {
    if (test["status"] == "dead") dead.insert(TextOf(test, "name"));
  }
  Json act = StartAct(script, project);
  act["result"] = found;
  act["as_planted"] = IsTrue(found, "coverage_complete") &&
                      dead == script["dead_tests"].get<std::set<std::string>>();
  return act;
}

// Runs `dbt build` as the user would. Returns how many data tests there are, and how many passed.
std::pair<int, int> BuildWithDbt(const Context& context, const ProjectOptions& options) {
  Session session(context, options);
  const dbt::Project& project = session.project();
  const ScratchFolder work(session.MakeStateDir() / "build");
  const dbt::Runner runner(context.host, project, session.profile(), project.root, work.path(),
                           project.root);
  const dbt::Run run = runner.Invoke({"build"});
  if (run.results.empty()) Fail("dbt cannot build {}:\n{}", project.name, run.Complaint());
  WriteFile(project.target_path / "manifest.json", ReadFile(runner.manifest_file()));
  std::pair<int, int> tests;
  for (const auto& [id, result] : run.results) {
    if (result.status == "error") Fail("dbt cannot build {}:\n{}", project.name, run.Complaint());
    tests.first += id.starts_with("test.") ? 1 : 0;
    tests.second += result.status == "pass" ? 1 : 0;
  }
  return tests;
}

Json ShowCheck(const Context& context, const Bundle& bundle, const fs::path& folder) {
  const Json& script = bundle.index()["check"];
  context.progress.Stage("Generating a pipeline, and building it with dbt", 0);
  const CheckOptions options{bundle.Unpack(script["project"], folder, script["rows"]),
                             script["as_of"]};
  BuildWithDbt(context, options.project);
  const Json before = Check(context, options).document;
  context.progress.Stage("Changing its data, and building it again", 0);
  bundle.Execute(options.project, script["change"]);
  const auto [tests, passed] = BuildWithDbt(context, options.project);
  const Json after = Check(context, options).document;

  Json found = Json::array();
  for (const Json& incident : after["incidents"]) {
    found.push_back({{"root", incident["root"]},
                     {"columns", incident["columns"]},
                     {"diagnosis", incident["diagnosis"]["kind"]}});
  }
  Json act = StartAct(script, options.project);
  act.update({{"change", script["change_story"]},
              {"incidents_before", before["incidents"].size()},
              {"tests", tests},
              {"tests_passed", passed},
              {"result", after},
              {"as_planted", before["incidents"].empty() && tests > 0 && passed == tests &&
                                 found == script["incidents"]}});
  return act;
}

}  // namespace

Outcome Demo(const Context& context, const fs::path& folder) {
  dbt::FindDbt(context.host);  // Without it, nothing is written.
  const Bundle bundle(context.host);
  const fs::path home = DemoFolder(folder);
  Json document = {{"folder", home}};
  document["hunt"] = ShowHunt(context, bundle, home);
  document["check"] = ShowCheck(context, bundle, home);
  for (const char* half : {"hunt", "check"}) {
    Json& act = document[half];
    act["report"] = WriteReport(context, {TextOf(act, "project")},
                                {.output = home / fmt::format("{}.html", half)})
                        .document["path"];
  }
  const bool as_planted =
      IsTrue(document["hunt"], "as_planted") && IsTrue(document["check"], "as_planted");
  std::string text = report::DemoText(document);
  return {as_planted ? kNothingFound : kCannotTell, std::move(document), std::move(text)};
}

}  // namespace firedamp::app
