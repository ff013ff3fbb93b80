#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace firedamp {

/// ASCII only, whatever the locale.
std::string Lower(std::string_view text);
std::string_view Trim(std::string_view text);
std::string Join(const std::vector<std::string>& parts, std::string_view separator);
std::vector<std::string> Split(std::string_view text, char separator);
std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to);

inline bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool ContainsAny(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return Contains(text, part); });
}

template <typename Range, typename Value>
bool Has(const Range& range, const Value& value) {
  return std::find(std::begin(range), std::end(range), value) != std::end(range);
}

/// Reads the number with which `text` begins, if it does, and returns the rest. It stands in for
/// std::from_chars, which in Apple's library reads only integers.
std::string_view ReadNumber(std::string_view text, long double& number);

/// "1,234"
std::string Thousands(std::int64_t number);

/// "512 bytes", "1.5 GB"
std::string Bytes(std::int64_t bytes);

/// "1 test", "1,200 tests". Give `plural` where adding an s is wrong.
std::string Count(std::int64_t number, std::string_view noun, std::string_view plural = "");

/// "a, b, c and 4 more"
std::string ListSome(const std::vector<std::string>& items, std::size_t most);

/// Runs of white space become one space, and text past `most` bytes becomes "...".
std::string OneLine(std::string_view text, std::size_t most);

/// Replaces control characters other than line feeds, so that text cannot steer a terminal.
std::string Printable(std::string_view text);

}  // namespace firedamp
