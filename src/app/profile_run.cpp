#include "app/profile_run.hpp"

#include <algorithm>

#include "cause/fields.hpp"
#include "core/clock.hpp"
#include "core/engine_message.hpp"
#include "core/hash.hpp"
#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "profile/rescan.hpp"
#include "store/encoding.hpp"
#include "store/versions.hpp"
#include "warehouse/deadline.hpp"

namespace firedamp::app {
namespace {

constexpr int kMostConnections = 8;
constexpr std::int64_t kLeastMemoryEach = 128'000'000;

void AddWithAncestors(const dbt::Manifest& manifest, const std::string& id,
                      std::set<std::string>& ids) {
  const dbt::Node* node = manifest.Find(id);
  if (node == nullptr || !ids.insert(id).second) return;
  for (const std::string& parent : node->parents) AddWithAncestors(manifest, parent, ids);
}

}  // namespace

profile::Moment ParseAsOf(const std::string& text) {
  const std::optional<profile::Moment> moment =
      profile::ParseMoment(text.empty() ? UtcNow() : text);
  if (!moment) {
    Fail(
        "--as-of '{}' is not an ISO 8601 time. Write it as 2026-03-01, 2026-03-01T06:00 or "
        "2026-03-01T06:00:00+01:00.",
        text);
  }
  return *moment;
}

ProfileRun::ProfileRun(Watch& watch, const profile::Moment& as_of) : watch_(watch) {
  Session& session = watch.session();
  std::map<std::string, config::NodeSettings> wanted;
  std::map<std::string, profile::Seconds> wall_clocks;
  std::set<std::string> needed;
  std::vector<const dbt::Node*> nodes = watch.StoredNodes();
  for (const dbt::Node* node : nodes) {
    if (!watch.IsWatched(*node) || !watch.IsSelected(*node)) continue;
    const std::string& zone =
        (wanted[node->id] = watch.config().For(profile::NamesOf(*node))).time_zone;
    if (!wall_clocks.contains(zone))
      wall_clocks[zone] = profile::WallClock(session.host(), as_of, zone);
    AddWithAncestors(watch.manifest(), node->id, needed);
  }
  if (wanted.empty()) {
    Fail(
        "There is no source, seed, snapshot or model to watch. Check --select, and `include` and "
        "`exclude` in {}.",
        config::kFileName);
  }
  std::erase_if(nodes, [&](const dbt::Node* node) { return !needed.contains(node->id); });

  const std::int64_t memory =
      config::ParseMemoryLimit(watch.config().memory_limit, "--memory-limit");
  const int workers = static_cast<int>(
      std::min<std::int64_t>({session.threads(), kMostConnections, std::ssize(wanted),
                              std::max<std::int64_t>(1, memory / kLeastMemoryEach)}));
  // Half the memory is the engine's. A second thread lets one large table use an idle core.
  resources_ = {std::max(session.threads() / workers, std::min(2, session.threads())),
                memory / 2 / workers, session.MakeStateDir()};
  for (int worker = 0; worker < workers; ++worker) {
    connections_.push_back(session.engine().Connect(
        session.host(), session.profile().target,
        {.threads = resources_.threads,
         .memory_limit =
             fmt::format("{}KB", std::max(kLeastMemoryEach / 2, resources_.memory_bytes) / 1000),
         .spill_folder = session.state_dir() / fmt::format("spill-{}", worker)}));
  }

  const warehouse::Engine& engine = session.engine();
  ForEach(nodes, [&](const dbt::Node& node, warehouse::Connection& connection) {
    const warehouse::Columns described = engine.Describe(connection, node.relation);
    const std::string whole =
        wanted.contains(node.id) ? engine.WholeTable(connection, node.relation) : "";
    const std::lock_guard lock(mutex_);
    for (const warehouse::Column& column : described) columns_[node.id].push_back(column.name);
    const auto settings = wanted.find(node.id);
    if (settings == wanted.end()) return;
    plans_[node.id] = profile::MakePlan(node, described, settings->second,
                                        wall_clocks.at(settings->second.time_zone));
    plans_[node.id].relation = whole;
    costs_[node.id];
  });
  std::erase_if(failures_, [&](const auto& failure) { return !wanted.contains(failure.first); });
}

void ProfileRun::ForEach(const std::vector<const dbt::Node*>& nodes,
                         const std::function<void(const dbt::Node&, warehouse::Connection&)>& job) {
  std::vector<std::unique_ptr<warehouse::Deadline>> cancellers;
  for (const auto& connection : connections_)
    cancellers.push_back(std::make_unique<warehouse::Deadline>(*connection));
  ParallelFor(
      nodes.size(), static_cast<int>(connections_.size()), [&](int worker, std::size_t item) {
        const double most_seconds = since_budgeted_ ? watch_.config().max_seconds : 0;
        const auto seconds_left = [&] { return most_seconds - since_budgeted_->Seconds(); };
        const auto run = [&](warehouse::Connection& connection) {
          try {
            if (most_seconds > 0 && seconds_left() > 0) cancellers[worker]->Allow(seconds_left());
            if (most_seconds == 0 || seconds_left() > 0) return job(*nodes[item], connection);
          } catch (const warehouse::SqlError&) {
            if (most_seconds == 0 || seconds_left() > 0) throw;
          }
          Fail("The budget of {:g} seconds ran out. Raise max_seconds, or set lookback_days.",
               most_seconds);
        };
        try {
          if (!budget_) return run(*connections_[worker]);
          warehouse::BudgetedConnection budgeted(*AsServer(watch_.session().engine()),
                                                 *connections_[worker], *budget_);
          run(budgeted);
        } catch (const warehouse::SqlError& error) {
          ThrowIfInterrupted();
          const bool out_of_memory = std::string_view(error.what()).starts_with("Out of Memory");
          const bool is_outage = error.kind() == warehouse::SqlError::Kind::kUnavailable;
          const char* remedy = out_of_memory ? "Raise --memory-limit."
                               : is_outage   ? "Run this again once the warehouse allows it."
                                             : "Build it, or exclude it in firedamp.yml.";
          const std::lock_guard lock(mutex_);
          failures_[nodes[item]->id] =
              fmt::format("{}{} {}", kCannotBeRead, EngineMessage(error.what()), remedy);
        } catch (const Error& error) {
          const std::lock_guard lock(mutex_);
          failures_[nodes[item]->id] = error.what();
        }
      });
}

void ProfileRun::PlanMasks(const lineage::ColumnSet& masked) {
  for (auto& [id, plan] : plans_) {
    for (profile::Column& column : plan.layout.columns)
      column.masked = masked.contains({id, column.name});
    if (!masked.contains({id, plan.layout.day_column})) continue;
    plan.layout = {plan.layout.columns};
    plan.day_reason = "its date comes from a masked column";
    plan.scan_from = profile::kWhole;
  }
}

std::vector<const dbt::Node*> ProfileRun::PlannedNodes() const {
  std::vector<const dbt::Node*> nodes;
  for (const auto& [id, plan] : plans_) {
    if (!failures_.contains(id)) nodes.push_back(watch_.manifest().Find(id));
  }
  return nodes;
}

void ProfileRun::SkipUnchanged(const lineage::ColumnSet& feeding_masks, bool may_skip) {
  const warehouse::Server* server = AsServer(watch_.session().engine());
  if (server == nullptr) return;
  std::map<std::string, warehouse::TableVersion> earlier;
  for (const dbt::Node* node : PlannedNodes()) {
    const std::string& settings = versions_[node->id].first =
        Digest(Dump({node->relation, store::Encode(plans_.at(node->id).layout),
                     cause::ColumnsOf(feeding_masks, node->id),
                     config::ToJson(watch_.config().For(profile::NamesOf(*node)))}));
    earlier[node->id] =
        may_skip ? store::ReadTableVersion(watch_.history().database(), node->id, settings)
                 : warehouse::TableVersion();
  }
  ForEach(PlannedNodes(), [&](const dbt::Node& node, warehouse::Connection& connection) {
    if (node.materialized == "view") return;
    profile::Plan& plan = plans_.at(node.id);
    const int day = plan.layout.Find(plan.layout.day_column);
    const warehouse::TableVersion& was = earlier.at(node.id);
    warehouse::TableVersion& now = versions_.at(node.id).second;
    now = server->VersionOf(connection, node.relation, day < 0 ? nullptr : &plan.columns[day],
                            was.stamp);
    const std::optional<profile::Bucket> from = profile::ScanFrom(was, now, plan);
    costs_.at(node.id).is_unchanged = !from;
    plan.scan_from = from.value_or(plan.scan_from);
    if (!from) now = was;
  });
}

void ProfileRun::SaveVersion(store::RunNumber run, const std::string& id) {
  if (!versions_.contains(id)) return;
  store::SaveTableVersion(watch_.history().database(), run, id, versions_[id].first,
                          versions_[id].second);
}

void ProfileRun::Estimate() {
  const warehouse::Server* server = AsServer(watch_.session().engine());
  if (server == nullptr) return;
  ForEach(PlannedNodes(), [&](const dbt::Node& node, warehouse::Connection& connection) {
    ScanCost& cost = costs_.at(node.id);
    std::int64_t total = 0;
    for (const std::string& sql : profile::Statements(*server, plans_.at(node.id))) {
      const auto bytes = cost.is_unchanged ? 0 : server->BytesToScan(connection, sql);
      if (!bytes) return;
      total += *bytes;
    }
    cost.estimated_bytes = total;
  });
}

void ProfileRun::EnforceBudgets() {
  if (const std::string& most = watch_.config().max_bytes; !most.empty()) {
    const std::int64_t allowed = config::ParseSize(most, "--max-bytes");
    Estimate();
    std::multimap<std::int64_t, std::string, std::greater<>> largest;
    std::int64_t total = 0;
    for (const dbt::Node* node : PlannedNodes()) {
      const std::optional<std::int64_t> bytes = costs_.at(node->id).estimated_bytes;
      if (!bytes) {
        Fail(
            "max_bytes is set, but the warehouse cannot estimate a scan of {}, so nothing was "
            "scanned. "
            "Set max_seconds in its place.",
            node->name);
      }
      total += *bytes;
      largest.emplace(*bytes, fmt::format("{} ({})", node->name, Bytes(*bytes)));
    }
    std::vector<std::string> names;
    for (const auto& [bytes, name] : largest) names.push_back(name);
    if (total > allowed) {
      Fail(
          "This run would scan {}, and the budget is {}, so nothing was scanned. The largest: {}. "
          "Raise max_bytes, set lookback_days, or exclude some.",
          Bytes(total), Bytes(allowed), ListSome(names, 3));
    }
    budget_.emplace().allowed = allowed;
  }
  since_budgeted_.emplace();
}

void ProfileRun::Measure(
    const std::function<profile::Detail(const std::string& id)>& detail_of,
    const std::function<void(const std::string& id, profile::RelationProfile)>& take) {
  const std::vector<const dbt::Node*> nodes = PlannedNodes();
  Session& session = watch_.session();
  const warehouse::Engine& engine = session.engine();
  session.progress().Stage("Profiling", nodes.size());
  // A failure to keep a profile is the whole run's, not that node's.
  std::exception_ptr fatal;
  const auto with_history = [&](const std::function<void()>& step) {
    const std::lock_guard lock(mutex_);
    try {
      if (!fatal) step();
    } catch (const Error&) {
      fatal = std::current_exception();
    }
    return !fatal;
  };
  ForEach(nodes, [&](const dbt::Node& node, warehouse::Connection& connection) {
    profile::Detail detail;
    const profile::Plan& plan = plans_.at(node.id);
    ScanCost& cost = costs_.at(node.id);
    profile::RelationProfile measured;
    const bool has_history = with_history([&] {
      detail = detail_of(node.id);
      if (cost.is_unchanged)
        measured = profile::Unchanged(watch_.history().LatestProfile(node.id), plan.as_of, detail);
    });
    if (!has_history) return;
    if (!cost.is_unchanged) {
      const Stopwatch clock;
      const std::int64_t billed = connection.BytesBilled().value_or(0);
      measured = profile::MeasureInDetail(engine, connection, plan, resources_, detail);
      cost.seconds = clock.Seconds();
      if (connection.BytesBilled()) cost.billed_bytes = *connection.BytesBilled() - billed;
    }
    with_history([&] {
      take(node.id, std::move(measured));
      session.progress().Step();
    });
  });
  connections_.clear();  // So that the warehouse is free for a writer.
  if (fatal) std::rethrow_exception(fatal);
}

}  // namespace firedamp::app
