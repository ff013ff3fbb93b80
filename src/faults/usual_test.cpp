#include "faults/usual_test.hpp"

#include <map>

#include "core/text.hpp"

namespace firedamp::faults {
namespace {

constexpr std::int64_t kLongestListOfValues = 12;

const std::map<std::string, std::string> kUsualTests = {{"duplicate_key", "unique"},
                                                        {"conflicting_duplicate", "unique"},
                                                        {"double_load", "unique"},
                                                        {"repeated_batch", "unique"},
                                                        {"copied_value", "unique"},
                                                        {"null_row", "not_null"},
                                                        {"blank_required", "not_null"},
                                                        {"blank_column", "has_values"},
                                                        {"break_reference", "relationships"},
                                                        {"orphan_key", "relationships"},
                                                        {"drop_rows", "referred_to"},
                                                        {"negative_amount", "range"},
                                                        {"outlier", "range"},
                                                        {"times_100", "range"},
                                                        {"new_code", "accepted_values"},
                                                        {"unexpected_category", "accepted_values"},
                                                        {"changed_case", "accepted_values"},
                                                        {"padded", "accepted_values"},
                                                        {"empty_string", "not_blank"},
                                                        {"future_date", "date_range"},
                                                        {"past_date", "date_range"},
                                                        {"stale_data", "freshness"},
                                                        {"empty_table", "not_empty"},
                                                        {"second_run", "incremental"},
                                                        {"new_row", "incremental"},
                                                        {"late_row", "incremental"},
                                                        {"updated_row", "incremental"},
                                                        {"backdated_update", "incremental"}};

// An email address that models join on may be unique too, but `id` is the key.
const ColumnFacts* OwnKeyAmong(const std::vector<ColumnFacts>& facts) {
  // A measurement may count upwards or be grouped by, and be unique by chance.
  const auto identifies = [&](const ColumnFacts& each) {
    return &each == facts.data() ? each.IsKey() : each.IsKeyByNameOrUse();
  };
  for (const std::string_view ending : {" id", "id", ""}) {
    const auto key = std::ranges::find_if(facts, [&](const ColumnFacts& each) {
      return identifies(each) && each.IsUnique() && each.present == each.rows &&
             (" " + Lower(each.column.name)).ends_with(ending);
    });
    if (key != facts.end()) return &*key;
  }
  return nullptr;
}

std::string KindFor(std::string kind, const ColumnFacts& column, bool is_own_key) {
  const bool is_short_list = column.IsCategory() && column.distinct <= kLongestListOfValues &&
                             4 * column.distinct <= column.present;
  if (kind == "accepted_values" || kind == "not_blank") {
    if (is_short_list) return "accepted_values";
    if (column.use.is_joined) kind = "relationships";
  }
  if (kind == "relationships" && is_own_key) kind = "referred_to";
  const bool is_unfit =
      kind == "accepted_values" || (kind == "unique" && !is_own_key) ||
      (kind == "not_null" && column.present < column.rows) ||
      ((kind == "relationships" || kind == "referred_to") && !column.use.is_joined) ||
      (kind == "range" && !column.use.is_summed && !column.has_fraction) ||
      (kind == "date_range" && IsNamedAsStamp(column.column.name));
  return is_unfit ? "" : kind;
}

}  // namespace

UsualTest UsualTestAgainst(const std::string& corruption, const std::string& column,
                           const std::vector<ColumnFacts>& facts) {
  const auto usual = kUsualTests.find(corruption);
  if (usual == kUsualTests.end()) return {};
  std::string kind = usual->second;
  if (kind == "not_empty" || kind == "incremental" || kind == "freshness") return {kind};
  const ColumnFacts* key = OwnKeyAmong(facts);
  const auto named =
      std::ranges::find(facts, column, [](const ColumnFacts& each) { return each.column.name; });
  const ColumnFacts* tested = named != facts.end() ? &*named : column.empty() ? key : nullptr;
  if (tested == nullptr) return kind == "referred_to" ? UsualTest() : UsualTest{kind, column};
  kind = KindFor(kind, *tested, tested == key);
  return {kind, kind.empty() ? "" : tested->column.name};
}

bool IsNamedAsStamp(const std::string& column) {
  return std::ranges::any_of(std::array{"updat", "modif", "changed", "edited", "loaded", "load_",
                                        "sync", "ingest", "etl_", "extract", "emitted", "refresh"},
                             [&](const char* part) { return Contains(Lower(column), part); });
}

}  // namespace firedamp::faults
