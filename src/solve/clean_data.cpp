#include "solve/clean_data.hpp"

#include <fmt/core.h>

#include <numeric>
#include <span>

#include "core/text.hpp"
#include "solve/values.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::solve {
namespace {

constexpr int kInputRowsSampled = 6;
constexpr int kStoredRowsSampled = 2;
constexpr int kGeneratedRowsSampled = 25;
constexpr std::size_t kMostWatermarks = 3;
constexpr std::size_t kLongestSql = 40'000;
constexpr int kMostQueriesForErrors = 60;
constexpr int kMostValuesListed = 31;
// The choices are sent as one text, which an engine parses far faster than a list of rows.
constexpr const char* kNullMark = "\x1d";
constexpr const char* kBetweenChoices = "\x1e";
constexpr const char* kBetweenCells = "\x1f";

struct CannotBeSpelled {};

}  // namespace

Term LiteralOf(const Cell& cell, const Type& type) {
  if (!cell) return Null(type);
  if (type.Is(Kind::kText) || type.Is(Kind::kOther) || type.Is(Kind::kNull))
    return Retype(Text(*cell), type);

  if (type.IsMoment()) return ParseValue(cell->substr(0, cell->find('.')), type).value_or(Term());
  const auto value = ParseValue(*cell, type.Is(Kind::kBoolean) ? type : kDecimal);
  return value ? Retype(*value, type) : Term();
}

std::optional<warehouse::Rows> CleanData::Ask(const std::string& sql) {
  std::optional<warehouse::Rows> rows;
  warehouse::Refusal([&] { rows = connection_.Query(sql); });
  return rows;
}

std::string CleanData::NameOf(const Type& type) const {
  using warehouse::Family;
  if (type.Is(Kind::kText) || (type.Is(Kind::kOther) && type.name.empty()))
    return dialect_.TypeOf(Family::kText);
  if (!type.name.empty()) return type.name;
  static const std::map<Kind, Family> kFamilies = {
      {Kind::kBoolean, Family::kBoolean},    {Kind::kInteger, Family::kInteger},
      {Kind::kDecimal, Family::kDecimal},    {Kind::kFloat, Family::kFloat},
      {Kind::kDate, Family::kDate},          {Kind::kTimestamp, Family::kTimestamp},
      {Kind::kInstant, Family::kTimestampTz}};
  if (!kFamilies.contains(type.kind)) throw CannotBeSpelled();
  return dialect_.TypeOf(kFamilies.at(type.kind));
}

std::string CleanData::AsCell(const std::string& sql, const Type& type) const {
  const bool is_nested = type.name.ends_with(']') || type.name.starts_with("struct");
  std::string value = sql;
  if (type.Is(Kind::kInstant)) value = dialect_.Cast(sql, warehouse::Family::kTimestamp);
  if (type.Is(Kind::kDuration)) value = "extract(epoch from " + sql + ")";
  if (type.Is(Kind::kBoolean)) value = "cast(" + sql + " as boolean)";
  if (is_nested && !rules().is_postgres) value = "to_json(" + sql + ")";
  return dialect_.Cast(value, warehouse::Family::kText);
}

std::string CleanData::SqlOfLiteral(const Term& literal) const {
  const Type& type = literal->type;
  if (type.Is(Kind::kText)) return dialect_.Literal(literal->text);
  if (type.Is(Kind::kBoolean)) return literal->text == "1" ? "true" : "false";
  if (type.Is(Kind::kDuration) && type.scale == 0)
    return fmt::format("(interval '1' day * {})", std::stoll(literal->text) / kSecondsPerDay);
  if (type.Is(Kind::kDuration)) return "(interval '1' second * " + literal->text + ")";
  if (type.IsExactNumber() || type.Is(Kind::kOther)) return "(" + literal->text + ")";
  const std::string text = Spell(NumberIn(literal).value_or(0), type);
  return fmt::format("cast({} as {})", dialect_.Literal(text), NameOf(type));
}

