#include "app/hunt_setup.hpp"

#include <charconv>

#include "app/unmatched_patterns.hpp"
#include "config/config.hpp"
#include "core/text.hpp"
#include "warehouse/server.hpp"

namespace firedamp::app {

namespace {

constexpr std::int64_t kDefaultSampleRows = 10'000;
constexpr double kSecondsForAQuery = 10;
constexpr double kSecondsWithAQueue = 120;

void ReadShard(const std::string& text, hunt::Options& options) {
  const std::vector<std::string> parts = Split(text, '/');
  const auto read = [&](std::size_t at, std::size_t& number) {
    const char* end = parts[at].data() + parts[at].size();
    return !parts[at].empty() && std::from_chars(parts[at].data(), end, number).ptr == end;
  };
  if (parts.size() != 2 || !read(0, options.shard) || !read(1, options.shards) ||
      options.shard < 1 || options.shard > options.shards) {
    Fail("--shard {} is not K/N with K from 1 to N. For the first of four, pass --shard 1/4.",
         text);
  }
  --options.shard;
}

}  // namespace

hunt::Options ForHunt(const HuntOptions& options) {
  hunt::Options result{.catalogue = faults::CatalogueNamed(options.catalogue),
                       .through_dbt = options.executor == "dbt",
                       .prune = !options.no_prune,
                       .limit = options.limit,
                       .verify = options.verify,
                       .dbt_minutes = options.dbt_minutes,
                       .budget_seconds = options.sandbox.budget_seconds};
  if (!options.shard.empty()) ReadShard(options.shard, result);
  return result;
}

replay::Options ForSandbox(Session& session, const SandboxOptions& options,
                           faults::Catalogue catalogue) {
  // An unsupported adapter is refused here, before anything is written.
  const warehouse::Server* server = AsServer(session.engine());
  const bool is_metered = server != nullptr && server->IsMetered();
  const bool samples_unasked = is_metered && !options.sample_rows;
  const dbt::Flags& flags = session.project().flags;
  if (flags.defer && flags.state.empty() && server != nullptr)
    session.progress().Warn(
        "--defer has no effect without --state, so the whole project is built.");
  replay::Options result{
      .state_dir = session.MakeStateDir(),
      .threads = session.threads(),
      .number_by_position = catalogue == faults::Catalogue::kClassic,
      .fresh = options.fresh,
      .timeout_seconds =
          options.timeout_seconds.value_or(is_metered ? kSecondsWithAQueue : kSecondsForAQuery),
      .sample_rows = options.sample_rows.value_or(samples_unasked ? kDefaultSampleRows : 0),
      .samples_unasked = samples_unasked,
      .with_unit_tests = options.with_unit_tests,
      .most_hours = options.most_hours,
      .budget_seconds = options.budget_seconds,
      .local = options.local};
  if (!options.memory_limit.empty()) {
    result.memory_limit =
        fmt::format("{}B", config::ParseMemoryLimit(options.memory_limit, "--memory-limit"));
  }
  return result;
}

HuntSetup::HuntSetup(Session& session, const SandboxOptions& options, faults::Catalogue catalogue)
    : replay(session.host(), session.progress(), session.project(), session.profile(),
             ForSandbox(session, options, catalogue)),
      cache(session.state_dir() / "hunt-results.log", options.fresh) {
  const config::Config config = config::Load(session.host(), session.project().root);
  std::map<std::string, std::vector<std::string>> columns;
  for (const auto& [id, unit] : replay.pipeline().positions) {
    for (const warehouse::Column& column : replay.pipeline()[unit].clean.columns)
      columns[id].push_back(column.name);
  }
  WarnOfUnmatchedNodes(session.progress(), config, replay.baseline().manifest);
  WarnOfUnmatchedColumns(session.progress(), config, replay.baseline().manifest, columns);
}

}  // namespace firedamp::app
