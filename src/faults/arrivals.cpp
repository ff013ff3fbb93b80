#include "faults/arrivals.hpp"

#include "core/text.hpp"
#include "faults/usual_test.hpp"
#include "faults/values.hpp"

namespace firedamp::faults {
namespace {

using FactsList = std::vector<const ColumnFacts*>;
using NewValues = std::map<std::string, std::string>;

std::string NamesOfColumns(const FactsList& columns) {
  std::vector<std::string> names;
  for (const ColumnFacts* facts : columns) names.push_back(facts->column.name);
  return Join(names, " and ");
}

class Arrivals {
 public:
  Arrivals(const Table& table, const std::string& name, const std::vector<ColumnFacts>& facts,
           const Feed& feed, const RowChooser& choose)
      : table_(table), name_(name), facts_(facts), feed_(feed), choose_(choose) {
    const auto is_watermark = [&](const ColumnFacts& each) {
      return feed.watermarks.contains(each.column.name);
    };
    dates_ = Where([](const ColumnFacts& each) { return HasDate(each.holds); });
    watermarks_ =
        Where([&](const auto& each) { return is_watermark(each) && HasDate(each.holds); });
    if (watermarks_.empty())
      watermarks_ =
          Where([&](const auto& each) { return is_watermark(each) && IsNumber(each.holds); });
    stamps_ = Where([&](const ColumnFacts& each) {
      return (HasDate(each.holds) || Has(watermarks_, &each)) &&
             (feed.stamps.contains(each.column.name) || IsNamedAsStamp(each.column.name));
    });
  }

  std::vector<Corruption> Plan() && {
    if (feed_.owns_plain_run)
      Add("second_run", "dbt runs again, with nothing new in {}",
          {Change::Action::kDelete, "false"}, Arrival::kNothing);
    if (table_.rows == 0) return std::move(all_);
    if (feed_.brings_rows) {
      NewRow();
      RepeatedBatch();
    }
    if (!watermarks_.empty()) LateRow();
    UpdatedRow();
    return std::move(all_);
  }

 private:
  FactsList Where(const std::function<bool(const ColumnFacts&)>& is_wanted) const {
    FactsList found;
    for (const ColumnFacts& each : facts_) {
      if (each.present > 0 && is_wanted(each)) found.push_back(&each);
    }
    return found;
  }

  // `story` has a place for the table's name. `remark` may quote the names of columns.
  void Add(const char* fault, const char* story, Change change, Arrival arrival,
           const std::string& remark = "") {
    all_.push_back({.name = fault,
                    .story = fmt::format(fmt::runtime(story), name_) + remark,
                    .change = std::move(change),
                    .arrival = arrival});
  }

  // The rows of the last day, or those with the highest number.
  std::string LatestBatch() const {
    if (watermarks_.empty() && stamps_.empty()) return "true";
    const ColumnFacts& by = *(watermarks_.empty() ? stamps_ : watermarks_).front();
    const std::string highest = Highest(table_, by);
    return by.Value() +
           " >= " + (HasDate(by.holds) ? by.dialect().Truncated(highest, "day") : highest);
  }

  std::string OneRow(const std::string& condition) const {
    std::vector<std::int64_t> rows = choose_(condition);
    if (rows.empty()) rows = choose_("true");
    rows.resize(std::min<std::size_t>(rows.size(), 1));
    return RowsNumbered(rows);
  }

  // A reference to another table keeps its value, or the row would be an orphan.
  NewValues NewKey() const {
    const auto is_in_key = [](const ColumnFacts& each) {
      return each.use.is_unique_key && (each.IsKey() || each.holds == warehouse::Family::kText);
    };
    FactsList key = Where(
        [&](const ColumnFacts& each) { return is_in_key(each) && each.distinct == each.present; });
    if (key.empty()) {
      key = Where([](const ColumnFacts& each) { return each.IsKey() && each.IsUnique(); });
      if (key.empty()) key = Where(is_in_key);
      std::ranges::stable_partition(key, [](const auto* each) { return !each->use.is_joined; });
      key.resize(std::min<std::size_t>(key.size(), 1));
    }
    NewValues values;
    for (const ColumnFacts* each : key) values[each->column.name] = Unknown(*each);
    return values;
  }

  NewValues Restamped(NewValues values) const {
    for (const ColumnFacts* stamp : stamps_)
      values[stamp->column.name] = AboveHighest(table_, *stamp);
    return values;
  }

  NewValues WithDatesMoved(NewValues values, int days) const {
    for (const ColumnFacts* date : dates_) values[date->column.name] = Shifted(*date, days, "day");
    return values;
  }

