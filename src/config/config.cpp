#include "config/config.hpp"

#include <fnmatch.h>

#include <map>

#include "config/routes.hpp"
#include "config/section.hpp"
#include "config/special_days.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::config {
namespace {

constexpr int kMostDays = 100'000;

constexpr std::pair<const char*, double Thresholds::*> kThresholdKeys[] = {
    {"row_count", &Thresholds::row_count},
    {"null_rate", &Thresholds::null_rate},
    {"distinct_count", &Thresholds::distinct_count},
    {"mean_value", &Thresholds::mean_value},
    {"range", &Thresholds::range},
    {"text_length", &Thresholds::text_length},
    {"value_share", &Thresholds::value_share},
    {"new_value", &Thresholds::new_value},
};

// Where a key that was put at the wrong depth belongs.
std::vector<std::string> NestedKeys() {
  std::vector<std::string> paths;
  for (const auto& [key, field] : kThresholdKeys) paths.push_back(std::string("thresholds.") + key);
  return paths;
}

void ReadSensitivity(Section& section, NodeSettings& settings) {
  Section thresholds = section.Child("thresholds");
  for (const auto& [key, field] : kThresholdKeys) {
    thresholds.Read(key, settings.thresholds.*field, 1e-9, 1e9);
  }
  thresholds.Finish();
  Section severity = section.Child("severity");
  Multipliers& from = settings.severity;
  severity.Read("warning", from.warning, 1e-3, 1e9);
  severity.Read("high", from.high, 1e-3, 1e9);
  severity.Read("critical", from.critical, 1e-3, 1e9);
  severity.Finish();
}

void ReadSegments(Section& section, NodeSettings& settings) {
  const Json& value = section.Take("segment_by");
  if (!section.Holds("segment_by")) return;
  std::vector<std::string>& globs = settings.segment_by.emplace();
  if (value != false) section.Read("segment_by", globs);
  const std::string word = value.is_string() && globs.size() == 1 ? Lower(globs[0]) : "";
  if (word == "none") globs.clear();
  if (word == "auto") settings.segment_by.reset();
}

void ReadCalendar(Section& section, NodeSettings& settings) {
  section.Read("holidays", settings.holidays);
  std::vector<std::string> days;
  section.Read("special_days", days);
  for (const std::string& day : days) {
    if (!ParseDays(day)) {
      section.Refuse("special_days",
                     fmt::format("holds '{}', which is no day. Write 2026-11-27, 12-24 for every "
                                 "year, or a span such as 2026-12-24..2027-01-02",
                                 OneLine(day, 40)));
    }
    settings.special_days.push_back(day);
  }
}

void LookUpHolidays(Host& host, Config& config) {
  std::vector<std::string> countries = config.defaults.holidays;
  for (const auto& [glob, value] : config.nodes) {
    std::vector<std::string> more;
    Section(value, config.file.string()).Read("holidays", more);
    countries.insert(countries.end(), more.begin(), more.end());
  }
  HolidayDates dates;
  for (const std::string& country : countries) {
    if (dates.contains(country)) continue;
    dates[country] = host.Call("public_holidays.days", {{"place", country}}).get<std::set<int>>();
  }
  config.defaults.holiday_dates = std::make_shared<const HolidayDates>(std::move(dates));
}

void ReadNodeSettings(Section& section, NodeSettings& settings) {
  const Json& day_column = section.Take("day_column");
  if (section.Holds("day_column")) {
    std::string name;
    if (day_column != false) section.Read("day_column", name);
    settings.day_column = Lower(name) == "none" ? "" : name;
    if (Lower(name) == "auto") settings.day_column.reset();
  }
  section.Read("time_zone", settings.time_zone);
  section.Choose("bucket", settings.bucket, kGrainNames);
  section.Read("freshness_hours", settings.freshness_hours, 0, 24 * kMostDays);
  section.Read("late_days", settings.late_days, 0, kMostDays);
  section.Read("lookback_days", settings.lookback_days, 0, kMostDays);
  // An override adds to these lists, so that it can never unmask a column by accident.
  for (const auto& [key, list] :
       {std::pair{"mask", &settings.mask}, std::pair{"ignore_columns", &settings.ignore_columns}}) {
    std::vector<std::string> more;
    section.Read(key, more);
    list->insert(list->end(), more.begin(), more.end());
  }
  ReadSegments(section, settings);
  ReadCalendar(section, settings);
  ReadSensitivity(section, settings);
  const Multipliers& from = settings.severity;
  if (from.warning > from.high || from.high > from.critical) {
    section.Refuse("severity", "must rise from warning to high to critical");
  }
}

std::size_t Specificity(const std::string& glob) {
  const auto wildcards = std::count_if(glob.begin(), glob.end(), [](char letter) {
    return letter == '*' || letter == '?' || letter == '[';
  });
  return wildcards == 0 ? std::string::npos : glob.size() - wildcards;
}

void ReadOverrides(Section& top, Config& config) {
  const Section nodes = top.Child("nodes");
  for (const auto& [glob, value] : top.Take("nodes").items()) {
    Section section = nodes.Nested(value, glob);
    NodeSettings checked = config.defaults;
    ReadNodeSettings(section, checked);
    section.Finish(NestedKeys());
    config.nodes.emplace_back(glob, value);
  }
  std::stable_sort(config.nodes.begin(), config.nodes.end(), [](const auto& a, const auto& b) {
    return Specificity(a.first) < Specificity(b.first);
  });
}

void ReadWaivers(Section& top, Config& config) {
  const Json& list = top.Take("waivers");
  if (!list.is_null() && !list.is_array()) top.Refuse("waivers", "must be a list of `- ` items");
  for (const Json& entry : list) {
    const std::string place = fmt::format("waivers[{}]", config.waivers.size() + 1);
    Section section = top.Nested(entry, place);
    Waiver& waiver = config.waivers.emplace_back();
    section.Read("reason", waiver.reason);
    section.Read("test", waiver.test);
    section.Read("corruption", waiver.corruption);
    section.Read("table", waiver.table);
    section.Read("column", waiver.column);
    section.Read("mutant", waiver.mutant);
    section.Finish();
    if (waiver.reason.empty()) top.Refuse(place, "needs a `reason` that says why it is acceptable");
    const std::array subjects = {waiver.test, waiver.corruption + waiver.table + waiver.column,
                                 waiver.mutant};
    if (std::ranges::count(subjects, "") != 2) {
      top.Refuse(place,
                 "needs either `test`, or any of `corruption`, `table` and `column`, or `mutant`");
    }
  }
}

}  // namespace

