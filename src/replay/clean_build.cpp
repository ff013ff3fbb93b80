#include "replay/clean_build.hpp"

#include "core/clock.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"
#include "replay/paired_tables.hpp"
#include "replay/query_trial.hpp"
#include "replay/value_summary.hpp"
#include "sql/tree.hpp"
#include "warehouse/refusal.hpp"
#include "warehouse/server.hpp"

namespace firedamp::replay {
namespace {

using warehouse::Refusal;

std::string Numbering(const Unit& input, const std::string& rows, const warehouse::Engine& engine,
                      bool by_position) {
  const std::vector<std::string> names = QuotedNames(input.clean.columns);
  const bool ordered = !engine.dialect().RowPosition().empty();
  if (ordered && by_position)
    return fmt::format("select *, row_number() over () as {} from {}", kRowNumber, rows);
  const std::string numbered =
      fmt::format("select {}, row_number() over (order by {}) as {} from ", Join(names, ", "),
                  engine.dialect().HashOfRow(input.clean.columns), kRowNumber);
  if (!ordered) return numbered + rows;
  // Models that break ties by position must meet the rows in the order that dbt's did.
  return fmt::format("{0}(select *, row_number() over () as {1} from {2}) order by {1}", numbered,
                     "firedamp_position", rows);
}

void Load(Unit& input, const warehouse::Engine& engine, sandbox::Scratch& shared,
          bool by_position) {
  const Stopwatch clock;
  input.clean.columns = engine.Describe(shared.connection(), input.Original());
  const std::string rows = input.sample.slice.empty()
                               ? engine.WholeTable(shared.connection(), input.Original())
                               : input.sample.slice;
  const Place place{input.place.slot, fmt::format("firedamp_rows_{:x}", Hash64(input.id))};
  const std::string numbered =
      shared.Put(place, Numbering(input, rows, engine, by_position), false);
  input.clean.relation = shared.Put(
      input.place,
      fmt::format("select {} from {}", Join(QuotedNames(input.clean.columns), ", "), numbered),
      true);
  input.clean.numbered = numbered;
  input.clean.seconds = clock.Seconds();
}

// What reads its parents' rows in another order may break ties otherwise, and that is no fault of
// replay's. So a model that differs is tried again on the very tables that dbt's build read.
bool HasDbtsValues(const Pipeline& pipeline, const Unit& model, const warehouse::Columns& built,
                   const warehouse::Engine& engine, warehouse::Connection& connection) {
  warehouse::Columns compared;
  for (std::size_t at = 0; at < built.size(); ++at) {
    const bool is_history = model.node->kind == dbt::Kind::kSnapshot &&
                            Has(SnapshotColumns(*model.node), Lower(built[at].name));
    if (built[at].type == model.clean.columns[at].type && !is_history)
      compared.push_back(built[at]);
  }
  const auto summary_of = [&](const std::string& relation) {
    return SummaryQuestion(engine.dialect(), relation, compared);
  };
  const std::vector<warehouse::Answer> both = connection.AskAll(
      {summary_of(engine.WholeTable(connection, model.built)), summary_of(model.clean.relation)});
  const ValueSummary dbts = SummaryIn(both[0].Get());
  if (SummaryIn(both[1].Get()).Matches(dbts)) return true;
  const std::string on_dbts_tables = model.code.sql.Render([&](UnitId parent) {
    return pipeline[parent].built.empty() ? pipeline[parent].clean.relation
                                          : pipeline[parent].built;
  });
  return SummaryIn(connection.Ask(summary_of("(\n" + on_dbts_tables + "\n) replayed")))
      .Matches(dbts);
}

// Empty, or how replay's copy of a model differs from dbt's. Values are compared unless
// `values_agree` says already that they do.
std::string Mismatch(const Pipeline& pipeline, Unit& model, const warehouse::Engine& engine,
                     warehouse::Connection& connection, bool& values_agree) {
  const bool has_dbts_rows = !model.code.is_view && !model.built.empty() &&
                             !model.limits.follows_chance && !model.sample.is_sampled;
  std::vector<warehouse::Question> counts;
  if (!model.code.is_view) counts.push_back(warehouse::CountOf(model.clean.relation));
  if (has_dbts_rows)
    counts.push_back(warehouse::CountOf(engine.WholeTable(connection, model.built)));
  const std::vector<warehouse::Answer> rows = connection.AskAll(counts);
  if (!model.code.is_view) model.clean.rows = rows[0].Count();
  if (model.built.empty()) return "";
  const auto same = [&](const warehouse::Column& a, const warehouse::Column& b) {
    // A file may round a type to its nearest own.
    return Lower(a.name) == Lower(b.name) &&
           (model.node->materialized == "external" || a.family == b.family);
  };
  const warehouse::Columns built = engine.Describe(connection, model.built);
  if (!std::ranges::equal(model.clean.columns, built, same))
    return fmt::format("{} columns than dbt did", kReplayDiffers);
  if (!has_dbts_rows) return "";
  if (model.clean.rows != rows[1].Count())
    return fmt::format("{} rows than dbt did", kReplayDiffers);
  if (std::exchange(values_agree, true)) return "";
  // A value that cannot be summarised shows nothing either way.
  Refusal([&] { values_agree = HasDbtsValues(pipeline, model, built, engine, connection); });
  return values_agree ? "" : fmt::format("{} values than dbt did", kReplayDiffers);
}

void AnswerCompileQueries(Unit& unit, const warehouse::Engine& engine, Replayer& shared) {
  if (!unit.limits.compile_queries) return;
  const auto clean = [&](UnitId parent) { return shared.RelationOf(parent); };
  const auto refusal = Refusal([&] {
    for (CompileQuery& query : *unit.limits.compile_queries) {
      query.sql.Wrap("(\n", "\n) answer");
      std::vector<std::string> texts =
          QuotedNames(engine.Describe(shared.connection(), query.sql.Render(clean)));
      for (std::string& text : texts) text = engine.dialect().Cast(text, warehouse::Family::kText);
      query.sql.Wrap(fmt::format("select {} from ", Join(texts, ", ")), "");
      query.clean_answer = shared.connection().Query(query.sql.Render(clean));
    }
  });
  if (refusal) unit.limits.compile_queries.reset();
}

bool MayBeStored(const Unit& model, const warehouse::Engine& engine) {
  return model.code.is_view && !model.children.empty() && !model.limits.follows_chance &&
         !engine.dialect().RowPosition().empty();
}

// Storing these pays in a trial too, where a fingerprint then lets most readers be skipped.
bool IsCostlyView(const Unit& view) {
  return sql::HasWord(view.code.tokens,
                      {"join", "group", "over", "order", "distinct", "union", "qualify"});
}

// On few rows, planning a view again for each reader costs more than running it.
bool ReadsFewRows(const Pipeline& pipeline, UnitId view) {
  return std::ranges::all_of(pipeline.Upstream({view}), [&](UnitId id) {
    return pipeline[id].clean.rows < kRowsNotWorthCopying;
  });
}

void BuildModel(Pipeline& pipeline, UnitId id, const warehouse::Engine& engine, Replayer& shared,
                bool& values_agree) {
  Unit& model = pipeline.nodes[id];
  warehouse::Connection& connection = shared.connection();
  if (model.limits.needs_dbt.empty() || model.built.empty() || model.limits.compile_queries) {
    std::string mismatch;
    const auto refusal = Refusal([&] {
      const Stopwatch clock;
      const bool stores =
          MayBeStored(model, engine) && (IsCostlyView(model) || ReadsFewRows(pipeline, id));
      const std::optional<std::string> stored =
          stores ? shared.Store(id, Request().seed) : std::nullopt;
      model.clean.is_costly_view = stored && IsCostlyView(model);
      model.clean.relation = stored ? *stored : shared.Build(id, Request().seed);
      model.clean.seconds += clock.Seconds();
      model.clean.columns = engine.Describe(connection, model.clean.relation);
      if (HasContractedTable(*model.node) && !model.built.empty() &&
          ApplyDeclaredTypes(engine.Describe(connection, model.built), model)) {
        model.clean.relation = shared.Build(id, Request().seed);
        model.clean.columns = engine.Describe(connection, model.clean.relation);
      }
      mismatch = Mismatch(pipeline, model, engine, connection, values_agree);
    });
    if (model.limits.needs_dbt.empty())
      model.limits.needs_dbt = refusal ? "replay cannot build it: " + *refusal : mismatch;
    if (refusal || !mismatch.empty()) model.limits.compile_queries.reset();
  }
  if (model.limits.needs_dbt.empty() || model.built.empty() || model.limits.compile_queries) return;
  model.clean.relation = model.built;
  model.clean.columns.clear();
  Refusal([&] { model.clean.columns = engine.Describe(shared.connection(), model.built); });
}

// On a server, the tests that pass when they are all asked at once.
std::set<UnitId> PassingTogether(Pipeline& pipeline, const warehouse::Engine& engine,
                                 Replayer& shared) {
  if (AsServer(engine) == nullptr) return {};
  std::vector<UnitId> tests = pipeline.With(Unit::Role::kTest);
  std::erase_if(tests, [&](UnitId id) { return !CanBeInlined(pipeline[id]); });
  std::vector<warehouse::Question> questions;
  for (const UnitId id : tests) {
    const std::string sql =
        pipeline[id].code.sql.Render([&](UnitId parent) { return shared.RelationOf(parent); });
    questions.push_back(StatusQuestion(engine.dialect(), *pipeline[id].node, sql));
  }
  const Stopwatch clock;
  const std::vector<warehouse::Answer> answers = shared.connection().AskAll(questions);
  std::set<UnitId> passing;
  for (std::size_t at = 0; at < tests.size(); ++at) {
    Unit& test = pipeline.nodes[tests[at]];
    test.clean.seconds = clock.Seconds();  // Its own share is not known.
    if (!answers[at].error && StatusOf(*test.node, answers[at].rows) == TestStatus::kPass)
      passing.insert(tests[at]);
  }
  return passing;
}

// Whether replay agrees with dbt.
bool RunTest(UnitId id, Unit& test, const std::string& dbt_status, Replayer& shared) {
  test.clean.is_green = dbt_status == "pass";
  if (!test.limits.needs_dbt.empty() && !test.limits.compile_queries) return true;
  TestStatus status = TestStatus::kError;
  const Stopwatch clock;
  const auto refusal = Refusal([&] { status = shared.Test(id, Request().seed); });
  test.clean.seconds = clock.Seconds();
  if (refusal) {
    test.limits.needs_dbt = "replay cannot run it: " + *refusal;
    test.limits.compile_queries.reset();
  }
  const bool agrees = refusal || test.clean.is_green == (status == TestStatus::kPass);
  test.clean.is_green &= agrees;
  return agrees || test.sample.is_sampled;  // dbt saw all the rows.
}

std::string DigestOf(const Pipeline& pipeline, const Unit& unit) {
  std::string parts = unit.key + unit.id;
  if (!unit.IsInput()) parts += unit.node->compiled_code.value_or("") + Dump(unit.node->config);
  for (const UnitId parent : unit.parents) parts += pipeline[parent].clean.digest;
  return Digest(parts);
}

void SpreadChance(Pipeline& pipeline) {
  for (Unit& unit : pipeline.nodes) {
    unit.limits.follows_chance =
        unit.limits.is_volatile || std::ranges::any_of(unit.parents, [&](UnitId parent) {
          return pipeline[parent].limits.follows_chance;
        });
  }
}

// Where rows have no order, a fingerprint cannot say which columns differ.
void FindMovedColumns(const Unit& model, Replayer& replayer, const std::string& rebuilt,
                      Damage& moved) {
  if (!moved.rows || model.limits.is_random || model.clean.columns.empty()) return;
  const auto compare = [&](const std::set<std::string>& ignored) {
    return PairedTables(*model.clean.columns[0].dialect, replayer.connection(),
                        {model.clean.relation, model.clean.columns}, {rebuilt, model.clean.columns},
                        ignored)
        .Compare();
  };
  Refusal([&] {
    const std::vector<std::string> names = compare({}).columns;
    if (names.empty() || compare({names.begin(), names.end()}).differs) return;
    moved = {};
    for (const std::string& name : names) moved.columns.insert(model.ColumnAt(name).value());
  });
}

// A column stamped with the time is common, and most tests never read it.
void NarrowChance(Pipeline& pipeline, const Damages& moved_in_control) {
  Damages chance;
  for (UnitId id = 0; id < pipeline.nodes.size(); ++id) {
    Unit& unit = pipeline.nodes[id];
    Damage& damage = chance[id] = pipeline.Flow(id, chance);
    const auto moved = moved_in_control.find(id);
    if (unit.limits.is_random ||
        (unit.limits.is_volatile && (moved == moved_in_control.end() || moved->second.rows))) {
      damage.rows = true;
    } else if (unit.limits.is_volatile) {
      damage.columns.insert(moved->second.columns.begin(), moved->second.columns.end());
    }
    unit.limits.follows_chance = damage.Any();
    if (!damage.rows) unit.limits.chance_columns = damage.columns;
  }
}

}  // namespace

void LoadInputs(Pipeline& pipeline, const warehouse::Engine& engine, sandbox::Scratch& shared,
                bool by_position, CleanFingerprints& prints) {
  std::vector<Unit*> loaded;
  for (const UnitId id : pipeline.With(Unit::Role::kInput)) {
    Unit& input = pipeline.nodes[id];
    const auto refusal = Refusal([&] { Load(input, engine, shared, by_position); });
    if (!refusal) {
      loaded.push_back(&input);
      continue;
    }
    input.clean.relation = input.built;
    pipeline.left_out.push_back(
        {input.id, input.name, "it cannot be read outside dbt: " + *refusal});
  }
  std::vector<warehouse::Question> questions;
  for (const Unit* input : loaded) {
    if (AsServer(engine) != nullptr)
      questions.push_back(
          FingerprintQuestion(engine.dialect(), input->clean.relation, input->clean.columns));
  }
  const std::vector<warehouse::Answer> answers = shared.connection().AskAll(questions);
  for (std::size_t at = 0; at < loaded.size(); ++at) {
    if (!answers.empty()) prints.Note(*loaded[at], FingerprintIn(answers[at].Get()));
    loaded[at]->clean.rows = prints.Of(*loaded[at], engine, shared.connection()).rows;
  }
}

std::set<UnitId> BuildCleanData(Pipeline& pipeline, const sandbox::Baseline& baseline,
                                const warehouse::Engine& engine, Replayer& shared,
                                Progress& progress, std::set<std::string>& agreed) {
  SpreadChance(pipeline);
  const std::set<std::string> agreed_before = std::exchange(agreed, {});
  std::set<UnitId> unstable;
  for (UnitId id = 0; id < pipeline.nodes.size(); ++id) {
    Unit& unit = pipeline.nodes[id];
    AnswerCompileQueries(unit, engine, shared);
    unit.clean.digest = DigestOf(pipeline, unit);
    bool values_agree = agreed_before.contains(unit.clean.digest);
    if (unit.IsModel()) BuildModel(pipeline, id, engine, shared, values_agree);
    if (values_agree) agreed.insert(unit.clean.digest);
    if (!unit.IsTest()) progress.Step();
  }
  const std::set<UnitId> passing = PassingTogether(pipeline, engine, shared);
  for (const UnitId id : pipeline.With(Unit::Role::kTest)) {
    Unit& test = pipeline.nodes[id];
    const std::string status = baseline.StatusOf(test.id);
    test.clean.is_green = passing.contains(id) && status == "pass";
    if (!test.clean.is_green && !RunTest(id, test, status, shared)) unstable.insert(id);
    progress.Step();
  }
  return unstable;
}

std::set<UnitId> RepeatNullControl(Pipeline& pipeline, Replayer& replayer, bool skips_inlined,
                                   std::set<std::string>& steady) {
  std::set<UnitId> unstable;
  const auto note = [&](const Trial& control) {
    std::set<UnitId> moved = control.fired;
    for (const auto& [id, message] : control.errors) moved.insert(id);
    for (const UnitId id : pipeline.Downstream(moved)) {
      if (std::exchange(pipeline.nodes[id].clean.is_green, false)) unstable.insert(id);
    }
  };
  std::set<UnitId> doubted;
  for (const UnitId id : pipeline.With(Unit::Role::kTest)) {
    if (!steady.contains(pipeline[id].clean.digest)) doubted.insert(id);
  }
  Request control{.scope = pipeline.Upstream(doubted), .seed = 0.25};
  for (UnitId id = 0; id < pipeline.nodes.size(); ++id) {
    if (!skips_inlined || !CanBeInlined(pipeline[id])) control.rebuild.insert(id);
  }
  note(replayer.Run(control));
  steady.clear();
  for (const Unit& unit : pipeline.nodes) {
    if (unit.clean.is_green && !unit.limits.follows_chance) steady.insert(unit.clean.digest);
  }

  std::erase_if(control.rebuild, [&](UnitId id) { return !pipeline[id].limits.is_volatile; });
  Damages moved =
      replayer.Run({.rebuild = control.rebuild, .scope = control.rebuild, .find_altered = true})
          .altered;
  for (auto& [id, damage] : moved)
    FindMovedColumns(pipeline[id], replayer, replayer.RelationOf(id), damage);
  NarrowChance(pipeline, moved);
  std::set<UnitId> exposed;
  for (UnitId id = 0; id < pipeline.nodes.size(); ++id) {
    if (pipeline[id].clean.is_green && pipeline[id].limits.follows_chance) exposed.insert(id);
  }
  control.scope = pipeline.Upstream(exposed);
  for (int round = 1; round <= kControlsForChance && !exposed.empty(); ++round) {
    control.seed = round / (kControlsForChance + 1.0);
    note(replayer.Run(control));
  }
  return unstable;
}

}  // namespace firedamp::replay
