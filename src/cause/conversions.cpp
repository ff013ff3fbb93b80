#include "cause/conversions.hpp"

#include <fmt/core.h>

#include <cmath>

namespace firedamp::cause {
namespace {

struct Conversion {
  double factor;
  const char* from;
  const char* to;
};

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
    {60, "minutes (or hours)", "seconds (or minutes)"},
    {100, "whole units", "cents"},
    {1000, "seconds (or kilometres)", "milliseconds (or metres)"},
    {1609.344, "miles", "metres"},
    {3600, "hours", "seconds"},
    {86'400, "days", "seconds"},
    {1e6, "whole units", "millionths"},
};

}  // namespace

std::string ConversionLike(double factor, double tolerance) {
  std::string nearest;
  for (const auto& [known, from, to] : kConversions) {
    const double error = std::abs(std::abs(std::log(factor)) - std::log(known));
    if (!(error <= tolerance)) continue;
    tolerance = error;
    nearest = factor > 1 ? fmt::format("{} to {}", from, to) : fmt::format("{} to {}", to, from);
  }
  return nearest;
}

}  // namespace firedamp::cause
