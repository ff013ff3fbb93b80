#include "profile/profiler.hpp"

#include "core/text.hpp"
#include "profile/pushdown.hpp"
#include "profile/scan.hpp"

namespace firedamp::profile {

RelationProfile Measure(const warehouse::Engine& engine, warehouse::Connection& connection,
                        const Plan& plan, const Resources& resources) {
  if (const warehouse::Server* server = AsServer(engine))
    return PushDown(*server, connection, plan);
  return Scan(*connection.Stream(ScanQuery(plan)), plan, resources);
}

void RefuseTooManyBuckets(std::size_t buckets) {
  constexpr std::size_t kMostBuckets = 200'000;
  if (buckets <= kMostBuckets) return;
  Fail(
      "Its day column spans more than {} buckets. Set another day_column, or a wider bucket, in "
      "firedamp.yml.",
      Thousands(kMostBuckets));
}

std::vector<std::string> Statements(const warehouse::Engine& engine, const Plan& plan) {
  if (const warehouse::Server* server = AsServer(engine)) {
    std::vector<std::string> statements = MetricsQueries(server->dialect(), plan);
    const std::vector<std::size_t> coded = CodedColumns(plan);
    if (coded.empty()) return statements;
    statements.push_back(
        fmt::format("-- Only for those of these columns that have at most {} distinct values.\n{}",
                    kMostValues, ValuesQuery(server->dialect(), plan, coded)));
    return statements;
  }
  return {ScanQuery(plan)};
}

}  // namespace firedamp::profile
