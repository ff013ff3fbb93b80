#include "replay/replayer.hpp"

#include <cmath>

#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "replay/full_refresh.hpp"
#include "replay/next_run.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::replay {

using warehouse::Refusal;
using warehouse::SqlError;

namespace {

struct TooManyRows : SqlError {
  TooManyRows() : SqlError(Kind::kCancelled, "It has too many rows.") {}
};

}  // namespace

std::int64_t RowsAllowed(double usual) {
  constexpr double kAlwaysAllowed = 1'000'000;
  constexpr double kSwellingAllowed = 100;
  return std::llround(std::max(kAlwaysAllowed, kSwellingAllowed * usual));
}

double SecondsAllowed(const Unit& unit, double least_seconds) {
  constexpr double kSlowdownAllowed = 50;
  return least_seconds > 0 ? least_seconds + kSlowdownAllowed * unit.clean.seconds : 0;
}

const Fingerprint& CleanFingerprints::Of(const Unit& unit, const warehouse::Engine& engine,
                                         warehouse::Connection& connection) {
  {
    const std::lock_guard lock(mutex_);
    if (const auto taken = taken_.find(unit.id); taken != taken_.end()) return taken->second;
  }
  Fingerprint print = TakeFingerprint(engine, connection, unit.clean.relation, unit.clean.columns);
  const std::lock_guard lock(mutex_);
  return taken_.emplace(unit.id, std::move(print)).first->second;
}

struct Replayer::State {
  const Request& request;
  Trial trial;
  Damages damages;
  std::set<UnitId> unbuilt;  // These failed, or lie downstream of one that did.
  double growth = 1;         // The most by which an edit has multiplied a table's rows.

  bool InScope(UnitId id) const { return request.InScope(id); }
  bool IsControl() const { return request.edits.empty() && !request.second_run; }
};

Replayer::Replayer(const Pipeline& pipeline, const warehouse::Engine& engine,
                   std::unique_ptr<sandbox::Scratch> scratch, CleanFingerprints& clean,
                   double least_seconds)
    : pipeline_(pipeline),
      engine_(engine),
      scratch_(std::move(scratch)),
      clean_(clean),
      least_seconds_(least_seconds),
      deadline_(scratch_->connection()) {}

std::string Replayer::RelationOf(UnitId unit) const {
  const auto rebuilt = rebuilt_.find(unit);
  return rebuilt == rebuilt_.end() ? pipeline_[unit].clean.relation : rebuilt->second;
}

Trial Replayer::Run(const Request& request) {
  scratch_->Recycle();
  rebuilt_.clear();
  patience_ = request.patience;
  State state{request};
  std::set<UnitId> waiting = request.rebuild;
  for (const Edit& edit : request.edits) waiting.insert(edit.unit);
  for (UnitId id = 0; request.second_run && id < pipeline_.nodes.size(); ++id) {
    if (pipeline_[id].code.later_run) waiting.insert(id);
  }
  const auto attempt = [&](UnitId id, const std::function<void()>& step) {
    try {
      step();
    } catch (const SqlError& error) {
      deadline_.Allow(0);
      ThrowIfInterrupted();
      if (error.kind() == SqlError::Kind::kUnavailable) throw;
      state.unbuilt.insert(id);
      if (error.kind() == SqlError::Kind::kCancelled) {
        state.trial.timed_out = state.trial.timed_out.value_or(id);
        state.trial.ran_out_of_time |= dynamic_cast<const TooManyRows*>(&error) == nullptr;
      } else {
        state.trial.errors[id] = error.what();
      }
    }
    deadline_.Allow(0);
  };
  // A foreign key is judged once both of its tables have changed.
  std::set<UnitId> inputs;
  for (const Edit& edit : request.edits) {
    if (pipeline_[edit.unit].IsInput() && state.InScope(edit.unit) &&
        inputs.insert(edit.unit).second)
      attempt(edit.unit, [&] { Apply(edit, state); });
  }
  if (!request.ignore_constraints && state.trial.refused.empty() && state.unbuilt.empty())
    CheckRawConstraints(state);
  while (!waiting.empty() && !state.trial.needs_dbt && state.trial.refused.empty()) {
    ThrowIfInterrupted();
    const UnitId id = waiting.extract(waiting.begin()).value();
    if (!state.InScope(id)) continue;
    if (!inputs.contains(id)) attempt(id, [&] { Step(id, state); });
    if (state.unbuilt.contains(id) || state.damages[id].Any()) {
      waiting.insert(pipeline_[id].children.begin(), pipeline_[id].children.end());
    }
  }
  Trial trial = state.trial;
  if (request.find_repaired && trial.changed && trial.fired.empty() && trial.refused.empty() &&
      !trial.needs_dbt && state.unbuilt.empty()) {
    attempt(request.edits.at(0).unit, [&] { trial.repaired = IsRepaired(state); });
    trial.ran_out_of_time |= state.trial.ran_out_of_time;
  }
  return trial;
}

