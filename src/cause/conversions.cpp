#include "cause/conversions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace firedamp::cause {
namespace {

struct Conversion {
  double factor;
  const char* from;
  const char* to;
  const char* named = "";  // Words for the quantity, if a column must have one in its name.
};

// Of those with one factor, the last that fits is taken.
constexpr Conversion kConversions[] = {
    {1.609344, "miles", "kilometres"},
    {1.852, "nautical miles", "kilometres"},
    {2.204623, "kilograms", "pounds"},
    {2.54, "inches", "centimetres"},
    {3.28084, "metres", "feet"},
    {3.6, "metres a second", "kilometres an hour"},
    {3.785412, "US gallons", "litres"},
    {24, "days", "hours"},
    {25.4, "inches", "millimetres"},
    {28.34952, "ounces", "grams"},
    {60, "minutes", "seconds"},
    {60, "hours", "minutes", "hour"},
    {100, "whole units", "cents"},
    {1000, "whole units", "thousandths"},
    {1000, "kilograms", "grams", "weight kg gram mass"},
    {1000, "kilometres", "metres", "dist km length"},
    {1000, "seconds", "milliseconds", "duration sec _ms time latency epoch elapsed"},
    {1609.344, "miles", "metres"},
    {3600, "hours", "seconds"},
    {86'400, "days", "seconds"},
    {1e6, "whole units", "millionths"},
};

}  // namespace

std::string ConversionLike(const std::string& column, double factor, double tolerance) {
  std::string nearest;
  for (const auto& [known, from, to, named] : kConversions) {
    const auto names_it = [&](const std::string& word) { return Contains(Lower(column), word); };
    if (*named != '\0' && std::ranges::none_of(Split(named, ' '), names_it)) continue;
    const double error = std::abs(std::abs(std::log(factor)) - std::log(known));
    if (!(error <= tolerance)) continue;
    tolerance = error;
    nearest = factor > 1 ? fmt::format("{} to {}", from, to) : fmt::format("{} to {}", to, from);
  }
  return nearest;
}

}  // namespace firedamp::cause
