#include "faults/catalogue.hpp"

#include "core/text.hpp"
#include "faults/values.hpp"

namespace firedamp::faults {
namespace {

constexpr double kNoSuchKey = 999'999'999;

class Plan {
 public:
  Plan(const Table& table, const std::string& name, const RowChooser& choose)
      : table_(table), name_(name), choose_(choose) {}

  void OnRows(const char* fault, const std::string& story, Change change) {
    all_.push_back(
        {fault, std::nullopt, fmt::format(fmt::runtime(story), name_), std::move(change)});
  }

  void OnColumn(const char* fault, const ColumnFacts& facts, const std::string& story,
                const std::string& where, const std::string& value) {
    all_.push_back({fault,
                    facts.column.name,
                    fmt::format(fmt::runtime(story), name_ + "." + facts.column.name),
                    {Change::Action::kUpdate, where, {{facts.column.name, value}}}});
  }

  std::string Few(const std::string& condition = "true") const {
    return RowsNumbered(choose_(condition));
  }

  std::string One() const {
    std::vector<std::int64_t> rows = choose_("true");
    rows.resize(std::min<std::size_t>(rows.size(), 1));
    return RowsNumbered(rows);
  }

  static std::string Present(const ColumnFacts& facts) {
    return facts.column.Quoted() + " is not null";
  }

  void LostAndDoubledRows() {
    OnRows("duplicate_key", "one row of {} is loaded twice", {Change::Action::kAppend, One()});
    OnRows("drop_rows", "a few rows of {} are lost", {Change::Action::kDelete, Few()});
    OnRows("empty_table", "{} arrives empty", {Change::Action::kDelete});
  }

  void Blank(const ColumnFacts& facts) {
    OnColumn("blank_required", facts, "a few values of {} arrive as NULL", Few(Present(facts)),
             "null");
  }

  void BreakReference(const ColumnFacts& facts, const std::string& where) {
    OnColumn("break_reference", facts,
             "a few values of {} become a huge number that matches nothing", where,
             AsNearAs(facts.column, kNoSuchKey));
  }

  void Negate(const ColumnFacts& facts, const std::string& where) {
    if (IsUnsigned(facts.column)) return;
    OnColumn("negative_amount", facts, "a few values of {} turn negative", where,
             fmt::format("-abs({})", facts.Value()));
  }

  void UnexpectedCategory(const ColumnFacts& facts, const std::string& where) {
    OnColumn("unexpected_category", facts,
             "a few values of {} become text that nobody has seen before", where,
             "'firedamp_unexpected'");
  }

  void FutureDate(const ColumnFacts& facts, const std::string& where) {
    OnColumn("future_date", facts, "a few values of {} land 100 years on", where,
             Shifted(facts, 100, "year"));
  }

  void OnKey(const ColumnFacts& facts, const std::string& few) {
    if (IsNumber(facts.column.family)) {
      BreakReference(facts, few);
    } else {
      OnColumn("orphan_key", facts, "a few values of {} become well-formed keys that match nothing",
               few, Unknown(facts));
    }
  }

  void OnMeasure(const ColumnFacts& facts) {
    const std::string few = Few(facts.Value() + " <> 0");
    const double largest = std::max(std::abs(facts.least), std::abs(facts.most));
    if (largest == 0) return;
    if (facts.least >= 0) Negate(facts, few);
    OnColumn("zero_amount", facts, "a few values of {} become zero", few, "0");
    OnColumn("outlier", facts, "a few values of {} are a thousand times the largest so far", few,
             AsNearAs(facts.column, std::ceil(largest) * 1000));
    OnColumn("times_100", facts, "{} changes its unit, so that every value is 100 times larger",
             Present(facts), Scaled(facts, 100));
    OnColumn("divided_by_100", facts,
             "{} changes its unit, so that every value is 100 times smaller", Present(facts),
             Scaled(facts, 0.01));
    if (facts.has_fraction)
      OnColumn("lost_precision", facts, "{} loses its decimals", Present(facts),
               fmt::format("floor({})", facts.Value()));
  }

  void OnTime(const ColumnFacts& facts, const std::string& few) {
    FutureDate(facts, few);
    OnColumn("past_date", facts, "a few values of {} become 1970-01-01, a zero read as a date", few,
             OnDate(facts, "1970-01-01"));
    OnColumn("stale_data", facts, "all of {} is a year old, as if an old file had been loaded",
             Present(facts), Shifted(facts, -1, "year"));
    if (!facts.has_fraction) return;
    OnColumn("shifted_hours", facts, "all of {} is 5 hours late, as if in another time zone",
             Present(facts), Shifted(facts, 5, "hour"));
    OnColumn("lost_precision", facts, "{} loses its time of day", Present(facts),
             facts.dialect().Truncated(facts.Value(), "day"));
  }