std::string CleanData::SqlOf(const Term& term, const Terms& arguments) const {
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    if (arguments[at]->hash == term->hash) return fmt::format("firedamp_{}", at);
  }
  if (term->op == Op::kLiteral) return SqlOfLiteral(term);
  static const std::map<Op, std::vector<std::string>> kForms = {
      {Op::kNull, {"null"}},
      {Op::kNot, {"(not ", ")"}},
      {Op::kIsNull, {"(", " is null)"}},
      {Op::kIsTrue, {"coalesce(", ", false)"}},
      {Op::kEqual, {"(", " = ", ")"}},
      {Op::kLess, {"(", " < ", ")"}},
      {Op::kIf, {"case when ", " then ", " else ", " end"}},
      {Op::kAdd, {"(", " + ", ")"}},
      {Op::kMultiply, {"(", " * ", ")"}},
      {Op::kDivide, {"(1.0 * ", " / ", ")"}},
      {Op::kRetype, {"", ""}}};
  std::vector<std::string> form = kForms.contains(term->op) ? kForms.at(term->op) : term->form;
  if (term->op == Op::kAnd || term->op == Op::kOr) {
    form.assign(term->args.size() + 1, term->op == Op::kAnd ? " and " : " or ");
    std::tie(form.front(), form.back()) = std::pair("(", ")");
  }
  const bool is_cast = term->op == Op::kRetype && term->type.kind != term[0]->type.kind &&
                       (!term->type.name.empty() || term[0]->type.Is(Kind::kBoolean));
  if (is_cast)
    form = {"cast(", " as " + (term->type.name.empty() ? "integer" : term->type.name) + ")"};
  if (form.size() != term->args.size() + 1) throw CannotBeSpelled();
  std::string sql = form[0];
  for (std::size_t at = 0; at < term->args.size(); ++at)
    sql += SqlOf(term[at], arguments) + form[at + 1];
  if (sql.size() > kLongestSql) throw CannotBeSpelled();
  return sql;
}

const std::vector<Cells>& CleanData::SampleOf(std::size_t table) {
  const auto [entry, is_new] = samples_.try_emplace(table);
  const Table& own = catalog_[table];
  if (!is_new || own.clean_rows.empty() || own.columns.empty()) return entry->second;
  std::vector<std::string> values;
  std::vector<std::string> positions;
  std::vector<std::string> watermarks;
  const std::string later = own.history ? Lower(own.history->sql) : "";
  for (const Table::Column& column : own.columns) {
    const Type type = TypeNamed(column.type, rules());
    const std::string name = dialect_.Quote(column.name);
    values.push_back(AsCell(own.masked.contains(column.name) ? "null" : name, type) +
                     fmt::format(" as firedamp_{}", values.size()));
    positions.push_back(std::to_string(values.size()));
    const bool is_named = Contains(later, "max(" + Lower(column.name)) ||
                          Contains(later, "." + Lower(column.name) + ")");
    if (type.IsMoment() && Contains(later, Lower(column.name))) watermarks.push_back(name);
    if (is_named) watermarks.insert(watermarks.begin(), name);
  }
  const auto add = [&](const std::string& order, int most) {
    const std::string sql = fmt::format("select {} from {} order by {} limit {}",
                                        Join(values, ", "), own.clean_rows, order, most);
    for (Cells& row : Ask(sql).value_or(warehouse::Rows())) {
      if (own.is_input || !Has(entry->second, row)) entry->second.push_back(std::move(row));
    }
  };
  const std::string by_contents = Join(positions, ", ");
  add(own.is_input ? replay::kRowNumber : by_contents, own.is_input  ? kInputRowsSampled
                                                       : own.history ? kStoredRowsSampled
                                                                     : kGeneratedRowsSampled);
  // A short list of codes is taken whole, but of a calendar only the first days.
  if (entry->second.size() == kGeneratedRowsSampled) entry->second.resize(kStoredRowsSampled);
  for (std::size_t at = 0; at < std::min(watermarks.size(), kMostWatermarks); ++at)
    add(watermarks[at] + " desc nulls last, " + by_contents, 1);
  return entry->second;
}

