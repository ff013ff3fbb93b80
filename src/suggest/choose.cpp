#include "suggest/choose.hpp"

#include <algorithm>
#include <optional>

namespace firedamp::suggest {
namespace {

// `cover` counts the chosen tests that close each miss.
std::optional<std::size_t> BestOffer(const std::vector<Offer>& offers,
                                     const std::vector<int>& harms, const std::vector<int>& cover,
                                     bool has_routine) {
  std::optional<std::size_t> best;
  std::pair<int, int> best_worth;
  for (std::size_t at = 0; at < offers.size(); ++at) {
    if (has_routine && offers[at].is_routine) continue;
    int gain = 0;
    for (const std::size_t miss : offers[at].closes) gain += cover[miss] == 0 ? harms[miss] : 0;
    const std::pair worth(gain + offers[at].bonus, offers[at].preference);
    if (gain > 0 && (!best || worth > best_worth)) {
      best = at;
      best_worth = worth;
    }
  }
  return best;
}

}  // namespace

std::vector<std::size_t> Choose(const std::vector<Offer>& offers, const std::vector<int>& harms,
                                std::size_t limit) {
  std::vector<std::size_t> chosen;
  std::vector<int> cover(harms.size());
  while (chosen.size() < limit) {
    const bool has_routine =
        std::ranges::any_of(chosen, [&](std::size_t at) { return offers[at].is_routine; });
    const std::optional<std::size_t> best = BestOffer(offers, harms, cover, has_routine);
    if (!best) break;
    chosen.push_back(*best);
    for (const std::size_t miss : offers[*best].closes) ++cover[miss];
    for (std::size_t at = chosen.size(); at-- > 0;) {
      const std::set<std::size_t>& closes = offers[chosen[at]].closes;
      if (std::ranges::any_of(closes, [&](std::size_t miss) { return cover[miss] == 1; })) continue;
      for (const std::size_t miss : closes) --cover[miss];
      chosen.erase(chosen.begin() + static_cast<std::ptrdiff_t>(at));
    }
  }
  return chosen;
}

}  // namespace firedamp::suggest
