#include "profile/profiler.hpp"

#include "profile/scan.hpp"

namespace firedamp::profile {

RelationProfile Measure(const warehouse::Engine& /*engine*/, warehouse::Connection& connection,
                        const Plan& plan, const Resources& resources) {
  return Scan(*connection.Stream(ScanQuery(plan)), plan, resources);
}

std::vector<std::string> Statements(const warehouse::Engine& /*engine*/, const Plan& plan) {
  return {ScanQuery(plan)};
}

}  // namespace firedamp::profile
