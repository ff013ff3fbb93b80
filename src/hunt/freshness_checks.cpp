#include "hunt/freshness_checks.hpp"

#include "core/text.hpp"
#include "drift/freshness.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::hunt {

FreshnessChecks::FreshnessChecks(const dbt::Manifest& manifest, const replay::Unit& input,
                                 warehouse::Connection& connection)
    : connection_(connection) {
  for (const dbt::Node* source : input.sources) {
    const drift::Freshness limits =
        drift::FreshnessOf(manifest, *source).value_or(drift::Freshness());
    const auto limit = limits.warning_after ? limits.warning_after : limits.high_after;
    const std::string field = TextOf(source->rest, "loaded_at_field");
    if (!limit || field.empty() || !limits.caveat.empty() || input.clean.columns.empty()) continue;
    const auto minutes =
        static_cast<int>(std::min(*limit, limits.high_after.value_or(*limit)) / 60);
    // A filter that reads the clock may keep no row of an old copy.
    for (const std::string& where :
         {TextOf(Member(source->rest, "freshness"), "filter", "true"), std::string("true")}) {
      const std::string last_load =
          fmt::format("(select max({}\n) from {} where {}\n)", field, input.clean.relation, where);
      const warehouse::Dialect& dialect = *input.clean.columns[0].dialect;
      // Both sides are shifted, since that may change their type.
      Check check{source->id, dialect.Shifted("(" + field + "\n)", 0, "minute"), where,
                  dialect.Shifted(last_load, -minutes, "minute")};
      bool is_usable = false;
      if (warehouse::Refusal([&] { is_usable = Passes(check, input.clean.relation); })) break;
      if (!is_usable) continue;
      checks_.push_back(std::move(check));
      break;
    }
  }
}

bool FreshnessChecks::Passes(const Check& check, const std::string& relation) {
  return !connection_
              .Ask({.items = {"1"},
                    .from = fmt::format("{} where ({}\n) and {} >= {}", relation, check.where,
                                        check.field, check.earliest),
                    .limit = 1})
              .empty();
}

std::vector<std::string> FreshnessChecks::StaleAfter(const faults::Table& table,
                                                     const faults::Change& change) {
  std::vector<std::string> stale;
  for (const Check& check : checks_) {
    const auto is_read = [&](const auto& set) {
      return Contains(Lower(check.field + " " + check.where), Lower(set.first));
    };
    const bool may_age = change.action == faults::Change::Action::kDelete ||
                         (change.action == faults::Change::Action::kUpdate &&
                          std::ranges::any_of(change.set, is_read));
    bool passes = true;
    if (may_age)
      warehouse::Refusal(
          [&] { passes = Passes(check, "(" + Select(table, change) + ") damaged"); });
    if (!passes) stale.push_back(check.source);
  }
  return stale;
}

}  // namespace firedamp::hunt