bool Matches(std::string_view glob, std::string_view name) {
  const std::string pattern = Lower(glob);
  const std::string text = Lower(name);
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool MatchesAny(const std::vector<std::string>& globs, std::string_view name) {
  return std::any_of(globs.begin(), globs.end(),
                     [&](const std::string& glob) { return Matches(glob, name); });
}

bool MatchesAName(const std::string& glob, const Names& names) {
  return std::any_of(names.begin(), names.end(),
                     [&](const std::string& name) { return Matches(glob, name); });
}

bool Config::Watches(const Names& names) const {
  const auto matches = [&](const std::string& glob) { return MatchesAName(glob, names); };
  return std::any_of(include.begin(), include.end(), matches) &&
         std::none_of(exclude.begin(), exclude.end(), matches);
}

std::vector<std::string> Config::MaskedAmong(const Names& node,
                                             std::vector<std::string> columns) const {
  const std::vector<std::string> globs = For(node).mask;
  std::erase_if(columns, [&](const std::string& column) {
    // Lineage follows whole columns, so a field that is named with its column masks all of that.
    const auto names_a_field = [&](const std::string& glob) {
      return Lower(glob).starts_with(Lower(column) + ".");
    };
    return !MatchesAny(globs, column) && std::ranges::none_of(globs, names_a_field);
  });
  return columns;
}

bool Config::MasksAnything() const {
  return !defaults.mask.empty() || std::ranges::any_of(nodes, [](const auto& entry) {
    return entry.second.contains("mask");
  });
}

NodeSettings Config::For(const Names& names) const {
  NodeSettings settings = defaults;
  for (const auto& [glob, value] : nodes) {
    if (!MatchesAName(glob, names)) continue;
    Section section(value, file.string(), "nodes." + glob + ".");
    ReadNodeSettings(section, settings);
  }
  // `orders.email` is the column `email` of the nodes that match `orders`.
  std::vector lists = {&settings.mask, &settings.ignore_columns};
  if (settings.segment_by) lists.push_back(&*settings.segment_by);
  for (std::vector<std::string>* globs : lists) {
    for (const std::string& glob : std::vector(*globs)) {
      for (std::size_t dot = glob.find('.'); dot != glob.npos; dot = glob.find('.', dot + 1)) {
        if (MatchesAName(glob.substr(0, dot), names)) globs->push_back(glob.substr(dot + 1));
      }
    }
  }
  return settings;
}

Config Parse(const Json& document, const std::string& where) {
  Config config{.file = where};
  Section top(document, where);
  top.Read("include", config.include);
  top.Read("exclude", config.exclude);
  ReadNodeSettings(top, config.defaults);
  ReadOverrides(top, config);
  top.Choose("baseline", config.baseline, kBaselineNames);
  top.Read("retention_days", config.retention_days, 0, kMostDays);
  top.Read("memory_limit", config.memory_limit);
  ParseMemoryLimit(config.memory_limit, where + ": `memory_limit`");
  top.Read("max_bytes", config.max_bytes);
  if (!config.max_bytes.empty()) ParseSize(config.max_bytes, where + ": `max_bytes`");
  top.Read("max_seconds", config.max_seconds, 0, 1e7);
  ReadWaivers(top, config);
  config.routes = ReadRoutes(top);
  if (!top.Take("min_score").is_null()) top.Read("min_score", config.min_score.emplace(), 0, 100);
  top.Choose("hunt_fail_on", config.hunt_fail_on, kHuntFailOnNames);
  top.Finish(NestedKeys());
  return config;
}

Config Load(Host& host, const fs::path& project_root) {
  const fs::path file = project_root / kFileName;
  if (fs::exists(file)) {
    Config config =
        Parse(host.Call("yaml_files.load_strictly", {{"path", file.string()}}), file.string());
    LookUpHolidays(host, config);
    return config;
  }
  if (const fs::path misnamed = project_root / "firedamp.yaml"; fs::exists(misnamed)) {
    Fail("{} would not be read. Rename it to {}.", misnamed.string(), kFileName);
  }
  return {};
}

Json ToJson(const NodeSettings& settings) {
  const std::string day_column = settings.day_column.value_or("auto");
  Json json = {{"day_column", day_column.empty() ? "none" : day_column},
               {"time_zone", settings.time_zone},
               {"bucket", kGrainNames[static_cast<int>(settings.bucket)]},
               {"freshness_hours", settings.freshness_hours},
               {"late_days", settings.late_days},
               {"lookback_days", settings.lookback_days},
               {"mask", settings.mask},
               {"ignore_columns", settings.ignore_columns},
               {"segment_by", settings.segment_by ? Json(*settings.segment_by) : Json("auto")},
               {"holidays", settings.holidays},
               {"special_days", settings.special_days}};
  for (const auto& [key, field] : kThresholdKeys) {
    json["thresholds"][key] = settings.thresholds.*field;
  }
  json["severity"] = {{"warning", settings.severity.warning},
                      {"high", settings.severity.high},
                      {"critical", settings.severity.critical}};
  return json;
}

Json ToJson(const Config& config) {
  Json json = ToJson(config.defaults);
  json["include"] = config.include;
  json["exclude"] = config.exclude;
  json["nodes"] = Json::object();
  for (const auto& [glob, value] : config.nodes) json["nodes"][glob] = value;
  json["baseline"] = kBaselineNames[static_cast<int>(config.baseline)];
  json["retention_days"] = config.retention_days;
  json["memory_limit"] = config.memory_limit;
  // Only if they are set, since a proof holds a digest of all this.
  if (!config.max_bytes.empty()) json["max_bytes"] = config.max_bytes;
  if (config.max_seconds > 0) json["max_seconds"] = config.max_seconds;
  for (const Route& route : config.routes) json["routes"].push_back(ToJson(route));
  json["min_score"] = config.min_score ? Json(*config.min_score) : Json();
  json["hunt_fail_on"] = kHuntFailOnNames[static_cast<int>(config.hunt_fail_on)];
  json["waivers"] = Json::array();
  for (const Waiver& waiver : config.waivers) {
    Json& entry = json["waivers"].emplace_back();
    for (const auto& [key, text] : {std::pair{"reason", waiver.reason},
                                    {"test", waiver.test},
                                    {"corruption", waiver.corruption},
                                    {"table", waiver.table},
                                    {"column", waiver.column},
                                    {"mutant", waiver.mutant}}) {
      if (!text.empty()) entry[key] = text;
    }
  }
  return json;
}

namespace {

// 0 if it is no size.
double BytesIn(const std::string& text) {
  static const std::map<std::string, double> kUnits = {
      {"b", 1},   {"kb", 1e3}, {"kib", 0x1p10}, {"m", 1e6},   {"mb", 1e6},    {"mib", 0x1p20},
      {"g", 1e9}, {"gb", 1e9}, {"gib", 0x1p30}, {"tb", 1e12}, {"tib", 0x1p40}};
  long double number = 0;
  const auto unit = kUnits.find(Lower(Trim(ReadNumber(text, number))));
  const double bytes = unit == kUnits.end() ? 0 : static_cast<double>(number) * unit->second;
  return bytes >= 1 && bytes <= 1e18 ? bytes : 0;
}

}  // namespace

std::int64_t ParseSize(const std::string& text, std::string_view what) {
  const double bytes = BytesIn(text);
  if (bytes == 0)
    Fail("{} must be a size, such as 500MB or 2TB, not '{}'.", what, OneLine(text, 40));
  return static_cast<std::int64_t>(bytes);
}

std::int64_t ParseMemoryLimit(const std::string& text, std::string_view what) {
  const double bytes = BytesIn(text);
  if (bytes < 64e6 || bytes > 1e15) {
    Fail("{} must be a size of at least 64MB, such as 512MB or 4GB, not '{}'.", what,
         OneLine(text, 40));
  }
  return static_cast<std::int64_t>(bytes);
}

}  // namespace firedamp::config