bool Replayer::IsRepaired(State& state) {
  const Damages spread = pipeline_.Spread(state.request.MostDamage());
  std::set<UnitId> stepped;
  const auto relation_of = [&](UnitId holder) -> std::optional<std::string> {
    for (const UnitId id : pipeline_.Upstream({holder})) {
      if (spread.contains(id) && !state.InScope(id) && stepped.insert(id).second) Step(id, state);
      if (state.trial.needs_dbt) return std::nullopt;
    }
    Prepare(pipeline_[holder], {}, state.request.seed);
    return RelationOf(holder);
  };
  return replay::IsRepaired(pipeline_, state.request, relation_of, clean_values_, engine_,
                            connection());
}

void Replayer::Step(UnitId id, State& state) {
  const Unit& unit = pipeline_[id];
  const Request& request = state.request;
  const auto edit = std::ranges::find(request.edits, id, &Edit::unit);
  if (std::ranges::any_of(unit.parents,
                          [&](UnitId parent) { return state.unbuilt.contains(parent); })) {
    state.unbuilt.insert(id);
  } else if (edit != request.edits.end()) {
    Apply(*edit, state);
  } else if (request.second_run && unit.code.later_run) {
    RunAgain(id, state);
  } else if (unit.IsModel() || unit.clean.is_green) {
    const bool pruned = request.prune && !state.IsControl();
    const Damage possible = pruned ? pipeline_.Flow(id, state.damages) : Damage{.rows = true};
    if (possible.Any()) Rebuild(id, possible, state);
  }
}

void Replayer::Apply(const Edit& edit, State& state) {
  const Unit& unit = pipeline_[edit.unit];
  std::optional<Damage> of_few_rows;
  const auto refusal = Refusal([&] {
    const std::string sql = Prepare(unit, edit.select, state.request.seed);
    // A large input is not copied for a few rows. Reading those shows whether the edit can be made.
    if (edit.few_rows && state.request.prune && unit.clean.rows >= kRowsNotWorthCopying &&
        !engine_.dialect().RowPosition().empty()) {
      const auto print = [&](const std::string& rows) {
        return TakeFingerprint(engine_, connection(), "(" + rows + ") touched", unit.clean.columns);
      };
      of_few_rows =
          Narrow(edit.at_most, print(edit.few_rows->front()), print(edit.few_rows->back()));
      rebuilt_[edit.unit] = scratch_->Put(unit.place, sql, true);
      return;
    }
    if (unit.IsInput() || state.request.ignore_constraints) {
      rebuilt_[edit.unit] = scratch_->Put(unit.place, sql, false);
      return;
    }
    // A view's rows have not been counted, so its parents' stand for them.
    std::int64_t rows = unit.clean.rows;
    for (const UnitId id : pipeline_.Upstream({edit.unit}))
      rows = std::max(rows, pipeline_[id].clean.rows);
    const auto built = PutTableUnder(RowsAllowed(static_cast<double>(rows)), unit.place, sql);
    if (!built) throw TooManyRows();
    CheckConstraints(unit, rebuilt_[edit.unit] = *built);
  });
  if (refusal) {
    state.trial.refused = *refusal;
    return;
  }
  const Damage damage = of_few_rows ? *of_few_rows : Measure(edit.unit, edit.at_most);
  state.damages[edit.unit] = damage;
  state.growth = std::max(state.growth, edit.growth);
  state.trial.changed |= damage.Any();
  if (damage.Any() && unit.IsInput() && !unit.limits.needs_dbt.empty())
    state.trial.needs_dbt = edit.unit;
}

