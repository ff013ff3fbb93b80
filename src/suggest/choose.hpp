#pragma once

#include <set>
#include <vector>

namespace firedamp::suggest {

/// What one verified test would do.
struct Offer {
  std::set<std::size_t> closes;  ///< Positions in the list of misses.
  int bonus = 0;                 ///< Counts as that much more harm, while it closes anything.
  int preference = 0;            ///< Settles ties; after that, the earlier offer wins.
  bool is_routine = false;       ///< Nearly any table could have it, so a patch takes just one.
};

/// The positions of the offers to take: each time, the one that closes the most remaining harm.
/// `harms` has one number for each miss. None that it returns is made needless by the others.
std::vector<std::size_t> Choose(const std::vector<Offer>& offers, const std::vector<int>& harms,
                                std::size_t limit);

}  // namespace firedamp::suggest
