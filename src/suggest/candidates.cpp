#include "suggest/candidates.hpp"

#include <cmath>

#include "core/text.hpp"

namespace firedamp::suggest {
namespace {

using warehouse::Family;

// With fewer values than these, a pattern is as likely to be chance.
constexpr std::int64_t kEnoughForSign = 5;
constexpr std::int64_t kEnoughForSize = 20;
constexpr std::int64_t kEnoughForCombination = 50;
constexpr double kHeadroom = 10;
constexpr int kYearsOfHeadroom = 10;

bool Mentions(const SubjectColumn& column, std::initializer_list<std::string_view> words) {
  const std::string name = Lower(column.name());
  return std::ranges::any_of(words, [&](std::string_view word) { return Contains(name, word); });
}

std::string Squeezed(const std::string& name) { return ReplaceAll(Lower(name), "_", ""); }

// Whether the column is called as the key of this table would be: order_id for stg_orders.
bool IsNamedAfter(const SubjectColumn& column, const Subject& table) {
  std::string stem = Squeezed(column.name());
  for (const std::string_view ending : {"uuid", "id", "key"}) {
    if (!stem.ends_with(ending)) continue;
    stem.resize(stem.size() - ending.size());
    const std::string name = Squeezed(table.name);
    const std::string ies = stem.substr(0, stem.size() - 1) + "ies";
    return stem.size() > 1 && (name.ends_with(stem) || name.ends_with(stem + "s") ||
                               name.ends_with(stem + "es") || name.ends_with(ies));
  }
  return false;
}

bool IsNamedAsOwnKey(const SubjectColumn& column, const Subject& table) {
  return Lower(column.name()) == "id" || IsNamedAfter(column, table);
}

// A reference to another table can be unique by chance, so being unique is not enough.
const SubjectColumn* PrimaryKeyOf(const Subject& subject, const std::vector<Subject>& all) {
  for (const SubjectColumn& column : subject.columns) {
    const faults::ColumnFacts& facts = column.facts;
    if (!facts.IsUnique() || facts.present < facts.rows) continue;
    if (IsNamedAsOwnKey(column, subject)) return &column;
    const bool is_reference = std::ranges::any_of(all, [&](const Subject& other) {
      return IsNamedAfter(column, other) && other.rows != subject.rows;
    });
    const bool can_identify = facts.IsKey() || (facts.holds == Family::kText &&
                                                Mentions(column, {"code", "number", "ref"}));
    if (column.position == 0 && can_identify && !is_reference) return &column;
  }
  return nullptr;
}

std::string Numeral(double number) {
  const int places = std::max(0, static_cast<int>(std::ceil(-std::log10(std::abs(number)) - 1e-9)));
  return fmt::format("{:.{}f}", number, places);
}

// Names, places and periods keep coming, however few there are today. So does whatever has a
// value that was seen only once.
bool IsClosedList(const SubjectColumn& column) {
  const auto is_settled = [](const std::pair<std::string, std::int64_t>& value) {
    const std::string& text = value.first;
    const auto digits = std::ranges::count_if(text, [](char c) { return c >= '0' && c <= '9'; });
    return value.second > 1 && digits < 4 && !text.empty() && Printable(text) == text &&
           text.find_first_of("'\"{}(\\\n") == std::string::npos;
  };
  const bool is_open_ended =
      Mentions(column, {"name",    "title",   "city",    "country",  "address", "mail",
                        "descr",   "comment", "note",    "url",      "version", "year",
                        "month",   "period",  "batch",   "file",     "user",    "owner",
                        "author",  "_by",     "company", "customer", "vendor",  "supplier",
                        "product", "brand",   "store",   "campaign", "postal",  "zip"}) &&
      !Mentions(column, {"status", "type", "tier", "segment"});
  return column.values.size() > 1 && !column.facts.IsKey() && !is_open_ended &&
         column.facts.present >= 4 * column.facts.distinct &&
         std::ranges::all_of(column.values, is_settled);
}

class Proposer {
 public:
  Proposer(const Subject& subject, std::vector<Candidate>& all) : subject_(subject), all_(all) {}

  void OnRows(const SubjectColumn* key) {
    Candidate& filled =
        Add("not_empty", nullptr, "is never empty",
            fmt::format("select count(*) as row_count\n{}\nhaving count(*) = 0", From()));
    // A table of a few rows may well be a queue or a list of exceptions.
    filled.is_structural = subject_.rows >= kEnoughForCombination;
    if (key != nullptr) {
      filled.generic = {"dbt_utils.at_least_one", {{"column_name", YamlText(key->Spelled())}}};
      Candidate& unique =
          Add("unique", key, "never repeats", Repeats(key->Spelled(), key->Spelled()));
      unique.generic = {"unique"};
      unique.is_structural = IsNamedAsOwnKey(*key, subject_);
    } else if (subject_.rows >= kEnoughForCombination) {
      UniqueCombination();
    }
  }

