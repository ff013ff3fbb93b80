#include <algorithm>

#include "fuzz_target.hpp"
#include "proof/claims.hpp"

void firedamp::ReadUntrusted(std::string_view bytes) {
  const auto breaks = std::ranges::count(bytes, '\n') + std::ranges::count(bytes, '\r');
  int last_line = 0;
  for (const proof::Claim& claim : proof::FindClaims(bytes)) {
    Require(claim.line > last_line && claim.line <= breaks + 1 && !claim.text.empty());
    last_line = claim.line;
  }
}
