#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace firedamp::proof {

inline constexpr std::size_t kMostTextBytes = 1 << 20;

/// A statement that data tests pass.
struct Claim {
  int line = 0;      ///< Where it begins, from 1.
  std::string text;  ///< The lines that it is on, as one.
};

/// At most one for each line, in order. Throws Error if the text is longer than kMostTextBytes.
std::vector<Claim> FindClaims(std::string_view text);

}  // namespace firedamp::proof