  void OnColumn(const SubjectColumn& column, bool is_key) {
    const faults::ColumnFacts& facts = column.facts;
    if (column.IsAboutTheLoad()) return;
    if (facts.present == facts.rows) {
      Candidate& test =
          Add("not_null", &column, "is never NULL", Where(column.Spelled() + " is null"));
      test.generic = {"not_null"};
      test.is_structural = is_key && IsNamedAsOwnKey(column, subject_);
    } else if (facts.present >= kEnoughForSize) {
      Add("has_values", &column, "is not NULL throughout",
          fmt::format("select count({0}) as value_count\n{1}\nhaving count({0}) = 0",
                      column.Spelled(), From()))
          .generic = {"dbt_utils.at_least_one"};
    }
    if (IsClosedList(column)) AcceptedValues(column);
    if (facts.IsMeasure() && facts.present >= kEnoughForSign) OnMeasure(column);
    if (column.first_year > 0 && column.position == subject_.event_time) OnDate(column);
    if (facts.holds == Family::kText && facts.present > 0) OnText(column);
  }

  void Relationship(const SubjectColumn& column, const Subject& parent, const SubjectColumn& key) {
    Candidate& test = Add(
        "relationships", &column, fmt::format("is always in {}.{}", parent.name, key.name()),
        fmt::format("select child.{0}\n{1} as child\nleft join {{{{ {2} }}}} as parent\n    on "
                    "child.{0} = parent.{3}\nwhere child.{0} is not null and parent.{3} is null",
                    column.Spelled(), From(), parent.call, key.Spelled()));
    test.parent = &parent;
    test.parent_column = &key;
    test.generic = {"relationships",
                    {{"to", YamlText(parent.call)}, {"field", YamlText(key.Spelled())}}};
  }

 private:
  std::string From() const { return fmt::format("from {{{{ {} }}}}", subject_.call); }

  std::string Where(const std::string& condition) const {
    return fmt::format("select *\n{}\nwhere {}", From(), condition);
  }

  std::string Repeats(const std::string& columns, const std::string& unless_null = "") const {
    return fmt::format(
        "select {0}, count(*) as row_count\n{1}\n{2}group by {0}\nhaving count(*) > 1", columns,
        From(), unless_null.empty() ? "" : "where " + unless_null + " is not null\n");
  }

  Candidate& Add(const char* kind, const SubjectColumn* column, const std::string& claim,
                 const std::string& sql) {
    const std::string about = subject_.name + (column != nullptr ? "." + column->name() : "");
    return all_.emplace_back(Candidate{.kind = kind,
                                       .claim = about + " " + claim,
                                       .subject = &subject_,
                                       .column = column,
                                       .sql = sql});
  }

  // Every column that could be part of a key: the more there are, the less a repeat is chance.
  void UniqueCombination() {
    std::vector<std::string> names;
    Json listed;
    for (const SubjectColumn& column : subject_.columns) {
      const faults::ColumnFacts& facts = column.facts;
      if (!facts.IsKey() && !facts.IsCategory() && !HasDate(facts.holds)) continue;
      names.push_back(column.Spelled());
      listed.push_back(column.Spelled());
    }
    if (names.size() < 2 || names.size() > 5) return;
    Add("unique_combination", nullptr, "has one row for each " + Join(names, ", "),
        Repeats(Join(names, ", ")))
        .generic = {"dbt_utils.unique_combination_of_columns",
                    {{"combination_of_columns", ReplaceAll(Dump(listed), "\",\"", "\", \"")}}};
  }

  void AcceptedValues(const SubjectColumn& column) {
    const bool is_text = column.facts.IsText();
    std::vector<std::string> values;
    for (const auto& [text, rows] : column.values)
      values.push_back(is_text ? column.facts.dialect().Literal(text) : text);
    const std::string list = Join(values, ", ");
    Candidate& test =
        Add("accepted_values", &column, fmt::format("is one of its {} known values", values.size()),
            Where(fmt::format("{} not in ({})", column.Spelled(), list)));
    test.generic = {"accepted_values", {{"values", "[" + list + "]"}}};
    if (!is_text) test.generic->arguments.emplace_back("quote", "false");
  }

  // Either bound may be empty. Both are SQL.
  void Range(const SubjectColumn& column, const std::string& low, const std::string& high,
             const std::string& claim) {
    std::vector<std::string> outside;
    Generic generic{"dbt_utils.accepted_range"};
    for (const auto& [bound, sign, key] :
         {std::tuple{low, '<', "min_value"}, std::tuple{high, '>', "max_value"}}) {
      if (bound.empty()) continue;
      outside.push_back(fmt::format("{} {} {}", column.Value(), sign, bound));
      generic.arguments.emplace_back(key, YamlText(bound));
    }
    if (outside.empty()) return;
    Candidate& test = Add("in_range", &column, claim, Where(Join(outside, "\n    or ")));
    if (column.Value() == column.Spelled()) test.generic = generic;
  }

