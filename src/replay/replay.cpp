#include "replay/replay.hpp"

#include "core/clock.hpp"
#include "core/hash.hpp"
#include "core/parallel.hpp"
#include "dbt/code_digest.hpp"
#include "replay/clean_build.hpp"
#include "replay/cost.hpp"
#include "replay/dependence.hpp"
#include "replay/discover.hpp"
#include "replay/enforced.hpp"
#include "replay/later_run.hpp"
#include "replay/limits.hpp"
#include "replay/query_trial.hpp"
#include "replay/sample.hpp"
#include "sandbox/dbt_build.hpp"
#include "warehouse/refusal.hpp"
#include "warehouse/server.hpp"

namespace firedamp::replay {
namespace {

constexpr int kMostSessionsForBatches = 4;

Catalog CatalogOf(const warehouse::Engine& engine, warehouse::Connection& connection,
                  const Json& target, const sandbox::Containment& containment) {
  const auto [database, schema] = engine.SearchedSchema(connection, target);
  return {database,
          schema,
          [&](const std::string& relation) {
            warehouse::Columns columns;
            warehouse::Refusal([&] { columns = engine.Describe(connection, relation); });
            return !columns.empty();
          },
          [&](const QualifiedName& name) { return containment.Relocated(name); },
          &engine,
          [&](const std::string& id) { return containment.OriginalOf(id); }};
}

}  // namespace

Replay::Replay(Host& host, Progress& progress, const dbt::Project& project,
               const dbt::Profile& profile, Options options)
    : options_(std::move(options)),
      engine_(warehouse::EngineFor(profile.adapter)),
      sandbox_(host, progress, project, profile, options_.state_dir, options_.state_dir,
               options_.memory_limit, {}, options_.sample_rows),
      replayers_(options_.threads),
      dbt_trials_(options_.threads),
      holds_(options_.threads) {
  sandbox_.Build(progress, options_.fresh, options_.with_unit_tests);
  if (!sandbox_.containment().LargeInputs().empty()) BuildOnSample(progress);
  if (!Load() || !AgreesWithDbt(progress)) {
    shared_.reset();
    slices_.reset();
    slices_scratch_.reset();
    in_copy_.reset();
    sandbox_.Build(progress, true, options_.with_unit_tests);
    Load();
    AgreesWithDbt(progress);
  }
  CheckLaterRuns(pipeline_, baseline().manifest, project.settings, engine_, shared_->scratch());
  TraceColumns(pipeline_, engine_.dialect(), copy().parser());
  if (const warehouse::Server* server = AsServer(engine_)) {
    batcher_ =
        std::make_unique<warehouse::Batcher>([this] { return sandbox_.containment().Connect(); },
                                             std::min(options_.threads, kMostSessionsForBatches),
                                             server->dialect().MostWeightInABatch());
    for (const UnitId id : FailingAsQueries({pipeline_, engine_, *batcher_, 0}))
      pipeline_.nodes[id].limits.needs_tables = true;
  }
  std::set<std::string> steady = Noted("steady");
  unstable_.merge(RepeatNullControl(pipeline_, replayer(0), batcher_ != nullptr, steady));
  sandbox_.baseline().notes["steady"] = steady;
  SaveNotes(copy(), baseline());
  if (options_.local && batcher_) {
    progress.Stage("Copying the rows into DuckDB", 0);
    local_ = std::make_unique<LocalReplay>(host, pipeline_, engine_, shared_->connection(),
                                           options_.timeout_seconds);
  }
  const std::string project_digest = sandbox_.CodeDigest() + Dump(baseline().notes.at("data"));
  DeriveKeys(pipeline_, engine_.dialect(), project_digest, JinjaBelowQueries(project_digest));
}

// What these compile to on other data depends on their Jinja, and not just on today's SQL.
std::map<UnitId, std::string> Replay::JinjaBelowQueries(const std::string& project_digest) const {
  std::set<UnitId> querying;
  for (UnitId id = 0; id < pipeline_.nodes.size(); ++id) {
    if (pipeline_[id].limits.compile_queries) querying.insert(id);
  }
  std::map<UnitId, std::string> digests;
  // On a server the copy's code names this run's scratch schemas, so its digests never repeat.
  if (querying.empty() || batcher_) {
    for (const UnitId id : querying) digests[id] = project_digest;
    return digests;
  }
  const auto code = dbt::DigestCode(copy().host(), baseline().manifest, copy().root(),
                                    dbt::ProjectVars(copy().host(), copy().project()));
  for (const UnitId id : pipeline_.Downstream(querying)) {
    const dbt::NodeCode& own = code.at(pipeline_[id].id);
    digests[id] = own.Whole() + baseline().computed_variables;
    for (const std::string& name : own.environment)
      digests[id] += Digest(GetEnv(name).value_or(""));
  }
  return digests;
}

Pipeline Replay::DiscoverVersion(const sandbox::Baseline& version, const sandbox::ProjectCopy& copy,
                                 const sandbox::Containment& containment) {
  Pipeline found =
      Discover(sandbox_.copy().parser(), version, BuiltSources(version.manifest, copy),
               CatalogOf(engine_, shared_->connection(), copy.profile().target, containment));
  MarkLimitsOfReplay(copy.host(), version.manifest, found);
  return found;
}

// The first build had the large inputs empty, and shows how the tables join.
void Replay::BuildOnSample(Progress& progress) {
  progress.Stage("Taking the sample", 0);
  Connect();
  Slice();
  std::map<std::string, std::string> tables;
  for (const auto& [id, sample] : slices_.value_or(Slices())) {
    if (sample.is_in_dbts_build) tables[id] = sample.slice;
  }
  sandbox_.containment().ReadSlices(tables);
  shared_.reset();
  in_copy_.reset();
  sandbox_.Build(progress, true, options_.with_unit_tests);
}

void Replay::Slice() {
  slices_scratch_ = sandbox_.containment().Open(copy(), "slices");
  slices_ = SliceInputs(pipeline_, copy().parser(), engine_, *slices_scratch_, options_.sample_rows,
                        sandbox_.containment().LargeInputs());
}

void Replay::Connect() {
  in_copy_.emplace(copy().root());
  fingerprints_ = std::make_unique<CleanFingerprints>();
  shared_ = std::make_unique<Replayer>(
      pipeline_, engine_, sandbox_.containment().Open(copy(), "clean"), *fingerprints_, 0);
  pipeline_ = DiscoverVersion(baseline(), copy(), sandbox_.containment());
}

// False if the baseline was built on other data, or on another day by code that reads the date.
bool Replay::Load() {
  Connect();
  warehouse::Connection& connection = shared_->connection();
  // A server has counted the sources already, and seeds are small.
  const auto is_uncounted = [&](const Unit& unit) {
    return unit.IsInput() &&
           (AsServer(engine_) == nullptr || unit.node == nullptr || !options_.samples_unasked);
  };
  if (options_.sample_rows > 0 && !slices_ && std::ranges::any_of(pipeline_.nodes, is_uncounted))
    Slice();
  if (slices_) ApplySlices(*slices_, pipeline_);
  LoadInputs(pipeline_, engine_, shared_->scratch(), options_.number_by_position, *fingerprints_);
  ReadEnforcedConstraints(pipeline_, engine_, connection);
  if (options_.sample_rows == 0)
    RefuseIfTooSlow(pipeline_, baseline().results, options_.threads, options_.most_hours,
                    options_.budget_seconds);

  Json& notes = sandbox_.baseline().notes;
  if (!notes.contains("routines"))
    notes["routines"] = sandbox_.containment().DigestOfRoutines(connection);
  const Json setting = {sandbox_.EnvironmentDigest(), notes["routines"],
                        options_.number_by_position};
  Json data = Json::object();
  for (Unit& unit : pipeline_.nodes) {
    if (unit.limits.reads_clock) data["day"] = UtcNow().substr(0, 10);
    if (unit.clean.numbered.empty()) continue;
    const Fingerprint& print = fingerprints_->Of(unit, engine_, connection);
    Json contents = {print.rows, print.contents, print.columns};
    for (const warehouse::Column& column : unit.clean.columns)
      contents.push_back({column.name, column.type});
    for (const EnforcedConstraints::Rule& rule : unit.enforced.rules)
      contents.push_back(rule.breach.Render([&](UnitId id) { return pipeline_[id].id; }));
    contents.push_back({unit.enforced.not_null, unit.enforced.unique, unit.enforced.checks,
                        unit.enforced.foreign_keys.size()});
    data[unit.id] = Digest(Dump(contents));
    unit.key = Digest(Dump({setting, data[unit.id]}));
  }
  // What a foreign key accepts depends on the rows at its other end.
  for (Unit& unit : pipeline_.nodes) {
    for (const EnforcedConstraints::Rule& rule : unit.enforced.rules) {
      for (const UnitId id : rule.breach.holes)
        unit.key = Digest(unit.key + TextOf(data, pipeline_[id].id));
    }
  }
  return IsAsNoted("data", data);
}

// False if replay and a kept build disagree where they did not before: the build may be stale.
bool Replay::AgreesWithDbt(Progress& progress) {
  progress.Stage("Replaying that build", pipeline_.nodes.size());
  std::set<std::string> agreed = Noted("agreed");
  unstable_ = BuildCleanData(pipeline_, baseline(), engine_, *shared_, progress, agreed);
  sandbox_.baseline().notes["agreed"] = agreed;
  std::set<std::string> disputed;
  for (UnitId id = 0; id < pipeline_.nodes.size(); ++id) {
    if (unstable_.contains(id) || pipeline_[id].limits.needs_dbt.starts_with(kReplayDiffers))
      disputed.insert(pipeline_[id].id);
  }
  // The user's tables are trusted only where replay has just made the same.
  const auto is_unchecked = [](const Unit& unit) {
    return !unit.limits.needs_dbt.empty() || unit.sample.is_sampled;
  };
  if (baseline().is_users &&
      (!disputed.empty() || std::ranges::any_of(pipeline_.nodes, is_unchecked)))
    return false;
  return IsAsNoted("disputed", disputed);
}

std::set<std::string> Replay::Noted(const char* key) const {
  const std::vector<std::string> noted = Strings(Member(baseline().notes, key));
  return {noted.begin(), noted.end()};
}

bool Replay::IsAsNoted(const char* key, const Json& value) {
  return *sandbox_.baseline().notes.emplace(key, value).first == value;
}

std::unique_lock<std::recursive_mutex> Replay::Hold(int worker) {
  return std::unique_lock(holds_[worker % threads()]);
}

warehouse::Connection& Replay::connection(int worker) {
  return batcher_ ? *batcher_ : replayer(worker).connection();
}

void Replay::ForEach(std::size_t items,
                     const std::function<void(int worker, std::size_t item)>& job,
                     int most_workers) {
  if (batcher_) return batcher_->ForEach(items, std::max(most_workers, threads()), job);
  ParallelFor(items, threads(), job);
}

Trial Replay::Try(int worker, const Request& request) {
  if (!batcher_ || request.through_dbt) return Run(worker, request);
  std::optional<Trial> trial = local_ ? local_->Run(request) : std::nullopt;
  if (!trial)
    trial = RunAsQueries({pipeline_, engine_, *batcher_, options_.timeout_seconds}, request);
  return trial ? *std::move(trial) : Run(worker, request);
}

Replayer& Replay::replayer(int worker) {
  worker %= threads();
  std::unique_ptr<Replayer>& replayer = replayers_.at(worker);
  if (!replayer) {
    replayer = std::make_unique<Replayer>(
        pipeline_, engine_, sandbox_.containment().Open(copy(), fmt::format("w{}", worker)),
        *fingerprints_, options_.timeout_seconds);
  }
  return *replayer;
}

Trial Replay::Run(int worker, Request request) {
  const auto hold = Hold(worker);
  worker %= threads();
  for (const auto& [model, sql] : request.new_sql) {
    request.edits.push_back({model, Templates(pipeline_).Of(copy().parser().Parse(sql))});
  }
  if (!request.through_dbt) return replayer(worker).Run(request);
  std::unique_ptr<DbtTrials>& trials = dbt_trials_.at(worker);
  if (!trials) {
    trials = std::make_unique<DbtTrials>(sandbox_.CopyForTrials(fmt::format("w{}", worker)), copy(),
                                         baseline(), pipeline_, sandbox_.containment(),
                                         options_.timeout_seconds);
  }
  return trials->Run(request, replayer(worker));
}

}  // namespace firedamp::replay