void Replayer::CheckRawConstraints(State& state) {
  for (const auto& [id, damage] : state.damages) {
    if (!damage.Any()) continue;
    for (const EnforcedConstraints::Rule& rule : pipeline_[id].enforced.rules) {
      const std::string sql = rule.breach.Render([this](UnitId each) { return RelationOf(each); });
      bool holds = false;
      Refusal([&] { holds = connection().Query(sql).empty(); });
      if (holds) continue;
      state.trial = {.refused = rule.description, .breaks_constraint = true};
      return;
    }
  }
}

void Replayer::RunAgain(UnitId id, State& state) {
  const Unit& unit = pipeline_[id];
  const Request& request = state.request;
  const auto edited = request.new_later_runs.find(id);
  const LaterRun& run =
      edited == request.new_later_runs.end() ? *unit.code.later_run : edited->second;
  if (run.replayed_as == LaterRun::Strategy::kOther) {
    state.trial.needs_dbt = id;
    return;
  }
  const auto relation_of = [this](UnitId parent) { return RelationOf(parent); };
  Prepare(unit, {}, request.seed);
  rebuilt_[id] =
      TakeNextRun(pipeline_, id, {run, {unit.clean.relation, unit.clean.columns}, unit.place},
                  relation_of, engine_, *scratch_);
  CheckConstraints(unit, rebuilt_[id]);
  const Damage damage = state.damages[id] = Measure(id, {.rows = true});
  if (damage.Any()) state.trial.altered[id] = damage;
  if (request.edits.empty()) state.trial.changed |= damage.Any();
  if (!request.compare_with_full_refresh) return;
  Prepare(unit, {}, request.seed);
  if (const auto counts = DifferenceFromFullRefresh(pipeline_, id, relation_of, engine_, *scratch_))
    state.trial.unlike_full_refresh[id] = *counts;
}

void Replayer::Rebuild(UnitId id, const Damage& possible, State& state) {
  const Unit& unit = pipeline_[id];
  const Request& request = state.request;
  if (!unit.limits.needs_dbt.empty() && !CompilesAsOnCleanData(unit)) {
    if (!state.IsControl()) state.trial.needs_dbt = id;
  } else if (unit.IsTest()) {
    const TestStatus status = Test(id, request.seed);
    if (status == TestStatus::kError) state.trial.errors[id] = "its fail_calc gave no whole number";
    if (status == TestStatus::kWarn || status == TestStatus::kFail) state.trial.fired.insert(id);
  } else {
    state.damages[id] = possible;
    const bool is_much_read = request.prune && IsMuchRead(id, state);
    const std::optional<std::string> stored =
        is_much_read && unit.clean.is_costly_view ? Store(id, request.seed) : std::nullopt;
    rebuilt_[id] = stored ? *stored : Build(id, request.seed, MostRows(unit, possible, state));
    // A view's fingerprint would cost its whole query.
    const bool narrow = is_much_read && !state.IsControl() && (stored || !unit.code.is_view);
    if (!narrow && !request.find_altered) return;
    const Damage measured = Measure(id, possible);
    if (measured.Any()) state.trial.altered[id] = measured;
    if (narrow) state.damages[id] = measured;
  }
}

// One repeated key is squared by each join of a table with its own descendant, and would fill the
// memory long before the time was up. 0 is no limit.
std::int64_t Replayer::MostRows(const Unit& model, const Damage& possible,
                                const State& state) const {
  const auto is_rebuilt_view = [&](UnitId id) {
    return pipeline_[id].code.is_view && rebuilt_.contains(id);
  };
  const bool may_swell =
      !model.lineage.shaping.empty() || std::ranges::any_of(model.parents, is_rebuilt_view);
  if (model.code.is_view || !possible.rows || !may_swell) return 0;
  return RowsAllowed(state.growth * model.clean.rows);
}