  void OnMeasure(const SubjectColumn& column) {
    const faults::ColumnFacts& facts = column.facts;
    const bool has_sign =
        column.least < 0 || Mentions(column, {"delta", "change", "diff", "balance", "profit",
                                              "margin", "net_", "temp", "latitude", "longitude"});
    const double largest = std::max(std::abs(column.least), std::abs(column.most));
    const bool has_size = !column.is_masked && facts.present >= kEnoughForSize && largest > 0;
    const std::string high = has_size ? Numeral(RoundUp(largest * kHeadroom)) : "";
    const std::string low = !has_sign ? "0" : has_size ? "-" + high : "";
    Range(column, low, high,
          has_size ? fmt::format("is from {} to {}", low, high) : "is never negative");
    if (!has_size || has_sign || column.mean <= 0) return;
    const std::string least = Numeral(RoundDown(column.mean / kHeadroom));
    const std::string most = Numeral(RoundUp(column.mean * kHeadroom));
    Add("keeps_its_unit", &column, fmt::format("averages from {} to {}", least, most),
        fmt::format("select avg({0}) as average\n{1}\nhaving avg({0}) not between {2} and {3}",
                    column.Value(), From(), least, most));
  }

  void OnDate(const SubjectColumn& column) {
    const int floor = (column.first_year - kYearsOfHeadroom) / 10 * 10;
    const bool has_floor = floor > 1970 && !Mentions(column, {"birth", "dob", "born"});
    const int ahead = column.last_year - subject_.this_year;
    const bool looks_ahead = ahead > 0 || Mentions(column, {"due", "expir", "end", "until", "_to",
                                                            "renew", "next", "sched", "plan"});
    const int years = looks_ahead ? 50 : 2;
    const bool has_ceiling = ahead <= kYearsOfHeadroom;
    std::vector<std::string> claims;
    if (has_floor) claims.push_back(fmt::format("before {}", floor));
    if (has_ceiling) claims.push_back(fmt::format("more than {} years ahead", years));
    Range(column, has_floor ? fmt::format("date '{}-01-01'", floor) : "",
          has_ceiling ? column.facts.dialect().Shifted("current_date", years, "year") : "",
          "is never " + Join(claims, " or "));
    if (!column.reaches_today || subject_.is_static || column.facts.distinct < kEnoughForSize)
      return;
    Add("is_recent", &column, "reaches into the last 90 days",
        fmt::format("select max({0}) as latest\n{1}\nhaving max({0}) < {2}", column.Value(), From(),
                    column.facts.dialect().Shifted("current_date", -90, "day")));
  }

  void OnText(const SubjectColumn& column) {
    const std::string name = column.Spelled();
    if (column.facts.IsKey() || column.facts.IsCategory()) {
      Add("is_trimmed", &column, "is never empty or padded with spaces",
          Where(fmt::format("{0} = '' or {0} <> trim({0})", name)));
    }
    Add("not_blank", &column, "is never empty text", Where(fmt::format("trim({}) = ''", name)))
        .generic = {"dbt_utils.not_empty_string"};
  }

  const Subject& subject_;
  std::vector<Candidate>& all_;
};

bool RefersTo(const SubjectColumn& column, const Subject& parent, const SubjectColumn& key,
              const Joins& joins) {
  if (!column.origin || !key.origin || column.origin == key.origin) return false;
  if (column.facts.column.family != key.facts.column.family) return false;
  return joins.contains(std::minmax(*column.origin, *key.origin)) || IsNamedAfter(column, parent);
}

}  // namespace

std::string YamlText(const std::string& text) {
  static const std::set<std::string> kNotText = {"on", "off", "yes", "no", "true", "false", "null"};
  const bool is_call = text.ends_with("')");
  const bool is_plain = text.find_first_of(is_call ? ":#" : ":# \"',[]") == std::string::npos;
  return is_plain && !kNotText.contains(Lower(text)) ? text : Dump(text);
}

double RoundUp(double number) {
  const double power = std::pow(10, std::floor(std::log10(number)));
  for (const double step : {1, 2, 5}) {
    if (step * power >= number * (1 - 1e-9)) return step * power;
  }
  return 10 * power;
}

double RoundDown(double number) { return 1 / RoundUp(1 / number); }

void ChooseSeverity(const std::string& severity, std::vector<Candidate>& candidates) {
  for (Candidate& each : candidates) {
    each.warns = severity == "warn" || (severity != "error" && !each.is_structural);
    if (each.generic) each.generic->warns = each.warns;
  }
}

std::vector<Candidate> Propose(const std::vector<Subject>& subjects, const Joins& joins) {
  std::vector<const SubjectColumn*> keys;
  keys.reserve(subjects.size());
  for (const Subject& subject : subjects) keys.push_back(PrimaryKeyOf(subject, subjects));
  std::vector<Candidate> all;
  for (std::size_t at = 0; at < subjects.size(); ++at) {
    if (subjects[at].rows == 0) continue;
    Proposer proposer(subjects[at], all);
    for (const SubjectColumn& column : subjects[at].columns) {
      proposer.OnColumn(column, &column == keys[at]);
      // Two keys that match today need not tomorrow: not every customer has a profile.
      for (std::size_t other = 0; other < subjects.size() && &column != keys[at]; ++other) {
        if (keys[other] != nullptr && RefersTo(column, subjects[other], *keys[other], joins))
          proposer.Relationship(column, subjects[other], *keys[other]);
      }
    }
    proposer.OnRows(keys[at]);
  }
  return all;
}

}  // namespace firedamp::suggest
