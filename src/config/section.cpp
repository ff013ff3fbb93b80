#include "config/section.hpp"

#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::config {
namespace {

std::size_t EditDistance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

// YAML 1.1 reads "5%" and "1e-3" as text.
double NumberIn(const Json& value) {
  if (value.is_number()) return value.get<double>();
  if (!value.is_string()) return NAN;
  const std::string_view text = Trim(value.get_ref<const std::string&>());
  long double read = NAN;
  const std::string_view unit = Trim(ReadNumber(text, read));
  const auto number = static_cast<double>(read);
  return unit.empty() ? number : unit == "%" ? number / 100 : NAN;
}

}  // namespace

std::string Nearest(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string wanted = Lower(word.substr(0, 100));
  std::string nearest;
  std::size_t least = std::max<std::size_t>(2, wanted.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::string name = Lower(candidate.substr(candidate.rfind('.') + 1));
    std::size_t distance = EditDistance(wanted, name);
    if (wanted.size() >= 3 && (Contains(name, wanted) || Contains(wanted, name))) {
      distance = std::min<std::size_t>(distance, 2);
    }
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

Section::Section(const Json& value, std::string file, std::string path)
    : value_(value), file_(std::move(file)), path_(std::move(path)) {
  if (!value.is_null() && !value.is_object()) {
    Fail("{}: {} must be a mapping of `key: value` lines. Check its indentation.", file_,
         path_.empty() ? "the file" : "`" + path_.substr(0, path_.size() - 1) + "`");
  }
}

const Json& Section::Take(const std::string& key) {
  if (!Has(known_, key)) known_.push_back(key);
  return Member(value_, key);
}

Section Section::Child(const std::string& key) { return Nested(Take(key), key); }

Section Section::Nested(const Json& value, const std::string& key) const {
  return {value, file_, path_ + key + "."};
}

void Section::Read(const std::string& key, std::string& text) {
  if (Take(key).is_structured()) Refuse(key, "must be one value, not a list or a mapping");
  if (!Take(key).is_null()) text = Trim(TextOf(value_, key));
}

void Section::Read(const std::string& key, std::vector<std::string>& list) {
  const Json& value = Take(key);
  if (value.is_null()) return;
  list = Strings(value);
  if (value.is_object() || list.size() != value.size()) {
    Refuse(key, "must be a list of names or patterns. Put quotes around each");
  }
  if (value.is_string()) list = Split(value.get_ref<const std::string&>(), ',');
  for (std::string& name : list) name = std::string(Trim(name));
  std::erase(list, "");
}

void Section::Read(const std::string& key, double& number, double least, double most) {
  if (Take(key).is_null()) return;
  number = NumberIn(Take(key));
  if (std::isnan(number) || number < least || number > most) {
    Refuse(key, fmt::format("must be a number from {} to {}, not {}", least, most,
                            OneLine(Dump(Take(key)), 40)));
  }
}

void Section::Read(const std::string& key, int& number, int least, int most) {
  double exact = number;
  Read(key, exact, least, most);
  if (exact != std::floor(exact)) Refuse(key, "must be a whole number");
  number = static_cast<int>(exact);
}

std::size_t Section::IndexAmong(const std::string& key,
                                const std::vector<std::string>& names) const {
  const auto found = std::find(names.begin(), names.end(), Lower(Trim(TextOf(value_, key))));
  if (found == names.end()) Refuse(key, "must be one of " + Join(names, ", "));
  return found - names.begin();
}

void Section::Refuse(const std::string& key, std::string_view complaint) const {
  Fail("{}: `{}{}` {}.", file_, path_, OneLine(key, 100), complaint);
}

void Section::Finish(const std::vector<std::string>& elsewhere) const {
  for (const auto& [key, value] : value_.items()) {
    if (Has(known_, key)) continue;
    std::vector<std::string> candidates = known_;
    candidates.insert(candidates.end(), elsewhere.begin(), elsewhere.end());
    const std::string nearest = Nearest(key, candidates);
    if (nearest.empty()) Refuse(key, "is not a setting. The keys here are " + Join(known_, ", "));
    Fail("{}: `{}{}` is not a setting. Did you mean `{}`?", file_, path_, OneLine(key, 100),
         nearest);
  }
}

}  // namespace firedamp::config
