#include "profile/fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/text.hpp"
#include "profile/day_sql.hpp"
#include "profile/json_places.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::profile {
namespace {

using warehouse::Family;
using warehouse::JsonPlace;
using warehouse::JsonType;

constexpr std::uint64_t kSampled = 400;
constexpr int kLongestSampled = 100'000;

struct JsonReading {
  const char* type;
  Family family;
};
// By JsonType.
constexpr JsonReading kJsonReadings[] = {{"JSON number", Family::kFloat},
                                         {"JSON string", Family::kText},
                                         {"JSON boolean", Family::kBoolean},
                                         {"JSON list length", Family::kInteger}};

bool MayHoldJson(const RelationProfile& profile, std::size_t column) {
  const auto opens = [](const std::string& text) {
    return Trim(text).starts_with('{') || Trim(text).starts_with('[');
  };
  return std::ranges::any_of(profile.slices, [&](const auto& entry) {
    const ColumnStats& stats = entry.second->columns[column];
    return opens(stats.min_text) || opens(stats.max_text);
  });
}

class FieldFinder {
 public:
  FieldFinder(warehouse::Connection& connection, const Plan& plan, const RelationProfile& profile,
              const std::vector<Column>& known, bool checked)
      : connection_(connection),
        plan_(plan),
        profile_(profile),
        known_(known),
        checked_(checked),
        dialect_(*plan.columns[0].dialect),
        syntax_(dialect_.nested()),
        result_{plan, warehouse::QuotedNames(plan.columns)} {}

  PlanWithFields Find() {
    for (at_ = 0; at_ < plan_.columns.size(); ++at_) {
      const warehouse::Column& column = plan_.columns[at_];
      room_ = std::min(kMostFieldsInAColumn, kMostFieldsInATable - items_.size());
      const bool is_known = std::ranges::count(known_, column.name, &Column::parent) > 0;
      if (column.family == Family::kText && (is_known || MayHoldJson(profile_, at_))) {
        AddKeys(column.name, column.Quoted(), column.type);
      } else if (column.family == Family::kOther) {
        AddInside(column.name, column.Quoted(), column.type, 0);
      }
    }
    if (items_.empty()) return std::move(result_);
    std::string from = plan_.relation + RowsFrom(plan_, plan_.scan_from);
    if (!parsed_.empty()) {
      from = fmt::format("(select *, {} from {}{}) parsed", Join(parsed_, ", "), from,
                         syntax_.ComputedOnce());
    }
    result_.plan.relation =
        fmt::format("(select *,\n    {}\n  from {}) with_fields", Join(items_, ",\n    "), from);
    return std::move(result_);
  }

 private:
  // `item` reads the value in the plan's relation, and `expression` in the table itself.
  void Add(const std::string& name, const std::string& type, const std::string& shown_type,
           const std::string& item, const std::string& expression) {
    if (room_ == 0 || result_.plan.layout.Find(name) >= 0) return;
    --room_;
    const warehouse::Column column =
        dialect_.BareColumn(fmt::format("firedamp_field_{}", items_.size()), type);
    items_.push_back(item + " as " + column.name);
    Column field = Described(column);
    field.name = name;
    if (!shown_type.empty()) field.type = shown_type;
    field.masked = plan_.layout.columns[at_].masked;
    field.parent = plan_.columns[at_].name;
    result_.plan.columns.push_back(column);
    result_.plan.layout.columns.push_back(std::move(field));
    result_.expressions.push_back(expression);
  }

  void AddInside(const std::string& name, const std::string& value, const std::string& type,
                 std::size_t depth) {
    const std::vector<warehouse::NestedSyntax::Member> members = syntax_.MembersOf(type);
    if (syntax_.IsList(type)) {
      const std::string length = syntax_.LengthOf(value);
      Add(name + ".length", dialect_.TypeOf(Family::kInteger), "list length", length, length);
    } else if (syntax_.HasKeys(type)) {
      AddKeys(name, value, type);
    } else if (depth > 0 && (members.empty() || depth == kDeepestField)) {
      Add(name, type, "", value, value);
    } else {
      for (const auto& member : members) {
        AddInside(name + "." + member.name, value + "." + dialect_.Quote(member.name), member.type,
                  depth + 1);
      }
    }
  }

