#include "replay/paired_tables.hpp"

#include "core/text.hpp"

namespace firedamp::replay {
namespace {

constexpr double kToleranceOfDoubles = 1e-9;
constexpr double kToleranceOfSingles = 1e-5;
constexpr int kExamplesOfEachKind = 2;
constexpr std::size_t kColumnsInAnExample = 4;

bool IsSinglePrecision(const warehouse::Column& column) {
  return Lower(column.type) == "float" || Lower(column.type) == "real";
}

std::string CountWhere(const std::string& condition) {
  return fmt::format("count(case when {} then 1 end)", condition);
}

std::int64_t WholeNumber(const std::optional<std::string>& text) {
  return std::stoll(text.value_or("0"));
}

// A value `v` from each row of both, with `side` 1 or -1. Not every engine has EXCEPT ALL.
std::string BothSides(const std::string& value, const std::string& first,
                      const std::string& second) {
  return fmt::format(
      "(select {0} as v, 1 as side from {1} x union all select {0}, -1 from {2} y) both_sides",
      value, first, second);
}

}  // namespace

struct PairedTables::Sums {
  std::int64_t rows = 0;
  std::string of_rows;
  std::vector<std::string> of_columns;
  std::vector<double> totals;
};

PairedTables::PairedTables(const warehouse::Dialect& dialect, warehouse::Connection& connection,
                           const DescribedTable& before, const DescribedTable& after,
                           const std::set<std::string>& ignored)
    : dialect_(dialect), connection_(connection) {
  using warehouse::Family;
  std::array<std::string, 2> items = {"1 as present", "1 as present"};
  for (const warehouse::Column& now : after.columns) {
    const auto was = std::ranges::find(before.columns, Lower(now.name),
                                       [](const auto& column) { return Lower(column.name); });
    if (was == before.columns.end() || ignored.contains(now.name)) continue;
    const bool is_retyped = was->type != now.type;
    const bool are_numbers = IsNumber(was->family) && IsNumber(now.family);
    const bool are_whole = was->family == Family::kInteger && now.family == Family::kInteger;
    const bool as_float =
        now.family == Family::kFloat ? are_numbers : is_retyped && are_numbers && !are_whole;
    const Family family = as_float ? Family::kFloat : are_whole ? Family::kInteger : Family::kText;
    const std::string type = !as_float && !is_retyped ? now.type
                             : are_whole              ? dialect.WholeType(38)
                                                      : dialect.TypeOf(family);
    Paired& paired = columns_.emplace_back(
        now.name, dialect.BareColumn(fmt::format("c{}", columns_.size()), type));
    if (as_float) {
      paired.tolerance = IsSinglePrecision(*was) || IsSinglePrecision(now) ? kToleranceOfSingles
                                                                           : kToleranceOfDoubles;
    }
    for (const int side : {0, 1}) {
      const warehouse::Column& own = side == 0 ? *was : now;
      const std::string value =
          own.type == type ? own.Quoted() : fmt::format("cast({} as {})", own.Quoted(), type);
      items[side] += fmt::format(", {} as {}", value, paired.column.Quoted());
    }
  }
  sides_ = {fmt::format("(select {} from {})", items[0], before.relation),
            fmt::format("(select {} from {})", items[1], after.relation)};
}

PairedTables::Chosen PairedTables::Where(
    const std::function<bool(const Paired&)>& is_wanted) const {
  Chosen chosen;
  for (const Paired& paired : columns_) {
    if (is_wanted(paired)) chosen.push_back(&paired);
  }
  return chosen;
}

std::string PairedTables::HashOf(const Chosen& columns) const {
  warehouse::Columns hashed;
  for (const Paired* paired : columns) hashed.push_back(paired->column);
  return hashed.empty() ? dialect_.Hash({"present"}) : dialect_.HashOfRow(hashed);
}

// Between the rows `b` and `a`. Other columns than floats come as hashes, which every type has.
std::string PairedTables::Differ(const Paired& paired) const {
  const std::string& name = paired.column.name;
  if (paired.tolerance == 0) return fmt::format("b.h{0} <> a.h{0}", name);
  return fmt::format(
      "not coalesce(b.{0} is not distinct from a.{0} or "
      "abs(b.{0} - a.{0}) < {1} * greatest(abs(b.{0}), abs(a.{0}), 1), false)",
      paired.column.Quoted(), paired.tolerance);
}

// In one statement, since on a small table planning it costs more than running it.
std::array<PairedTables::Sums, 2> PairedTables::SumsOfBoth() const {
  const auto as_text = [&](const std::string& sql) {
    return dialect_.Cast(sql, warehouse::Family::kText);
  };
  const Chosen all = Where([](const Paired&) { return true; });
  std::vector<std::string> items = {"count(*)", as_text(dialect_.SumOfHashes(HashOf(all)))};
  for (const Paired& paired : columns_) {
    items.push_back(as_text(dialect_.SumOfHashes(HashOf({&paired}))));
    const std::string number = dialect_.Cast(paired.column.Quoted(), warehouse::Family::kFloat);
    items.push_back(
        IsNumber(paired.column.family)
            ? as_text(fmt::format("sum(case when abs({0}) < 1e200 then {0} end)", number))
            : "0");
  }
  const Sums of_nothing{0, "", std::vector<std::string>(all.size()),
                        std::vector<double>(all.size())};
  std::array<Sums, 2> both = {of_nothing, of_nothing};
  for (const warehouse::Row& row :
       connection_.Query(fmt::format("select {}, side from (select 0 as side, b.* from {} b union "
                                     "all select 1, a.* from {} a) "
                                     "both_sides group by side",
                                     Join(items, ", "), sides_[0], sides_[1]))) {
    Sums& sums = both.at(WholeNumber(row.back())) = {WholeNumber(row[0]), row[1].value_or("")};
    for (std::size_t at = 2; at + 1 < row.size(); at += 2) {
      sums.of_columns.push_back(row[at].value_or(""));
      sums.totals.push_back(ParseJson(row[at + 1].value_or("0"), "a sum").get<double>());
    }
  }
  return both;
}

// Rows are paired in the order of their `steady` columns, and then of the floats.
PairedTables::Chosen PairedTables::FloatsThatDiffer(const Chosen& floats,
                                                    const Chosen& steady) const {
  std::vector<std::string> names;
  std::vector<std::string> counts;
  for (const Paired* paired : floats) {
    names.push_back(paired->column.Quoted());
    counts.push_back(CountWhere(Differ(*paired)));
  }
  const auto ordered = [&](const std::string& side) {
    return fmt::format(
        "(select {0}, {1} as h, row_number() over (order by {1}, {0}) as n from {2} s)",
        Join(names, ", "), HashOf(steady), side);
  };
  const warehouse::Row row =
      connection_
          .Query(fmt::format("select {}, {} from {} b join {} a on a.n = b.n", Join(counts, ", "),
                             CountWhere("a.h <> b.h"), ordered(sides_[0]), ordered(sides_[1])))
          .at(0);
  Chosen differing;
  for (std::size_t at = 0; at < floats.size(); ++at) {
    if (WholeNumber(row[at]) > 0 || WholeNumber(row.back()) > 0) differing.push_back(floats[at]);
  }
  return differing;
}

TableDifference PairedTables::Compare() const {
  const std::array<Sums, 2> both = SumsOfBoth();
  const Sums& before = both[0];
  const Sums& after = both[1];
  TableDifference difference{before.rows != after.rows || before.of_rows != after.of_rows,
                             before.rows, after.rows};
  if (!difference.differs) return difference;
  for (std::size_t at = 0; at < columns_.size(); ++at) {
    if (IsNumber(columns_[at].column.family))
      difference.totals[columns_[at].name] = {before.totals[at], after.totals[at]};
  }
  if (before.rows != after.rows) return difference;
  const auto has_moved = [&](const Paired& paired) {
    const std::size_t at = &paired - columns_.data();
    return before.of_columns[at] != after.of_columns[at];
  };
  const Chosen moved_floats =
      Where([&](const Paired& each) { return has_moved(each) && each.tolerance > 0; });
  const Chosen differing =
      moved_floats.empty()
          ? Chosen()
          : FloatsThatDiffer(moved_floats,
                             Where([&](const Paired& each) { return !has_moved(each); }));
  for (const Paired& paired : columns_) {
    if (paired.tolerance > 0 ? Has(differing, &paired) : has_moved(paired))
      difference.columns.push_back(paired.name);
  }
  difference.differs = !difference.columns.empty() || moved_floats.empty();
  return difference;
}

std::int64_t PairedTables::UnmatchedRows(const TableDifference& difference) const {
  const std::string hash = HashOf(Where([&](const Paired& each) {
    return each.tolerance == 0 || Has(difference.columns, each.name);
  }));
  const int larger = difference.rows_after > difference.rows_before ? 1 : 0;
  return connection_.QueryCount(fmt::format(
      "select {} from (select sum(side) as surplus from {} group by v) tallies where surplus > 0",
      dialect_.Cast("sum(surplus)", warehouse::Family::kInteger),
      BothSides(hash, sides_[larger], sides_[1 - larger])));
}

std::vector<std::string> PairedTables::ReplacedColumns() const {
  std::vector<std::string> replaced;
  for (const Paired& paired : columns_) {
    // Rounded, since a sum of floats may differ in its last digits.
    const std::string value = paired.tolerance == 0
                                  ? HashOf({&paired})
                                  : fmt::format("round(ln(abs({}) + 1) * {})",
                                                paired.column.Quoted(), 1e-3 / paired.tolerance);
    const std::int64_t sides_with_own_values = connection_.QueryCount(fmt::format(
        "select count(distinct only_side) from (select min(side) as only_side from {} group by v "
        "having min(side) = max(side)) own",
        BothSides(value, sides_[0], sides_[1])));
    if (sides_with_own_values == 2) replaced.push_back(paired.name);
  }
  return replaced;
}

std::optional<KeyedDifference> PairedTables::ByKey(const std::vector<std::string>& key,
                                                   const std::set<std::string>& masked) const {
  const Chosen keys = Where([&](const Paired& each) { return Has(key, each.name); });
  if (keys.empty() || keys.size() != key.size()) return std::nullopt;
  for (const std::string& side : sides_) {
    if (connection_.QueryCount(
            fmt::format("select count(*) - count(distinct {}) from {} s", HashOf(keys), side)) > 0)
      return std::nullopt;
  }
  std::string items = "*, " + HashOf(keys) + " as row_key";
  std::vector<std::string> differences = {"false"};
  for (const Paired& paired : columns_) {
    items += fmt::format(", {} as h{}, {} as t{}", HashOf({&paired}), paired.column.name,
                         dialect_.Text(paired.column), paired.column.name);
    differences.push_back(Differ(paired));
  }
  const std::string joined = fmt::format(
      "(select {0} from {1} x) b full join (select {0} from {2} y) a on a.row_key = "
      "b.row_key",
      items, sides_[0], sides_[1]);
  std::vector<std::string> counts = {CountWhere("b.present is null"),
                                     CountWhere("a.present is null")};
  differences[0] = Join(differences, " or ");
  for (const std::string& condition : differences)
    counts.push_back(CountWhere(fmt::format("a.present = b.present and ({})", condition)));
  const warehouse::Row row =
      connection_.Query(fmt::format("select {} from {}", Join(counts, ", "), joined)).at(0);
  KeyedDifference difference{WholeNumber(row[0]), WholeNumber(row[1]), WholeNumber(row[2])};
  const Chosen changed = Where(
      [&](const Paired& each) { return WholeNumber(row[3 + (&each - columns_.data())]) > 0; });
  for (const Paired* paired : changed) difference.columns.push_back(paired->name);
  difference.examples = Examples(joined, keys, changed, masked);
  return difference;
}

std::vector<KeyedDifference::Example> PairedTables::Examples(
    const std::string& joined, const Chosen& key, const Chosen& changed,
    const std::set<std::string>& masked) const {
  const auto shown = [&](const Paired& paired, const char* side) {
    return masked.contains(paired.name) ? dialect_.Literal(kMaskedValue)
                                        : fmt::format("{}.t{}", side, paired.column.name);
  };
  std::vector<std::string> items;
  std::vector<std::string> differences = {"false"};
  for (const Paired* paired : key)
    items.push_back(fmt::format("coalesce({}, {})", shown(*paired, "a"), shown(*paired, "b")));
  for (const Paired* paired : changed) {
    differences.push_back(Differ(*paired));
    items.insert(items.end(), {differences.back(), shown(*paired, "b"), shown(*paired, "a")});
  }
  std::vector<KeyedDifference::Example> examples;
  for (const auto& [how, condition] :
       {std::pair<std::string, std::string>{
            "changed", "a.present = b.present and (" + Join(differences, " or ") + ")"},
        {"added", "b.present is null"},
        {"removed", "a.present is null"}}) {
    for (const warehouse::Row& row : connection_.Query(fmt::format(
             "select {} from {} where {} order by coalesce(a.row_key, b.row_key) limit {}",
             Join(items, ", "), joined, condition, kExamplesOfEachKind))) {
      KeyedDifference::Example& example = examples.emplace_back(how);
      auto value = row.begin();
      for (const Paired* paired : key) example.key.emplace_back(paired->name, *value++);
      for (const Paired* paired : changed) {
        if (how == "changed" && value[0] == "true" && example.values.size() < kColumnsInAnExample)
          example.values.push_back({paired->name, {value[1], value[2]}});
        value += 3;
      }
    }
  }
  return examples;
}

}  // namespace firedamp::replay