  void OnText(const ColumnFacts& facts, const std::string& few) {
    OnColumn("empty_string", facts, "a few values of {} arrive as empty text", few, "''");
    if (!facts.IsKey() && !facts.IsCategory())
      return;  // Nobody could say what free text should be.
    if (!facts.IsKey()) UnexpectedCategory(facts, few);
    if (facts.has_letters)
      OnColumn("changed_case", facts, "a few values of {} change their letter case", few,
               OtherCase(facts));
    OnColumn("padded", facts, "a few values of {} gain a trailing space", few,
             facts.Value() + " || ' '");
  }

  void OnValues(const ColumnFacts& facts) {
    if (facts.present == 0) return;
    const std::string few = Few(Present(facts));
    if (facts.present * 2 >= facts.rows) Blank(facts);
    if (facts.present < facts.rows)
      OnColumn("blank_column", facts, "{} stops arriving: every value is NULL", "true", "null");
    if (facts.IsKey()) OnKey(facts, few);
    if (facts.IsMeasure()) OnMeasure(facts);
    if (HasDate(facts.holds)) OnTime(facts, few);
    if (facts.holds == warehouse::Family::kText) OnText(facts, few);
    if (facts.holds == warehouse::Family::kBoolean)
      OnColumn("flipped_boolean", facts, "a few values of {} flip", few, Different(facts));
    if (facts.IsCategory() && IsNumber(facts.holds)) {
      OnColumn("new_code", facts, "a few values of {} become a plausible new code", few,
               NextCode(facts));
    }
    if (facts.IsUnique() && (facts.IsKey() || facts.holds == warehouse::Family::kText)) {
      const std::string one = facts.present == facts.rows ? One() : few;
      OnColumn("copied_value", facts, "a value of {} is copied from another row", one,
               FromAnotherRow(table_, facts, one));
    }
  }

  void ConflictingDuplicate(const std::vector<ColumnFacts>& all) {
    if (std::ranges::none_of(
            all, [](const ColumnFacts& facts) { return facts.IsKey() && facts.IsUnique(); }))
      return;
    const ColumnFacts* other = nullptr;
    for (const ColumnFacts& facts : all) {
      const bool usable =
          !facts.IsKey() && facts.present == facts.rows && !Different(facts).empty();
      if (usable && (other == nullptr || (other->IsCategory() && !facts.IsCategory())))
        other = &facts;
    }
    if (other == nullptr) return;
    OnRows("conflicting_duplicate", "one key of {} arrives twice, with different contents",
           {Change::Action::kAppend, One(), {{other->column.name, Different(*other)}}});
  }

  std::vector<Corruption> Take() { return std::move(all_); }

 private:
  const Table& table_;
  const std::string& name_;
  const RowChooser& choose_;
  std::vector<Corruption> all_;
};

}  // namespace

std::vector<Corruption> PlanClassic(const Table& table, const std::string& name,
                                    const RowChooser& first_rows) {
  Plan plan(table, name, first_rows);
  plan.LostAndDoubledRows();
  for (const warehouse::Column& column : table.columns) {
    const ColumnFacts facts{.column = column, .holds = column.family};
    plan.Blank(facts);
    if (IsNumber(column.family)) {
      plan.BreakReference(facts, plan.Few());
      plan.Negate(facts, plan.Few());
    }
    if (facts.IsText()) plan.UnexpectedCategory(facts, plan.Few());
    if (HasDate(column.family)) plan.FutureDate(facts, plan.Few());
  }
  return plan.Take();
}

std::vector<Corruption> PlanFull(const Table& table, const std::string& name,
                                 const std::vector<ColumnFacts>& facts, const RowChooser& choose) {
  Plan plan(table, name, choose);
  if (table.rows > 0) {
    plan.LostAndDoubledRows();
    plan.ConflictingDuplicate(facts);
    plan.OnRows("double_load", "all of {} is loaded twice", {Change::Action::kAppend});
  }
  plan.OnRows("null_row", "{} gains a row of NULLs", {Change::Action::kAppendNulls});
  for (const ColumnFacts& column : facts) plan.OnValues(column);
  return plan.Take();
}

int HarmOf(const std::string& corruption) {
  static const std::set<std::string> kWholesale = {"empty_table",    "double_load",  "times_100",
                                                   "divided_by_100", "blank_column", "stale_data"};
  static const std::set<std::string> kCosmetic = {
      "padded", "changed_case", "empty_string", "lost_precision", "zero_amount", "flipped_boolean"};
  return kWholesale.contains(corruption) ? 3 : kCosmetic.contains(corruption) ? 1 : 2;
}

}  // namespace firedamp::faults
