#include "faults/column_facts.hpp"

#include "core/text.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::faults {
namespace {

using warehouse::Family;

constexpr std::int64_t kMostCategories = 30;

// Whether `text` is as `shape`, in which 9 stands for any digit.
bool HasShape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](char c, char wanted) {
    return wanted == '9' ? c >= '0' && c <= '9' : c == wanted;
  });
}

Family FamilyOfValue(std::string_view text) {
  if (HasShape(text, "9999-99-99")) return Family::kDate;
  if (HasShape(text, "9999-99-99 99:99:99") || HasShape(text, "9999-99-99T99:99:99"))
    return Family::kTimestamp;
  if (text.starts_with('-')) text.remove_prefix(1);
  const bool is_padded_code = text.size() > 1 && text[0] == '0' && text[1] != '.';
  const auto points = std::ranges::count(text, '.');
  if (text.empty() || text.size() > 15 || is_padded_code || points > 1 || text == "." ||
      text.find_first_not_of("0123456789.") != std::string_view::npos) {
    return Family::kText;
  }
  return points == 0 ? Family::kInteger : Family::kFloat;
}

// The last word of order_id or OrderId, in lower case.
std::string LastWord(const std::string& name) {
  std::size_t begin = name.size();
  const auto is_lower = [&](std::size_t at) { return name[at] >= 'a' && name[at] <= 'z'; };
  const auto is_upper = [&](std::size_t at) { return name[at] >= 'A' && name[at] <= 'Z'; };
  while (begin > 0 && (is_lower(begin - 1) || is_upper(begin - 1))) {
    --begin;
    if (begin > 0 && is_upper(begin) && is_lower(begin - 1)) break;
  }
  return Lower(name.substr(begin));
}

bool EndsInAny(const std::string& name, std::initializer_list<std::string_view> words) {
  return Has(words, LastWord(name));
}

// Also where the words are run together, as in zipcode.
bool EndsInLetters(const std::string& name, std::initializer_list<std::string_view> endings) {
  const std::string word = LastWord(name);
  return std::ranges::any_of(endings, [&](std::string_view each) { return word.ends_with(each); });
}

bool IsNamedAsKey(const std::string& name) {
  return EndsInAny(name, {"id", "key", "uuid", "guid", "sku", "pk", "fk", "sk"}) ||
         Lower(name).starts_with("id_");
}

// As customerid does, and amountpaid does not.
bool EndsInId(const std::string& name) {
  return EndsInLetters(name, {"id", "key"}) &&
         !EndsInLetters(name,
                        {"paid", "valid", "void", "liquid", "fluid", "solid", "acid", "hybrid"}) &&
         !EndsInAny(name, {"aid", "bid", "mid", "grid", "humid", "rapid", "covid", "turkey"});
}

bool IsNamedAsCode(const std::string& name) {
  return EndsInAny(name, {"code", "type", "status", "category", "flag", "method", "channel", "kind",
                          "state", "level", "tier", "class"});
}

bool IsNamedAsLabel(const std::string& name) {
  return EndsInAny(name,
                   {"no", "nbr", "pin", "ssn", "isbn", "ean", "upc", "year", "month", "day"}) ||
         EndsInLetters(name,
                       {"phone", "fax", "zip", "zipcode", "postcode", "postalcode", "number"});
}

bool IsNamedAsAmount(const std::string& name) {
  return EndsInLetters(name, {"amount", "price", "cost", "total", "quantity", "qty", "cents", "fee",
                              "revenue", "balance"}) ||
         EndsInAny(name, {"count", "discount"});
}

bool Repeats(const ColumnFacts& facts) {
  return facts.distinct <= kMostCategories && facts.distinct * 3 <= facts.present;
}

// Its values count upwards, with few gaps.
bool IsSerial(const ColumnFacts& facts) {
  constexpr std::int64_t kFewestValues = 5;
  return facts.IsUnique() && facts.distinct >= kFewestValues && facts.least >= 0 &&
         facts.most - facts.least < 1.2 * static_cast<double>(facts.distinct);
}

enum class NumberRole { kNone, kKey, kCode, kMeasure };

