#include "store/history.hpp"

#include <fmt/core.h>

#include "core/clock.hpp"
#include "core/engine_message.hpp"
#include "core/hash.hpp"
#include "core/redaction.hpp"
#include "store/encoding.hpp"
#include "store/incidents.hpp"
#include "store/schema.hpp"

namespace firedamp::store {
namespace {

Run ReadRun(Statement& row) {
  return {row.Integer(), std::string(row.Text()), std::string(row.Text())};
}

}  // namespace

struct History::NodeRun {
  RunNumber run = 0;
  profile::RelationProfile profile;  ///< Without its slices.
  cause::Recipe recipe;
  drift::Habits habits;
};

History::History(const fs::path& file) : database_(OpenHistory(file)) {}

std::optional<Run> History::LatestRun() {
  Statement query(database_, "select * from runs order by run desc limit 1");
  return query.Step() ? std::optional(ReadRun(query)) : std::nullopt;
}

std::vector<Run> History::Runs() {
  std::vector<Run> runs;
  for (Statement query(database_, "select * from runs order by run"); query.Step();)
    runs.push_back(ReadRun(query));
  return runs;
}

std::vector<Run> History::RunsOf(const std::string& id) {
  std::vector<Run> runs;
  Statement query(database_,
                  "select runs.* from node_runs join runs using (run) where node = ? order by run");
  for (query.With(NumberOf(id)); query.Step();) runs.push_back(ReadRun(query));
  return runs;
}

Run History::AddRun(const std::string& as_of) {
  Statement(database_, "insert into runs (recorded_at, as_of) values (?, ?)")
      .With(UtcNow(), as_of)
      .Step();
  return *LatestRun();
}

std::map<std::string, std::string> History::FailuresOf(RunNumber run) {
  std::map<std::string, std::string> failures;
  Statement query(database_, "select unique_id, why from failures where run = ?");
  for (query.With(run); query.Step();) {
    const std::string id(query.Text());
    failures[id] = SavedReason(query.Text());
  }
  return failures;
}

void History::NoteFailure(RunNumber run, const std::string& id, const std::string& why) {
  Statement(database_, "insert into failures values (?, ?, ?)").With(run, id, Redact(why)).Step();
}

void History::ScrubFailures() {
  std::vector<std::string> reasons;
  for (Statement query(database_, "select distinct why from failures"); query.Step();)
    reasons.emplace_back(query.Text());
  for (const std::string& why : reasons) {
    if (const std::string shown = Redact(SavedReason(why)); shown != why)
      Statement(database_, "update failures set why = ? where why = ?").With(shown, why).Step();
  }
}

cause::ColumnNames History::ColumnNames() {
  cause::ColumnNames names;
  for (Statement query(database_, "select unique_id, column_names from nodes"); query.Step();) {
    const std::string id(query.Text());
    names[id] = Decode<std::vector<std::string>>(query.Text());
  }
  return names;
}

void History::NoteColumns(const cause::Node& node, const std::vector<std::string>& names) {
  Statement(database_,
            "insert into nodes (unique_id, name, column_names) values (?1, ?2, ?3) "
            "on conflict (unique_id) do update set column_names = ?3 where column_names <> ?3")
      .With(node.id, node.name, Encode(names))
      .Step();
}

std::int64_t History::NumberOf(const std::string& id) {
  Statement query(database_, "select node from nodes where unique_id = ?");
  return query.With(id).Step() ? query.Integer() : 0;
}

std::optional<History::NodeRun> History::LastNodeRun(std::int64_t node, RunNumber up_to) {
  Statement query(
      database_,
      "select run, layout, wall_clock, coalesce(scanned_from, ?), recipe, habits from node_runs "
      "join designs using (design) where node = ? and run <= ? order by run desc limit 1");
  if (!query.With(profile::kWhole, node, up_to).Step()) return std::nullopt;
  NodeRun found{query.Integer(),
                {Decode<profile::Layout>(query.Text()), {}, query.Integer(), query.Integer()},
                Decode<cause::Recipe>(query.Text())};
  if (const std::string_view habits = query.Text(); !habits.empty())
    found.habits = Decode<drift::Habits>(habits);
  return found;
}

std::optional<History::NodeRun> History::NodeRunIn(std::int64_t node, RunNumber run) {
  std::optional<NodeRun> last = LastNodeRun(node, run);
  return last && last->run == run ? std::move(last) : std::nullopt;
}

profile::RelationProfile History::ReadBeside(std::int64_t node, const NodeRun& plain,
                                             const NodeRun& earlier, const cause::Hold& hold,
                                             cause::Observation& observation) {
  const auto held = [&](RunNumber run) {
    return run == 0 ? earlier : LastNodeRun(node, run).value_or(earlier);
  };
  observation.previous_run = earlier.run;
  observation.habits = earlier.habits;
  observation.reference_recipe = held(hold.recipe).recipe;
  profile::RelationProfile& reference = observation.reference.emplace(earlier.profile);
  reference.layout.columns = held(hold.layout).profile.layout.columns;
  // Buckets from before a change of day column mean something else, and are let go.
  const auto whole = hold.buckets.find(profile::kWhole);
  const bool holds =
      whole != hold.buckets.end() && held(whole->second).profile.layout.SameAxis(reference.layout);
  std::vector<profile::Slices> slices =
      Measurements(database_, node)
          .Read({{plain.profile.layout, plain.run},
                 {reference.layout, earlier.run, holds ? hold.buckets : cause::Hold().buckets}});
  reference.slices = std::move(slices[1]);
  profile::RelationProfile result = plain.profile;
  result.slices = std::move(slices[0]);
  return result;
}

drift::Triangle History::ReadTriangle(std::int64_t node, RunNumber run,
                                      const cause::Observation& observation) {
  const profile::RelationProfile& current = observation.current;
  const bool is_dated = !current.layout.day_column.empty();
  const auto& days = observation.habits.value().days;
  const auto is_still = [](const auto& day) { return day.second.columns.empty(); };
  // Where nothing matures, the latest run says all that the others could.
  if (is_dated && !days.empty() && std::ranges::all_of(days, is_still) &&
      drift::ClockOf(current) < current.as_of) {
    return {};
  }
  std::vector<RunNumber> runs;
  std::vector<profile::Seconds> times;
  std::map<std::int64_t, bool> comparable;  // By design.
  Statement query(database_,
                  "select run, wall_clock, design, layout from node_runs join designs using "
                  "(design) where node = ? and run < ? order by run desc limit 1000");
  for (query.With(node, run); query.Step();) {
    const RunNumber number = query.Integer();
    const profile::Seconds time = query.Integer();
    const auto [design, is_new] = comparable.try_emplace(query.Integer());
    if (is_new) design->second = Decode<profile::Layout>(query.Text()).SameAxis(current.layout);
    if (!design->second) break;
    runs.insert(runs.begin(), number);
    times.insert(times.begin(), time);
  }
  Measurements measurements(database_, node);
  drift::Triangle triangle;
  const int most = is_dated ? drift::BucketsOfDiagonal(current.layout.grain) : 1;
  for (const std::size_t at : drift::RunsOfTriangle(times, current.as_of)) {
    drift::Diagonal& diagonal = triangle.emplace_back(drift::Diagonal{times[at]});
    const auto oldest = is_dated ? current.dated() : current.slices.begin();
    for (auto bucket = current.slices.upper_bound(times[at]);
         bucket != oldest && std::ssize(diagonal.slices) < most;) {
      --bucket;
      if (auto slice = measurements.SliceAt(current.layout, runs[at], bucket->first))
        diagonal.slices[bucket->first] = std::move(slice);
    }
  }
  return triangle;
}

std::optional<cause::Observation> History::Observe(RunNumber run, const std::string& id,
                                                   const cause::Hold& hold) {
  const std::int64_t node = NumberOf(id);
  const std::optional<NodeRun> own = NodeRunIn(node, run);
  if (!own) return std::nullopt;
  cause::Observation observation{own->profile};
  if (const std::optional<NodeRun> earlier = LastNodeRun(node, run - 1)) {
    observation.current = ReadBeside(node, *own, *earlier, hold, observation);
    observation.earlier = ReadTriangle(node, run, observation);
  } else {
    observation.current.slices =
        Measurements(database_, node).Read({{own->profile.layout, run}})[0];
  }
  return observation;
}

std::optional<profile::RelationProfile> History::Outline(RunNumber run, const std::string& id) {
  std::optional<NodeRun> own = NodeRunIn(NumberOf(id), run);
  if (!own) return std::nullopt;
  return std::move(own->profile);
}

profile::RelationProfile History::LatestProfile(const std::string& id) {
  const std::int64_t node = NumberOf(id);
  NodeRun last = LastNodeRun(node, std::numeric_limits<RunNumber>::max()).value();
  last.profile.slices = Measurements(database_, node).Read({{last.profile.layout, last.run}})[0];
  return std::move(last.profile);
}

cause::Recipe History::RecipeAt(RunNumber run, const std::string& id) {
  return LastNodeRun(NumberOf(id), run).value().recipe;
}

cause::Observation History::Record(RunNumber run, const cause::Node& node,
                                   profile::RelationProfile profile, const cause::Hold& hold) {
  const std::int64_t number = NumberOf(node.id);
  const std::optional<NodeRun> earlier = LastNodeRun(number, run - 1);
  Measurements measurements(database_, number);
  cause::Observation observation;
  std::optional<profile::RelationProfile> previous;
  if (earlier) {
    for (const profile::Column& column : profile.layout.columns) {
      const int was = earlier->profile.layout.Find(column.name);
      if (!column.masked || (was >= 0 && earlier->profile.layout.columns[was].masked)) continue;
      measurements.Scrub(column.name);
      ScrubIncidents(database_, node.id, column.name);
    }
    previous = ReadBeside(number, *earlier, *earlier, hold, observation);
    profile::CarryOver(*previous, profile);
  }
  const profile::RelationProfile* before = previous ? &*previous : nullptr;
  measurements.Write(run, before, profile);
  WriteNodeRun(number, run, node.recipe, profile,
               drift::Learn(observation.habits.value_or(drift::Habits()), before, profile));
  observation.current = std::move(profile);
  if (earlier) observation.earlier = ReadTriangle(number, run, observation);
  return observation;
}

void History::WriteNodeRun(std::int64_t node, RunNumber run, const cause::Recipe& recipe,
                           const profile::RelationProfile& profile, const drift::Habits& habits) {
  const std::string layout_text = Encode(profile.layout);
  const std::string recipe_text = Encode(recipe);
  const std::string digest = Digest(layout_text + recipe_text);
  Statement(database_, "insert or ignore into designs (digest, layout, recipe) values (?, ?, ?)")
      .With(digest, layout_text, recipe_text)
      .Step();
  // Habits are read only from the latest run and the one before it.
  Statement(database_,
            "update node_runs set habits = null where node = ?1 and habits is not null "
            "and run < (select max(run) from node_runs where node = ?1)")
      .With(node)
      .Step();
  Statement(
      database_,
      "insert into node_runs select ?, ?, design, ?, nullif(?, ?), ? from designs where digest = ?")
      .With(node, run, profile.as_of, profile.scanned_from, profile::kWhole, Encode(habits), digest)
      .Step();
}

std::vector<Version> History::VersionsOf(const std::string& id, const std::string& column,
                                         profile::Bucket bucket) {
  return Measurements(database_, NumberOf(id)).VersionsOf(column, bucket);
}

void History::Prune(const std::string& as_of, const cause::Graph& graph,
                    const cause::IncidentLog& ledger) {
  struct Span {
    std::int64_t node;
    std::string id;
    RunNumber first;
    RunNumber last;
    RunNumber last_but_one;
  };
  Statement first_kept(database_, "select min(run) from runs where as_of >= ?");
  first_kept.With(as_of).Step();
  const RunNumber cutoff = first_kept.Integer();
  std::vector<Span> spans;
  Statement query(
      database_,
      "select node, unique_id, min(run), max(run), (select run from node_runs own where "
      "own.node = nodes.node order by run desc limit 1 offset 1) "
      "from nodes join node_runs using (node) group by node having min(run) < ?");
  for (query.With(cutoff); query.Step();) {
    spans.push_back({query.Integer(), std::string(query.Text()), query.Integer(), query.Integer(),
                     query.Integer()});
  }
  for (const Span& span : spans) {
    if (span.last < cutoff && !graph.positions.contains(span.id)) {
      for (const std::string table : {"measurements", "node_runs", "columns", "nodes"}) {
        Statement(database_, "delete from " + table + " where node = ?").With(span.node).Step();
      }
      continue;
    }
    RunNumber keep_from = std::min(cutoff, span.last_but_one);
    const cause::Hold hold = ledger.HoldOn(span.id);
    for (const auto& [bucket, run] : hold.buckets) keep_from = std::min(keep_from, run);
    for (const RunNumber run : {hold.layout, hold.recipe})
      keep_from = run == 0 ? keep_from : std::min(keep_from, run);
    if (keep_from <= span.first) continue;
    Measurements(database_, span.node).Prune(keep_from);
    Statement(database_, "delete from node_runs where node = ? and run < ?")
        .With(span.node, keep_from)
        .Step();
  }
  if (spans.empty()) return;
  database_.Execute(
      fmt::format("delete from runs where run < {0} and run not in (select run from node_runs);"
                  "delete from designs where design not in (select design from node_runs);"
                  "delete from signals where run < {0}; delete from failures where run < {0};"
                  "delete from incidents where last_run < {0} and state not in ('new', 'ongoing');"
                  "delete from decisions where incident not in (select id from incidents)",
                  cutoff));
}

}  // namespace firedamp::store