  // Whether a text is sampled depends on its hash, and so not on the order of the rows.
  Documents Sample(const std::string& value, const std::string& type) {
    const auto distinct = static_cast<std::uint64_t>(profile_.whole().columns[at_].distinct);
    const bool is_member = value != plan_.columns[at_].Quoted();
    Documents documents;
    for (std::uint64_t one_in = std::bit_floor(distinct / kSampled + 1);; one_in = 1) {
      const std::string sql = fmt::format(
          "select doc, count(*) from (select {0} as doc from {1}{2}) docs\n"
          "where mod({3}, {4}) = 0 and length(doc) <= {5} group by doc order by {3}, doc limit {6}",
          syntax_.JsonText(value, type), plan_.relation, RowsFrom(plan_, plan_.scan_from),
          dialect_.Hash({"doc"}), one_in, kLongestSampled, 2 * kSampled);
      documents.clear();
      // Not every type that has keys can be written as JSON.
      warehouse::Refusal([&] {
        for (const warehouse::Row& row : connection_.Query(sql))
          documents.emplace_back(*row[0], std::stoll(*row[1]));
      });
      // A member may have far fewer values than its struct.
      if (one_in == 1 || !is_member || documents.size() >= kSampled / 4) return documents;
    }
  }

  void AddKeys(const std::string& name, const std::string& value, const std::string& type) {
    // The keys of a masked column are among its values.
    if (room_ == 0 || plan_.layout.columns[at_].masked) return;
    std::map<std::string, JsonType> known;
    for (const Column& column : known_) {
      const auto* reading = std::ranges::find(kJsonReadings, column.type, &JsonReading::type);
      if (column.name.starts_with(name + ".") && reading != std::end(kJsonReadings))
        known[column.name.substr(name.size())] = static_cast<JsonType>(reading - kJsonReadings);
    }
    std::vector<JsonPlace> places = PlacesIn(Sample(value, type), known);
    // A key that the sample no longer has is still read, so that its absence shows.
    for (const auto& [path, json_type] : known) {
      const auto is_it = [&, &wanted = path](const JsonPlace& at) { return PathOf(at) == wanted; };
      if (std::ranges::any_of(places, is_it)) continue;
      JsonPlace place{Split(path.substr(1), '.'), json_type};
      if (json_type == JsonType::kList) place.keys.pop_back();
      places.insert(places.begin(), std::move(place));
    }
    if (places.size() > room_) places.resize(room_);
    if (places.empty()) return;
    std::ranges::sort(places, {}, PathOf);
    const std::string parsed = fmt::format("firedamp_parsed_{}", parsed_.size());
    parsed_.push_back(syntax_.Parsed(value, type, places, checked_) + " as " + parsed);
    for (std::size_t at = 0; at < places.size(); ++at) {
      const JsonReading& reading = kJsonReadings[static_cast<int>(places[at].type)];
      const std::vector<JsonPlace> alone = {places[at]};
      Add(name + PathOf(places[at]), dialect_.TypeOf(reading.family), reading.type,
          syntax_.Read(parsed, places, at),
          syntax_.Read(syntax_.Parsed(value, type, alone, checked_), alone, 0));
    }
  }

  warehouse::Connection& connection_;
  const Plan& plan_;
  const RelationProfile& profile_;
  const std::vector<Column>& known_;
  bool checked_;
  const warehouse::Dialect& dialect_;
  const warehouse::NestedSyntax& syntax_;
  PlanWithFields result_;
  std::vector<std::string> parsed_;
  std::vector<std::string> items_;
  std::size_t at_ = 0;    ///< The column that is being looked into.
  std::size_t room_ = 0;  ///< How many more fields it may have.
};

}  // namespace

PlanWithFields AddFields(warehouse::Connection& connection, const Plan& plan,
                         const RelationProfile& profile, const std::vector<Column>& known,
                         bool checked) {
  return FieldFinder(connection, plan, profile, known, checked).Find();
}

}  // namespace firedamp::profile