// From the strongest evidence to the weakest.
NumberRole RoleOfNumber(const ColumnFacts& facts) {
  const std::string& name = facts.column.name;
  const ColumnUse& use = facts.use;
  if (!IsNumber(facts.holds)) return NumberRole::kNone;
  if (facts.has_fraction) return IsNamedAsKey(name) ? NumberRole::kKey : NumberRole::kMeasure;
  if (IsNamedAsKey(name)) return NumberRole::kKey;
  const bool is_flag = Repeats(facts) && facts.least == 0 && facts.most == 1;
  if (is_flag && !use.is_joined && !IsNamedAsAmount(name)) return NumberRole::kCode;
  if (use.is_summed && !IsNamedAsLabel(name)) return NumberRole::kMeasure;
  if (use.is_joined || EndsInId(name)) return NumberRole::kKey;
  if (use.is_listed) return NumberRole::kCode;
  if (use.is_unique_key && (facts.IsUnique() || !IsNamedAsLabel(name))) return NumberRole::kKey;
  if (IsNamedAsCode(name)) return NumberRole::kCode;
  if (IsNamedAsLabel(name)) return NumberRole::kNone;
  if (IsNamedAsAmount(name)) return NumberRole::kMeasure;
  if (EndsInLetters(name, {"code", "type", "status", "flag"})) return NumberRole::kCode;
  if (Repeats(facts) && (use.is_grouped || facts.IsText())) return NumberRole::kCode;
  return use.is_grouped || IsSerial(facts) ? NumberRole::kKey : NumberRole::kMeasure;
}

void Measure(warehouse::Connection& connection, const Table& table, ColumnFacts& facts) {
  const std::string name = facts.column.Quoted();
  const std::string value = facts.Value();
  std::vector<std::string> asked = {fmt::format("count({})", name), "0", "0", "0", "0"};
  const auto any = [](const std::string& condition) {
    return fmt::format("count(case when {} then 1 end)", condition);
  };
  if (facts.holds != Family::kOther) asked[1] = fmt::format("count(distinct {})", name);
  if (IsNumber(facts.holds)) {
    asked[2] = facts.dialect().Cast("min(" + value + ")", Family::kText);
    asked[3] = facts.dialect().Cast("max(" + value + ")", Family::kText);
    if (facts.holds != Family::kInteger) asked[4] = any(fmt::format("{0} <> round({0})", value));
  } else if (HasDate(facts.holds)) {
    asked[4] = any(value + " <> " + facts.dialect().Truncated(value, "day"));
  } else if (facts.IsText()) {
    asked[4] = any(fmt::format("upper({0}) <> lower({0})", name));
  }
  const warehouse::Row row = connection.Ask({asked, table.numbered}).at(0);
  facts.present = std::stoll(*row[0]);
  facts.distinct = std::stoll(*row[1]);
  const auto number = [](const std::optional<std::string>& text) {
    const Json parsed = Json::parse(text.value_or("0"), nullptr, false);
    return parsed.is_number() ? parsed.get<double>() : 0;
  };
  facts.least = number(row[2]);
  facts.most = number(row[3]);
  (facts.holds == Family::kText ? facts.has_letters : facts.has_fraction) = row[4] != "0";
}

}  // namespace

bool ColumnFacts::IsKey() const {
  if (holds == Family::kText)
    return use.is_joined || IsNamedAsKey(column.name) || EndsInId(column.name);
  return holds == Family::kUuid || RoleOfNumber(*this) == NumberRole::kKey;
}

bool ColumnFacts::IsKeyByNameOrUse() const {
  return IsKey() && (holds == Family::kUuid || use.is_joined || use.is_unique_key ||
                     IsNamedAsKey(column.name) || EndsInId(column.name));
}

bool ColumnFacts::IsCategory() const {
  if (holds == Family::kText) return use.is_listed || IsNamedAsCode(column.name) || Repeats(*this);
  const NumberRole role = RoleOfNumber(*this);
  return role == NumberRole::kCode ||
         (role == NumberRole::kKey && (use.is_listed || IsNamedAsCode(column.name)));
}

bool ColumnFacts::IsMeasure() const { return RoleOfNumber(*this) == NumberRole::kMeasure; }

std::string ColumnFacts::Value() const {
  const std::string name = column.Quoted();
  if (holds == column.family || !IsText()) return name;
  return dialect().Cast(name, holds == Family::kFloat ? Family::kDecimal : holds);
}

warehouse::Family FamilyOfText(const std::vector<std::string>& values) {
  std::set<Family> seen;
  for (const std::string& value : values) seen.insert(FamilyOfValue(value));
  if (seen == std::set{Family::kInteger, Family::kFloat}) return Family::kFloat;
  return seen.size() == 1 ? *seen.begin() : Family::kText;
}

ColumnFacts Survey(warehouse::Connection& connection, const Table& table,
                   const warehouse::Column& column) {
  ColumnFacts facts{.column = column, .holds = column.family, .rows = table.rows};
  if (facts.IsText()) {
    std::vector<std::string> values;
    for (const warehouse::Row& row :
         connection.Ask({{column.Quoted()},
                         fmt::format("{} where {} is not null", table.numbered, column.Quoted()),
                         replay::kRowNumber,
                         200})) {
      values.push_back(*row[0]);
    }
    facts.holds = FamilyOfText(values);
  }
  if (warehouse::Refusal([&] { Measure(connection, table, facts); })) {
    facts.holds = facts.IsText() ? Family::kText : Family::kOther;  // The sample was misleading.
    Measure(connection, table, facts);
  }
  return facts;
}

}  // namespace firedamp::faults