bool Replayer::CompilesAsOnCleanData(const Unit& unit) {
  bool is_same = false;
  Refusal([&] {
    is_same = unit.limits.compile_queries &&
              std::ranges::all_of(*unit.limits.compile_queries, [&](const CompileQuery& query) {
                const auto is_rebuilt = [&](UnitId id) { return rebuilt_.contains(id); };
                return std::ranges::none_of(query.sql.holes, is_rebuilt) ||
                       connection().Query(Prepare(unit, query.sql, 0)) == query.clean_answer;
              });
  });
  return is_same;
}

// Whether its readers cost more than a fingerprint, which costs about as much as one test.
bool Replayer::IsMuchRead(UnitId id, const State& state) const {
  int saving = 0;
  for (const UnitId child : pipeline_[id].children) {
    const Unit& reader = pipeline_[child];
    if (!state.InScope(child) || !pipeline_.Flow(child, state.damages).Any()) continue;
    saving += reader.IsModel() || !reader.limits.needs_dbt.empty() ? 3
              : reader.clean.is_green                              ? 1
                                                                   : 0;
  }
  return saving > 1;
}

Damage Replayer::Measure(UnitId id, const Damage& possible) {
  const Unit& unit = pipeline_[id];
  Damage damage{.rows = true};  // If its columns are not what they were, or one cannot be computed.
  Refusal([&] {
    damage = Narrow(possible, clean_.Of(unit, engine_, connection()),
                    TakeFingerprint(engine_, connection(), rebuilt_.at(id), unit.clean.columns));
  });
  return damage;
}

std::string Replayer::Prepare(const Unit& unit, const SqlTemplate& sql, double seed) {
  deadline_.Allow(SecondsAllowed(unit, patience_ * least_seconds_));
  const std::string seeding = unit.limits.follows_chance ? engine_.dialect().SeedRandom(seed) : "";
  if (!seeding.empty()) connection().Seed(seeding);
  return sql.Render([this](UnitId parent) { return RelationOf(parent); });
}

// nullopt if the rows reach the limit.
std::optional<std::string> Replayer::PutTableUnder(std::int64_t limit, const Place& place,
                                                   const std::string& select) {
  std::string table = scratch_->Put(
      place, fmt::format("select * from (\n{}\n) limited limit {}", select, limit), false);
  if (connection().QueryCount("select count(*) from " + table) == limit) return std::nullopt;
  return table;
}

std::string Replayer::Build(UnitId model, double seed, std::int64_t most_rows) {
  const Unit& unit = pipeline_[model];
  const std::string sql = Prepare(unit, unit.code.sql, seed);
  const std::optional<std::string> built = most_rows > 0
                                               ? PutTableUnder(most_rows, unit.place, sql)
                                               : scratch_->Put(unit.place, sql, unit.code.is_view);
  if (!built) throw TooManyRows();
  CheckConstraints(unit, *built);
  return *built;
}

void Replayer::CheckConstraints(const Unit& model, const std::string& relation) {
  for (const Constraint& rule : model.code.constraints) {
    if (!connection().Query(rule.before_table + relation + rule.after_table).empty()) {
      throw SqlError(SqlError::Kind::kRejected, rule.failure);
    }
  }
}

std::optional<std::string> Replayer::Store(UnitId view, double seed) {
  constexpr std::int64_t kMostRows = 500'000;
  const Unit& unit = pipeline_[view];
  const std::string sql = Prepare(unit, unit.code.sql, seed);
  std::optional<std::string> table;
  Refusal([&] { table = PutTableUnder(kMostRows, unit.place, sql); });
  return table;
}

TestStatus Replayer::Test(UnitId test, double seed) {
  const Unit& unit = pipeline_[test];
  std::string rows = Prepare(unit, unit.code.sql, seed);
  if (StoresFailures(*unit.node)) rows = "select * from " + scratch_->Put(unit.place, rows, false);
  return StatusOf(*unit.node,
                  connection().Ask(StatusQuestion(engine_.dialect(), *unit.node, rows)));
}

}  // namespace firedamp::replay
