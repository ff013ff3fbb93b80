#include "hunt/search.hpp"

#include "core/hash.hpp"
#include "core/text.hpp"
#include "faults/values.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::hunt {
namespace {

using faults::Change;
using Action = Change::Action;
using replay::kRowNumber;
using replay::UnitId;

constexpr int kMostCopies = 5000;
constexpr int kMixtures = 6;
constexpr std::int64_t kRowsInMixture = 4000;
constexpr std::size_t kMostPeers = 4;
constexpr std::int64_t kRowsWithOneKey = 8;

struct TargetColumn {
  faults::ColumnFacts facts;
  Bearing bearing;
  std::vector<BadValue> values;  // Those that crash a model are removed as they are found.
};

struct Target {
  std::string name;
  faults::Table table;
  std::vector<TargetColumn> columns;
};

// A choice among `count` that looks independent from one salt to the next. Plain arithmetic is
// the same on every engine.
std::string Dice(const warehouse::Dialect& dialect, const std::string& number,
                 const std::string& salt, std::size_t count) {
  const std::uint64_t mix = Hash64(salt);
  return fmt::format(
      "mod(mod(mod({0} * {1} + {2}, 1000003) * (mod({0}, 999979) + {3}), 999983), {4})",
      dialect.Cast(number, warehouse::Family::kInteger), mix % 900'001 + 1000,
      (mix >> 20) % 1'000'003, (mix >> 40) % 999'979, count);
}

class Searcher {
 public:
  Searcher(Attempts& attempts, int worker, UnitId test, bool second_run)
      : attempts_(attempts),
        replay_(attempts.replay()),
        worker_(worker),
        test_(test),
        second_run_(second_run),
        tolerance_(ToleranceOf(*replay_.pipeline()[test].node)),
        most_attempts_(attempts.AllowedFor(test)) {}

  SearchResult Run() && {
    for (const auto& [unit, bearings] : attempts_.AimOf(test_)) AddTarget(unit, bearings);
    for (const Target& target : targets_) WholeTable(target);
    for (const bool tested : {true, false}) EachColumn(tested, &Searcher::WholeColumn);
    for (int round = 0; round < kMixtures; ++round) Mixture(round);
    for (const bool tested : {true, false}) EachColumn(tested, &Searcher::SomeRows);
    return std::move(result_);
  }

 private:
  bool IsOver() const {
    return result_.fired || result_.unstable || result_.attempts >= most_attempts_;
  }

  void AddTarget(UnitId id, const std::map<std::size_t, Bearing>& bearings) {
    const replay::Unit& unit = replay_.pipeline()[id];
    if (!unit.IsInput() || unit.clean.numbered.empty()) return;
    warehouse::Connection& connection = replay_.connection(worker_);
    Target target{unit.name, faults::TableOf(replay_.pipeline(), id)};
    std::vector<faults::ColumnFacts> peers;
    const auto refusal = warehouse::Refusal([&] {
      for (const auto& [at, bearing] : bearings) {
        target.columns.push_back(
            {faults::Survey(connection, target.table, unit.clean.columns[at]), bearing});
        if (bearing.is_tested && peers.size() < kMostPeers)
          peers.push_back(target.columns.back().facts);
      }
    });
    if (refusal) return;  // A view can have a column that nobody is able to read.
    auto column = target.columns.begin();
    for (const auto& [at, bearing] : bearings) {
      column->values = BadValuesFor(target.table, column->facts, bearing, peers);
      ++column;
    }
    targets_.push_back(std::move(target));
  }

  // False if the attempt could not be made, or broke a model.
  bool Try(Attempt attempt) {
    const bool repeats = attempt.changes.inputs.at(attempt.unit).at(0).action == Action::kAppend;
    if (IsOver() || (repeats && explosive_.contains(attempt.unit))) return true;
    ++result_.attempts;
    attempt.changes.second_run = second_run_;
    if (second_run_) attempt.story += ", after a first run";
    const Experiment experiment = attempts_.Run(worker_, test_, attempt, !result_.ran_out_of_time);
    const replay::Trial& trial = experiment.trial;
    result_.unstable = experiment.unstable.contains(test_);
    result_.ran_out_of_time |= trial.ran_out_of_time;
    if (repeats && trial.timed_out) explosive_.insert(attempt.unit);
    if (trial.fired.contains(test_)) result_.fired = std::move(attempt);
    return (trial.refused.empty() || trial.breaks_constraint) && trial.errors.empty() &&
           !trial.timed_out;
  }

  // Enough copies of each row to pass the test's threshold.
  int CopiesFor(std::int64_t rows) const {
    return static_cast<int>(std::clamp<std::int64_t>(
        4 * (tolerance_ + 1) / std::max<std::int64_t>(rows, 1) + 1, 1, kMostCopies));
  }

  void WholeTable(const Target& target) {
    const auto attempt = [&](const char* story, const Change& change) {
      Try({target.table.unit,
           "",
           fmt::format(fmt::runtime(story), target.name),
           {{{target.table.unit, {change}}}}});
    };
    const std::int64_t rows = target.table.rows;
    attempt("every row of {} is loaded again", {Action::kAppend, "true", {}, CopiesFor(rows)});
    attempt("{} arrives empty", {Action::kDelete});
    attempt("half the rows of {} are lost",
            {Action::kDelete, fmt::format("mod({}, 2) = 0", kRowNumber)});
    attempt("all but one row of {} are lost", {Action::kDelete, fmt::format("{} > 1", kRowNumber)});
    // For a test that bounds a number of rows, however high the bound.
    std::int64_t bound = tolerance_;
    for (const double number : ConstantsIn(replay_.pipeline()[test_].code.tokens).numbers) {
      if (number < 5e6) bound = std::max(bound, static_cast<std::int64_t>(number));
    }
    if (bound <= 1 || rows == 0) return;
    const auto copies =
        static_cast<int>(std::min<std::int64_t>({bound + 1, kMostCopies, 2 * bound / rows + 100}));
    attempt(
        "rows of {} are loaded many times over",
        {Action::kAppend,
         fmt::format("{} <= {}", kRowNumber, std::max<std::int64_t>(50, 2 * bound / copies + 1)),
         {},
         copies});
  }

  void EachColumn(bool tested, void (Searcher::*phase)(const Target&, TargetColumn&)) {
    for (Target& target : targets_) {
      for (TargetColumn& column : target.columns) {
        if (column.bearing.is_tested == tested && !IsOver()) (this->*phase)(target, column);
      }
    }
  }

  bool TryValue(const Target& target, const TargetColumn& column, const BadValue& value,
                const char* story, Change change) {
    const std::string& name = column.facts.column.name;
    change.set = {{name, value.sql}};
    return Try({target.table.unit,
                name,
                fmt::format(fmt::runtime(story), target.name, name) + value.label,
                {{{target.table.unit, {change}}}}});
  }

  // One value in every row of a join's key would turn the join into a cross product.
  std::string RowsFor(const TargetColumn& column, const BadValue& value) const {
    const bool is_constant =
        value.sql != "null" && value.sql != faults::Unknown(column.facts) &&
        (value.sql.starts_with("(select") || !Contains(value.sql, column.facts.Value()));
    return column.bearing.is_joined && is_constant
               ? fmt::format("{} <= {}", kRowNumber, kRowsWithOneKey + 2 * tolerance_)
               : "true";
  }

  void WholeColumn(const Target& target, TargetColumn& column) {
    std::erase_if(column.values, [&](const BadValue& value) {
      if (target.table.rows == 0) {
        return !TryValue(target, column, value, "{} gains rows whose {} is ",
                         {Action::kAppendNulls, "true", {}, CopiesFor(1) + 1});
      }
      const std::string rows = RowsFor(column, value);
      return !TryValue(
          target, column, value,
          rows == "true" ? "every value of {}.{} becomes " : "some values of {}.{} become ",
          {Action::kUpdate, rows});
    });
  }

  void SomeRows(const Target& target, TargetColumn& column) {
    if (target.table.rows == 0) return;
    for (const BadValue& value : column.values) {
      TryValue(target, column, value, "rows of {} are loaded again, and in the copies {} is ",
               {Action::kAppend, RowsFor(column, value), {}, CopiesFor(target.table.rows)});
      if (!column.bearing.any_value_may_matter || column.bearing.is_joined) continue;
      TryValue(target, column, value, "half the values of {}.{} become ",
               {Action::kUpdate, fmt::format("mod({}, 2) = 1", kRowNumber)});
      TryValue(target, column, value, "one value of {}.{} becomes ",
               {Action::kUpdate, fmt::format("{} = 1", kRowNumber)});
    }
  }

  // Each row draws its own value for each column, so one trial holds thousands of combinations.
  Change Mixed(const Target& target, int round) const {
    const std::int64_t rows = target.table.rows;
    Change change{rows == 0        ? Action::kAppendNulls
                  : round % 2 == 0 ? Action::kUpdate
                                   : Action::kAppend};
    std::string number = rows == 0 ? faults::kCopyNumber : kRowNumber;
    if (change.action != Action::kUpdate) {
      change.copies = static_cast<int>(std::clamp<std::int64_t>(
          std::max(kRowsInMixture, 50 * tolerance_) / std::max<std::int64_t>(rows, 1), 1,
          kMostCopies));
      if (rows > 0) number = fmt::format("({} + {} * {})", kRowNumber, faults::kCopyNumber, rows);
    }
    for (const TargetColumn& column : target.columns) {
      // Keys are left alone, or the rows would not get through their joins.
      const Bearing& bearing = column.bearing;
      const bool is_compared = !bearing.constants.numbers.empty() ||
                               !bearing.constants.texts.empty() ||
                               column.facts.holds == warehouse::Family::kBoolean;
      const bool is_key = bearing.is_joined ? !bearing.any_value_may_matter || round >= 2
                                            : !is_compared && !bearing.is_tested;
      if (is_key && rows > 0) continue;
      const warehouse::Column& typed = column.facts.column;
      std::string choice = "case " + Dice(replay_.engine().dialect(), number,
                                          fmt::format("{} {}", round, typed.name),
                                          column.values.size() + (round < 2 ? 1 : 3));
      for (std::size_t at = 0; at < column.values.size(); ++at) {
        choice +=
            fmt::format(" when {} then cast({} as {})", at, column.values[at].sql, typed.type);
      }
      if (!column.values.empty())
        change.set[typed.name] = choice + (rows == 0 ? " end" : " else " + typed.Quoted() + " end");
    }
    return change;
  }

  void Mixture(int round) {
    InputChanges changes;
    std::vector<std::string> columns;
    for (const Target& target : targets_) {
      const Change change = Mixed(target, round);
      if (change.action == Action::kAppend && explosive_.contains(target.table.unit)) continue;
      if (!change.set.empty()) changes.inputs[target.table.unit] = {change};
      for (const auto& [name, value] : change.set) columns.push_back(target.name + "." + name);
    }
    if (changes.inputs.empty()) return;
    Try({changes.inputs.begin()->first, "",
         fmt::format("bad values are combined in {}", ListSome(columns, 5)), changes});
  }

  Attempts& attempts_;
  replay::Replay& replay_;
  int worker_;
  UnitId test_;
  bool second_run_;
  std::int64_t tolerance_;
  std::int64_t most_attempts_;
  std::vector<Target> targets_;
  std::set<UnitId> explosive_;  // Repeating their rows made a query run away.
  SearchResult result_;
};

}  // namespace

SearchResult Search(Attempts& attempts, int worker, UnitId test) {
  const replay::Pipeline& pipeline = attempts.replay().pipeline();
  SearchResult first = Searcher(attempts, worker, test, false).Run();
  const auto runs_again = [&](UnitId id) { return pipeline[id].code.later_run.has_value(); };
  if (first.fired || first.unstable || std::ranges::none_of(pipeline.Upstream({test}), runs_again))
    return first;
  SearchResult second = Searcher(attempts, worker, test, true).Run();
  second.attempts += first.attempts;
  second.ran_out_of_time |= first.ran_out_of_time;
  return second;
}

}  // namespace firedamp::hunt
