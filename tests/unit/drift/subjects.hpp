#pragma once

#include <gmock/gmock.h>

#include "../profile/table.hpp"
#include "drift/assess.hpp"

namespace firedamp::drift {

using namespace fixtures;
using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

/// Each as "column metric severity".
inline std::vector<std::string> Signals(const Assessment& assessment) {
  std::vector<std::string> lines;
  for (const Signal& signal : assessment.signals) {
    lines.push_back((signal.column.empty() ? "" : signal.column + " ") + NameOf(signal.metric) +
                    " " + NameOf(signal.Headline().second.severity));
  }
  return lines;
}

inline Assessment Between(const Table& before, Seconds then, const Table& after, Seconds now,
                          const config::NodeSettings& settings = {}) {
  const profile::RelationProfile reference = ProfileOf(before, then, settings);
  const profile::RelationProfile current = ProfileOf(after, now, settings);
  return Assess({.current = current,
                 .reference = &reference,
                 .settings = settings,
                 .habits = Learn({}, nullptr, reference)});
}

}  // namespace firedamp::drift
