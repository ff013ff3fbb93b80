#include "hunt/starting_state.hpp"

#include "core/engine_message.hpp"
#include "core/text.hpp"
#include "hunt/places.hpp"

namespace firedamp::hunt {
namespace {

// dbt's first line only names the node, and a Python traceback gives its cause last.
std::string CauseOfFailure(const sandbox::Sandbox& sandbox, const std::string& id) {
  const std::string message = sandbox.copy().Unmirror(sandbox.baseline().results.at(id).message);
  const std::vector<std::string> lines = Split(Trim(message), '\n');
  const bool is_last = lines.size() < 2 || Contains(message, "Traceback (most recent call last)");
  return lines.empty() ? "" : EngineMessage(is_last ? lines.back() : lines[1]);
}

Finding OnCleanData(const replay::Replay& replay, const dbt::Node& test) {
  const auto unit = replay.pipeline().positions.find(test.id);
  const std::string status = replay.baseline().StatusOf(test.id);
  if (!test.enabled)
    return {Status::kNeverExecuted,
            "dbt disabled it: it is turned off, or refers to a node that is missing or disabled"};
  if (unit == replay.pipeline().positions.end()) {
    const bool parents_built = std::ranges::none_of(test.parents, [&](const std::string& id) {
      return Has(std::array{"error", "skipped"}, replay.baseline().StatusOf(id));
    });
    if (status == "error" && parents_built)
      return {Status::kNotGreen,
              std::string(kRaisesOnCleanData) + CauseOfFailure(replay.sandbox(), test.id)};
    return {Status::kNeverExecuted, "a model that it needs was not built"};
  }
  if (replay.unstable().contains(unit->second)) return {Status::kUnstable};
  const replay::Unit& replayed = replay.pipeline()[unit->second];
  if (status != "pass" && replayed.sample.is_in_dbts_build)
    return {Status::kUnmeasured, "it does not pass on the sample"};
  if (status != "pass")
    return {Status::kNotGreen, fmt::format("it already {}s on clean data", status)};
  if (replayed.sample.is_sampled && !replayed.clean.is_green)
    return {Status::kUnmeasured, "it passes on all the data, but not on the sample"};
  return {};
}

TestResult ListTest(const replay::Replay& replay, const dbt::Node& node, Places& places) {
  const replay::Pipeline& pipeline = replay.pipeline();
  TestResult test{node.id, node.name, places.FileOf(node), places.LineOfTest(node)};
  test.finding = OnCleanData(replay, node);
  const auto unit = pipeline.positions.find(node.id);
  if (unit == pipeline.positions.end()) return test;
  test.is_green = pipeline[unit->second].clean.is_green;
  for (const replay::UnitId id : pipeline.Upstream({unit->second})) {
    if (pipeline[id].IsInput()) test.inputs.push_back(pipeline[id].name);
  }
  std::ranges::sort(test.inputs);
  return test;
}

void NoteHowModelsAreJudged(const replay::Pipeline& pipeline, Measurements& measured) {
  std::map<std::string, std::vector<std::string>> models;
  for (const replay::Unit& unit : pipeline.nodes) {
    if (unit.limits.compile_queries) {
      models["Rebuilt by real dbt when a query in its Jinja gets another answer"].push_back(
          unit.name);
    } else if (!unit.limits.needs_dbt.empty()) {
      models[fmt::format("Rebuilt by real dbt, since {}", unit.limits.needs_dbt)].push_back(
          unit.name);
    }
    if (!unit.IsModel()) continue;
    if (unit.node->materialized == "incremental")
      models["Incremental models are judged on a full refresh, and where possible on one more run"]
          .push_back(unit.name);
    if (unit.node->kind == dbt::Kind::kSnapshot)
      models["Snapshots are judged on their first run, and where possible on one more"].push_back(
          unit.name);
  }
  for (const auto& [how, names] : models)
    measured.notes.push_back(fmt::format("{}: {}.", how, ListSome(names, 5)));
}

void NoteLocalReplay(const replay::Replay& replay, Measurements& measured) {
  if (replay.local() == nullptr) return;
  const std::vector<std::string> others = replay.local()->Untrusted();
  measured.notes.push_back(
      "Corruptions were replayed in DuckDB, and each witness was confirmed on the warehouse." +
      (others.empty()
           ? ""
           : " What reaches these was left to the warehouse: " + ListSome(others, 6) + "."));
}

void NoteSample(const replay::Replay& replay, Measurements& measured) {
  measured.sample_rows = replay.sample_rows();
  if (measured.sample_rows == 0) return;
  std::vector<std::string> unsampled;
  for (const replay::Unit& input : replay.pipeline().nodes) {
    if (!input.IsInput()) continue;
    if (!input.sample.is_sampled) {
      if (input.clean.rows > measured.sample_rows) unsampled.push_back(input.name);
      continue;
    }
    measured.slices.push_back({input.name, input.clean.rows, input.sample.whole_rows});
  }
  if (measured.slices.empty() && unsampled.empty() && replay.samples_unasked()) {
    measured.sample_rows = 0;
    return;
  }
  if (!measured.slices.empty() && measured.scope == "project") measured.scope = "sample";
  if (measured.slices.empty())
    measured.notes.emplace_back("A sample was asked for, but every row was used.");
  if (unsampled.empty()) return;
  measured.notes.push_back(fmt::format(
      "Kept whole, as joins need every row or as what only dbt can rebuild reads them: {}.",
      ListSome(unsampled, 6)));
}

void RefuseIfNothingToMeasure(const Measurements& measured, bool needs_tests) {
  std::string broken;
  for (const Note& note : measured.broken) broken += fmt::format("\n  {}: {}", note.node, note.why);
  if (!broken.empty()) broken = " dbt could not build:" + broken;
  if (needs_tests && measured.tests.empty())
    Fail("There are no data tests to judge. Add some to the project, or widen the selection.{}",
         broken);
  if (needs_tests && std::ranges::count(measured.tests, true, &TestResult::is_green) == 0) {
    Fail(
        "No test passes on clean data, so none can be seen to fail. Get `dbt build` green first "
        "({}: {}).{}",
        measured.tests[0].name, measured.tests[0].finding.why, broken);
  }
  if (measured.inputs.empty()) {
    Fail(
        "There is nothing to corrupt: no seed, source or file feeds the models. Declare the raw "
        "data as seeds or sources.{}",
        broken);
  }
}

}  // namespace

std::vector<Note> BrokenNodes(const sandbox::Sandbox& sandbox,
                              const std::optional<std::set<std::string>>& selected) {
  std::vector<Note> broken;
  for (const auto& [id, node] : sandbox.baseline().manifest.nodes) {
    const bool builds = node.HoldsData() || node.kind == dbt::Kind::kHook;
    if (builds && sandbox.baseline().StatusOf(id) == "error" &&
        (!selected || selected->contains(id)))
      broken.push_back({node.name, CauseOfFailure(sandbox, id)});
  }
  return broken;
}

Measurements StartingState(replay::Replay& replay, const std::vector<replay::UnitId>& inputs,
                           bool needs_tests) {
  const replay::Pipeline& pipeline = replay.pipeline();
  const dbt::Manifest& manifest = replay.baseline().manifest;
  const std::optional<std::set<std::string>> selected = replay.sandbox().Selected();
  Measurements measured{.project = replay.copy().project().name,
                        .scope = selected ? "selection" : "project",
                        .is_selection = selected.has_value()};
  Places places(replay.copy().host(), replay.copy().project(), manifest);
  for (const auto& [id, node] : manifest.nodes) {
    if (selected && !selected->contains(id)) continue;
    if (node.kind == dbt::Kind::kTest) measured.tests.push_back(ListTest(replay, node, places));
  }
  measured.broken = BrokenNodes(replay.sandbox(), selected);
  for (const replay::UnitId input : inputs) measured.inputs.push_back(pipeline[input].name);
  for (const replay::UnitId id : pipeline.With(replay::Unit::Role::kInput)) {
    if (pipeline[id].IsUnread() && !Has(inputs, id))
      measured.left_out.push_back({pipeline[id].name, replay::kUnread});
  }
  for (const replay::LeftOut& each : pipeline.left_out) {
    const auto unit = pipeline.positions.find(each.id);
    const bool was_wanted = unit != pipeline.positions.end() &&
                            pipeline[unit->second].id == each.id && Has(inputs, unit->second);
    (was_wanted ? measured.not_measured : measured.left_out).push_back({each.name, each.why});
  }
  measured.notes = replay.sandbox().containment().Notes();
  NoteSample(replay, measured);
  NoteLocalReplay(replay, measured);
  NoteHowModelsAreJudged(pipeline, measured);
  RefuseIfNothingToMeasure(measured, needs_tests);
  return measured;
}

}  // namespace firedamp::hunt