  void NewRow() {
    const bool is_next_day = std::ranges::any_of(watermarks_, [](const ColumnFacts* each) {
      return HasDate(each->holds) && !each->has_fraction;
    });
    NewValues values = Restamped(is_next_day ? WithDatesMoved(NewKey(), 1) : NewKey());
    for (const ColumnFacts* each : watermarks_)
      values[each->column.name] = AboveHighest(table_, *each);
    Add("new_row", "between two runs, a new row of {} arrives on time",
        {Change::Action::kAppend, OneRow(LatestBatch()), values}, Arrival::kSoundRows);
  }

  void RepeatedBatch() {
    const std::string batch = LatestBatch();
    Add("repeated_batch", "between two runs, the latest batch of {} is delivered again",
        {Change::Action::kAppend, batch == "true" ? RowsNumbered(choose_(batch)) : batch,
         Restamped({})},
        Arrival::kDamage, stamps_.empty() ? "" : ", with a new " + NamesOfColumns(stamps_));
  }

  void LateRow() {
    NewValues values = Restamped(WithDatesMoved(NewKey(), -1));
    for (const ColumnFacts* each : watermarks_) {
      values[each->column.name] =
          HasDate(each->holds)
              ? Shifted(*each, -1, "day")
              : AsNearAs(each->column, (each->IsUnique() ? each->least : each->most) - 1);
    }
    Add("late_row", "between two runs, a late row of {} arrives",
        {Change::Action::kAppend, OneRow(LatestBatch()), values}, Arrival::kSoundRows,
        fmt::format(", {}behind the highest {}", HasDate(watermarks_[0]->holds) ? "a day " : "",
                    NamesOfColumns(watermarks_)));
  }

  // One for each model, so that every one of them has something to take in.
  FactsList ColumnsToUpdate() const {
    FactsList chosen;
    for (const std::set<std::string>& stored : feed_.stored) {
      const auto is_stored = [&](const ColumnFacts* each) {
        return stored.contains(each->column.name);
      };
      if (std::ranges::any_of(chosen, is_stored)) continue;
      const FactsList usable = Where([&](const ColumnFacts& each) {
        return is_stored(&each) && !each.use.is_unique_key && !(each.IsKey() && each.IsUnique()) &&
               !Has(watermarks_, &each) && !Has(stamps_, &each) &&
               !AnotherValue(table_, each).empty();
      });
      if (usable.empty()) continue;
      chosen.push_back(std::ranges::min(usable, {}, [](const ColumnFacts* each) {
        return std::tuple(each->IsKey(), HasDate(each->holds), !each->IsMeasure());
      }));
    }
    return chosen;
  }

  void UpdatedRow() {
    const FactsList updated = ColumnsToUpdate();
    if (updated.empty()) return;
    const std::string batch = LatestBatch();
    const std::string row = OneRow(batch == "true" ? batch : "not (" + batch + ")");
    NewValues values;
    for (const ColumnFacts* each : updated) values[each->column.name] = AnotherValue(table_, *each);
    const char* story = "between two runs, an old row of {} gets another ";
    Add("updated_row", story, {Change::Action::kUpdate, row, Restamped(values)},
        Arrival::kSoundRows,
        NamesOfColumns(updated) +
            (stamps_.empty() ? "" : ", and a new " + NamesOfColumns(stamps_)));

    const FactsList times = Where([&](const ColumnFacts& each) {
      return HasDate(each.holds) && feed_.stamps.contains(each.column.name);
    });
    if (!feed_.dates_a_snapshot || times.empty()) return;
    for (const ColumnFacts* time : times) values[time->column.name] = Shifted(*time, -1, "day");
    Add("backdated_update", story, {Change::Action::kUpdate, row, values}, Arrival::kSoundRows,
        NamesOfColumns(updated) + ", and an earlier " + NamesOfColumns(times));
  }

  const Table& table_;
  const std::string& name_;
  const std::vector<ColumnFacts>& facts_;
  const Feed& feed_;
  const RowChooser& choose_;
  FactsList dates_;
  FactsList watermarks_;
  FactsList stamps_;  // These move whenever a row is written.
  std::vector<Corruption> all_;
};

}  // namespace

std::vector<Corruption> PlanArrivals(const Table& table, const std::string& name,
                                     const std::vector<ColumnFacts>& facts, const Feed& feed,
                                     const RowChooser& choose) {
  return Arrivals(table, name, facts, feed, choose).Plan();
}

}  // namespace firedamp::faults