ColumnValues CleanData::ValuesOf(std::size_t table, std::size_t column) {
  const Table& own = catalog_[table];
  const Type& type = catalog_.ScanOf(table)->columns[column]->type;
  const std::string name = dialect_.Quote(own.columns[column].name);
  const bool is_ordered = type.IsExactNumber() || type.IsWallClock();
  const auto totals =
      Ask(fmt::format("select count(*), count({0}), count(distinct {0}), {1}, {2} from {3}", name,
                      AsCell(is_ordered ? "min(" + name + ")" : "null", type),
                      AsCell(is_ordered ? "max(" + name + ")" : "null", type), own.clean_rows));
  if (!totals || own.clean_rows.empty()) return {};
  const Cells& row = totals->at(0);
  ColumnValues values{row[0] != row[1], row[1] == row[2]};
  // A cell is read to the second.
  const auto is_exact = [&](const Cell& cell) {
    return cell && !(type.IsMoment() && Contains(*cell, "."));
  };
  if (is_exact(row[3]) && is_exact(row[4])) values.extremes = {row[3], row[4]};
  if (std::stoll(row[2].value_or("0")) > kMostValuesListed ||
      !(type.IsExactNumber() || type.Is(Kind::kText) || type.Is(Kind::kBoolean)))
    return values;
  if (const auto listed =
          Ask(fmt::format("select distinct {} from {} where {} is not null order by 1",
                          AsCell(name, type), own.clean_rows, name))) {
    values.all.emplace();
    for (const Cells& each : *listed) values.all->push_back(each[0]);
  }
  return values;
}

std::vector<std::optional<Cells>> CleanData::Compute(const Terms& terms, const Terms& arguments,
                                                     const std::vector<Cells>& choices) {
  std::string select = "select firedamp_choice";
  const auto cell_at = [&](std::size_t at) { return dialect_.PartAt("choice", kBetweenCells, at); };
  std::string typed = cell_at(1) + " as firedamp_choice";
  try {
    for (const Term& term : terms) select += ", " + AsCell(SqlOf(term, arguments), term->type);
    for (std::size_t at = 0; at < arguments.size(); ++at) {
      typed += fmt::format(", cast(nullif({}, '{}') as {}) as firedamp_{}", cell_at(at + 2),
                           kNullMark, NameOf(arguments[at]->type), at);
    }
  } catch (const CannotBeSpelled&) {
    return std::vector<std::optional<Cells>>(choices.size());
  }
  // An engine may skip a cast whose result nothing reads.
  for (std::size_t at = 0; at < arguments.size(); ++at)
    select += fmt::format(", firedamp_{} is null", at);
  std::map<Cells, std::optional<Cells>>& known = computed_[select + typed];
  std::vector<Cells> asked;
  for (const Cells& choice : choices) {
    const auto has_mark = [](const Cell& cell) {
      return cell &&
             cell->find_first_of(std::string_view("\x1d\x1e\x1f\0", 4)) != std::string::npos;
    };
    if (known.try_emplace(choice).second && std::ranges::none_of(choice, has_mark))
      asked.push_back(choice);
  }
  int queries = 0;
  const std::function<void(std::span<const Cells>)> ask = [&](std::span<const Cells> some) {
    if (some.empty() || ++queries > kMostQueriesForErrors) return;
    std::vector<std::string> rows;
    for (const Cells& choice : some) {
      rows.push_back(std::to_string(rows.size()));
      for (const Cell& cell : choice) rows.back() += kBetweenCells + cell.value_or(kNullMark);
    }
    const auto results = Ask(
        fmt::format("{} from (select {} from {}) as typed", select, typed,
                    dialect_.PartsAsRows(Join(rows, kBetweenChoices), kBetweenChoices, "choice")));
    for (const Cells& row : results.value_or(warehouse::Rows()))
      known[some[std::stoul(row[0].value_or("0"))]] =
          Cells(row.begin() + 1, row.begin() + 1 + std::ssize(terms));
    if (results || some.size() == 1) return;
    ask(some.first(some.size() / 2));
    ask(some.subspan(some.size() / 2));
  };
  ask(asked);
  std::vector<std::optional<Cells>> results;
  results.reserve(choices.size());
  for (const Cells& choice : choices) results.push_back(known[choice]);
  return results;
}

Term CleanData::Fold(const Term& constant) {
  const std::optional<Cells> result = Compute({constant}, {}, {{}})[0];
  return result ? LiteralOf(result->at(0), constant->type) : Term();
}

}  // namespace firedamp::solve
