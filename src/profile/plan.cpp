#include "profile/plan.hpp"

#include <cctype>
#include <set>

#include "config/section.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::profile {
namespace {

using warehouse::Family;

Kind KindOf(const warehouse::Column& column) {
  if (warehouse::HasDate(column.family)) return Kind::kTime;
  if (column.family == Family::kInteger) return Kind::kInteger;
  if (column.family == Family::kDecimal) return Kind::kDecimal;
  if (column.family == Family::kFloat) return Kind::kFloat;
  if (column.family == Family::kBoolean) return Kind::kBoolean;
  const bool is_enum = column.type.starts_with("ENUM(") && column.type.ends_with(')');
  return column.family == Family::kText || is_enum ? Kind::kText : Kind::kOpaque;
}

void UseConfiguredDay(const std::string& name, const config::NodeSettings& settings, Plan& plan) {
  plan.day_reason = "set in firedamp.yml";
  if (name.empty()) return;
  const int index = plan.layout.Find(name);
  if (index < 0) {
    std::vector<std::string> names;
    for (const Column& column : plan.layout.columns) names.push_back(column.name);
    const std::string nearest = config::Nearest(name, names);
    Fail("Its day_column `{}` does not exist. {}", name,
         nearest.empty() ? "Correct firedamp.yml." : "Did you mean `" + nearest + "`?");
  }
  const Column& column = plan.layout.columns[index];
  if (column.kind != Kind::kTime && column.kind != Kind::kText) {
    Fail("Its day_column `{}` is {}. Name a date or a timestamp in firedamp.yml.", name,
         column.type);
  }
  if (config::MatchesAny(settings.mask, column.name)) {
    Fail("Its day_column `{}` is masked, and days would show its values. Name another.", name);
  }
  plan.layout.day_column = column.name;
}

void ChooseDay(const dbt::Node& node, const config::NodeSettings& settings, Plan& plan) {
  if (node.kind == dbt::Kind::kSnapshot) {
    plan.day_reason = "a snapshot adds versions to old days";
    return;
  }
  const std::string event_time = Lower(TextOf(node.config, "event_time"));
  int best = 0;
  plan.day_reason = "it has no date or timestamp column";
  for (const Column& column : plan.layout.columns) {
    if (column.kind != Kind::kTime || config::MatchesAny(settings.mask, column.name)) continue;
    const bool declared = Lower(column.name) == event_time;
    const int score = declared ? 4 : DayScore(column.name, node.kind == dbt::Kind::kSource);
    if (best == 0) plan.day_reason = "none of its dates says when a row came to be";
    if (score <= best) continue;
    best = score;
    plan.layout.day_column = column.name;
    plan.day_reason = declared ? "its event_time in dbt" : "the first date that marks an event";
  }
}

}  // namespace

int DayScore(const std::string& name, bool is_source) {
  static const std::set<std::string> kMovesOrLiesElsewhere = {
      "updated", "update", "modified",   "changed",   "deleted",   "last",   "latest",
      "recent",  "first",  "birth",      "dob",       "birthdate", "born",   "birthday",
      "expires", "expiry", "expiration", "due",       "until",     "to",     "next",
      "min",     "max",    "dbt",        "refreshed", "built",     "current"};
  static const std::set<std::string> kOfTheLoad = {"loaded", "load",     "ingested", "synced",
                                                   "etl",    "inserted", "extracted"};
  static const std::set<std::string> kLaterStep = {"end",      "ended",    "shipped",   "delivered",
                                                   "closed",   "canceled", "cancelled", "completed",
                                                   "returned", "resolved"};
  int score = 3;
  for (const std::string& word : WordsOf(name)) {
    if (kMovesOrLiesElsewhere.contains(word)) return 0;
    // In a model, such a column is usually the time of the build.
    if (kOfTheLoad.contains(word)) score = std::min(score, is_source ? 1 : 0);
    if (kLaterStep.contains(word)) score = std::min(score, 2);
  }
  return score;
}

std::vector<std::string> WordsOf(std::string_view name) {
  std::string spaced;
  unsigned char previous = ' ';
  for (const unsigned char letter : name) {
    if (std::isupper(letter) != 0 && std::islower(previous) != 0) spaced += ' ';
    spaced += std::isalnum(letter) != 0 ? static_cast<char>(letter) : ' ';
    previous = letter;
  }
  std::vector<std::string> words = Split(Lower(spaced), ' ');
  std::erase(words, "");
  return words;
}

Column Described(const warehouse::Column& column) {
  // An enum's type lists its values, which may have to be masked.
  return {column.name, Contains(column.type, "ENUM(") ? "ENUM" : column.type, KindOf(column)};
}

Plan MakePlan(const dbt::Node& node, const warehouse::Columns& columns,
              const config::NodeSettings& settings, Seconds as_of) {
  Plan plan{.relation = node.relation, .columns = columns, .as_of = as_of};
  for (const warehouse::Column& column : columns) plan.layout.columns.push_back(Described(column));
  if (settings.day_column) {
    UseConfiguredDay(*settings.day_column, settings, plan);
  } else {
    ChooseDay(node, settings, plan);
  }
  if (plan.layout.day_column.empty()) return plan;
  const bool has_hours = columns[plan.layout.Find(plan.layout.day_column)].family != Family::kDate;
  plan.layout.grain = has_hours ? settings.bucket : std::max(settings.bucket, Grain::kDay);
  plan.layout.time_zone = settings.time_zone;
  if (settings.lookback_days > 0) {
    plan.scan_from = BucketOf(as_of - settings.lookback_days * kDay, plan.layout.grain);
  }
  return plan;
}

config::Names NamesOf(const dbt::Node& node) {
  config::Names names = {node.name, node.id};
  if (node.kind == dbt::Kind::kSource) {
    names.push_back(TextOf(node.rest, "source_name") + "." + node.name);
  }
  return names;
}

Seconds WallClock(Host& host, const Moment& moment, const std::string& time_zone) {
  if (time_zone == "UTC") return moment.seconds;
  const Seconds offset =
      host.Call("time_zones.offset", {{"zone", time_zone}, {"seconds", moment.seconds}});
  return moment.seconds + (moment.is_utc ? offset : 0);
}

}  // namespace firedamp::profile
