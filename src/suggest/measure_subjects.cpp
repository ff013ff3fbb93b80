#include "suggest/measure_subjects.hpp"

#include "core/clock.hpp"
#include "core/interrupt.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "hunt/masking.hpp"
#include "profile/plan.hpp"
#include "replay/dependence.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::suggest {
namespace {

using lineage::Guard;
using replay::Pipeline;
using replay::Unit;
using replay::UnitId;

constexpr std::int64_t kMostValuesListed = 12;

// Whether a test can name it: a file or table that a model reads directly has no name in dbt.
bool IsDeclared(const Unit& input) {
  return input.node != nullptr &&
         (input.node->kind == dbt::Kind::kSeed || input.node->kind == dbt::Kind::kSource);
}

// Snapshots and incremental models gather history, so tomorrow they hold what a first build does
// not.
bool IsRebuiltWhole(const Unit& model) {
  return model.IsModel() && model.limits.needs_dbt.empty() && !model.limits.is_random &&
         !model.clean.relation.empty() &&
         (model.code.is_view || model.node->materialized == "table" ||
          model.node->materialized == "external");
}

bool KeepsEveryRow(const Unit& model) {
  return model.parents.size() == 1 && model.lineage.unparsed_because.empty() &&
         model.lineage.shaping.empty() &&
         std::ranges::count(model.lineage.guards, Guard::Kind::kAggregate, &Guard::kind) == 0;
}

int PreferenceFor(const Pipeline& pipeline, const Unit& unit) {
  const bool has_tests =
      std::ranges::any_of(unit.children, [&](UnitId child) { return pipeline[child].IsTest(); });
  const bool is_described =
      unit.node->kind == dbt::Kind::kSource || !unit.node->schema_file.empty();
  return (has_tests ? 4 : 0) + (is_described ? 2 : 0) + (unit.IsModel() ? 1 : 0);
}

// The input itself, and its staging model or else the first model that reads it.
std::vector<UnitId> PlacesToWatch(const Pipeline& pipeline, UnitId input) {
  const bool is_declared = IsDeclared(pipeline[input]);
  std::vector<UnitId> places = pipeline[input].children;
  std::erase_if(places, [&](UnitId child) {
    return !IsRebuiltWhole(pipeline[child]) || (is_declared && !KeepsEveryRow(pipeline[child]));
  });
  std::ranges::stable_sort(places, std::greater(), [&](UnitId model) {
    return std::pair(KeepsEveryRow(pipeline[model]), PreferenceFor(pipeline, pipeline[model]));
  });
  places.resize(std::min<std::size_t>(places.size(), 1));
  if (is_declared) places.push_back(input);
  return places;
}

// A total grows with the data, and a column stamped by the model says nothing of its input.
bool FollowsOneInputValue(const Unit& model, const std::string& column) {
  const auto reads = model.lineage.outputs.find(column);
  return reads != model.lineage.outputs.end() && !reads->second.empty() &&
         std::ranges::none_of(model.lineage.guards, [&](const Guard& guard) {
           return guard.kind == Guard::Kind::kAggregate && guard.outputs.contains(column);
         });
}

std::set<replay::ColumnId> TestedOrigins(const Pipeline& pipeline) {
  std::set<replay::ColumnId> tested;
  for (const UnitId test : pipeline.With(Unit::Role::kTest)) {
    for (const lineage::ColumnRef& read : pipeline[test].lineage.shaping) {
      if (const auto origin = replay::OriginOf(pipeline, read)) tested.insert(*origin);
    }
  }
  return tested;
}

// The engine knows its reserved words, and which of them, like `user`, silently mean something
// else.
bool NeedsQuotes(warehouse::Connection& connection, const Unit& unit,
                 const warehouse::Column& column) {
  const std::string& name = column.name;
  const auto is_plain = [](char c) { return c == '_' || (c > 0 && std::isalnum(c) != 0); };
  if (!std::ranges::all_of(name, is_plain) || (name[0] >= '0' && name[0] <= '9')) return true;
  bool differs = true;
  warehouse::Refusal([&] {
    differs =
        connection.QueryCount(fmt::format(
            "select count(*) from (select {0} from {1} limit 1) t where {2} is distinct from {3}",
            column.Quoted(), unit.clean.relation,
            column.dialect->Cast(name, warehouse::Family::kText),
            column.dialect->Cast(column.Quoted(), warehouse::Family::kText))) > 0;
  });
  return differs;
}

std::optional<std::size_t> EventTimeOf(const Subject& subject) {
  const SubjectColumn* best = nullptr;
  const auto score = [](const SubjectColumn* column) {
    return column == nullptr ? 0 : profile::DayScore(column->name(), /*is_source=*/false);
  };
  for (const SubjectColumn& column : subject.columns) {
    if (HasDate(column.facts.holds) && !column.IsAboutTheLoad() && score(&column) > score(best))
      best = &column;
  }
  return best == nullptr ? std::nullopt : std::optional(best->position);
}

// All but the newest fifth of the rows, by their event time or else by a key that counts upwards.
// Without either, all the rows.
std::string OlderRows(const Unit& unit, const Subject& subject) {
  auto order = std::ranges::find(subject.columns, subject.event_time, &SubjectColumn::position);
  if (order == subject.columns.end()) {
    order = std::ranges::find_if(subject.columns, [](const SubjectColumn& column) {
      return column.facts.IsKey() && column.facts.IsUnique() && IsNumber(column.facts.holds);
    });
  }
  if (order == subject.columns.end()) return unit.clean.relation;
  return fmt::format(
      "(select * from (select *, rank() over (order by {} nulls first) as firedamp_age from {}) "
      "aged where firedamp_age <= {}) older",
      order->facts.Value(), unit.clean.relation, subject.rows - subject.rows / 5);
}

void MeasureValues(warehouse::Connection& connection, const Unit& unit, const std::string& older,
                   SubjectColumn& column) {
  const faults::ColumnFacts& facts = column.facts;
  const auto ask = [&](const char* sql) {
    return connection.Query(fmt::format(fmt::runtime(sql), facts.Value(), unit.clean.relation,
                                        facts.dialect().TypeOf(warehouse::Family::kText),
                                        facts.dialect().Shifted("current_date", -3, "day"), older));
  };
  const auto number = [](const std::optional<std::string>& text) {
    const Json parsed = Json::parse(text.value_or("0"), nullptr, false);
    return parsed.is_number() ? parsed.get<double>() : 0;
  };
  if (facts.IsMeasure()) {
    const warehouse::Row row = ask(
        "select cast(min({0}) as {2}), cast(avg({0}) as {2}), cast(max({0}) as {2}) from {4}")[0];
    column.least = number(row[0]);
    column.mean = number(row[1]);
    column.most = number(row[2]);
  } else if (HasDate(facts.holds)) {
    const warehouse::Row row = ask(
        "select extract(year from min({0})), extract(year from max({0})), cast(max({0}) as date) "
        "between {3} and current_date from {1}")[0];
    column.first_year = static_cast<int>(number(row[0]));
    column.last_year = static_cast<int>(number(row[1]));
    column.reaches_today = row[2] == "true";
  } else if (facts.IsCategory() && facts.distinct <= kMostValuesListed) {
    for (const warehouse::Row& row :
         ask("select cast({0} as {2}), count(*) from {4} where {0} is not null group by 1")) {
      column.values.emplace_back(*row[0], std::stoll(*row[1]));
    }
    std::ranges::sort(column.values);
  }
}

class SubjectSurvey {
 public:
  SubjectSurvey(replay::Replay& replay, const config::Config& config)
      : replay_(replay),
        pipeline_(replay.pipeline()),
        config_(config),
        tested_(TestedOrigins(pipeline_)),
        uses_(pipeline_) {}

  Subject Of(UnitId id, int worker) const {
    const Unit& unit = pipeline_[id];
    const Unit& input = unit.IsInput() ? unit : pipeline_[unit.parents[0]];
    Subject subject{.unit = id,
                    .node = unit.node,
                    .name = unit.name,
                    .call = CallFor(*unit.node, replay_.copy().project().name),
                    .is_static = input.node != nullptr && input.node->kind == dbt::Kind::kSeed,
                    .preference = PreferenceFor(pipeline_, unit),
                    .this_year = std::stoi(UtcNow())};
    warehouse::Connection& connection = replay_.replayer(worker).connection();
    subject.rows = connection.QueryCount("select count(*) from " + unit.clean.relation);
    const faults::Table table{
        id,
        fmt::format("(select *, row_number() over ({}) as {} from {}) numbered",
                    replay_.engine().dialect().RowPosition().empty()
                        ? "order by " + replay_.engine().dialect().HashOfRow(unit.clean.columns)
                        : "",
                    replay::kRowNumber, unit.clean.relation),
        unit.clean.columns, subject.rows};
    for (std::size_t at = 0; at < unit.clean.columns.size(); ++at) {
      ThrowIfInterrupted();
      const std::string& name = unit.clean.columns[at].name;
      // dbt would take braces in a name for Jinja.
      if (name.find_first_of("{}\\\n\r") != std::string::npos) continue;
      if (unit.IsModel() && !FollowsOneInputValue(unit, name)) continue;
      SubjectColumn column{.position = at,
                           .origin = replay::OriginOf(pipeline_, {unit.id, name}),
                           .is_masked = IsMasked(id, name)};
      // A view may hold a column that cannot be computed.
      warehouse::Refusal([&] {
        column.facts = faults::Survey(connection, table, unit.clean.columns[at]);
        if (column.origin) column.facts.use = uses_.Of(*column.origin);
        column.is_tested = column.origin && tested_.contains(*column.origin);
        column.needs_quotes = NeedsQuotes(connection, unit, column.facts.column);
        subject.columns.push_back(std::move(column));
      });
    }
    subject.event_time = EventTimeOf(subject);
    const std::string older = OlderRows(unit, subject);
    for (SubjectColumn& column : subject.columns) {
      if (column.is_masked || column.facts.present == 0) continue;
      warehouse::Refusal([&] { MeasureValues(connection, unit, older, column); });
    }
    return subject;
  }

 private:
  // What is computed from a masked column, such as lower(email), is as private as it is.
  bool IsMasked(UnitId id, const std::string& name) const {
    const Unit& unit = pipeline_[id];
    if (MaskedIn(id).contains(name)) return true;
    if (unit.IsInput()) {
      return std::ranges::any_of(unit.children, [&](UnitId child) {
        const auto& outputs = pipeline_[child].lineage.outputs;
        return pipeline_[child].IsModel() &&
               std::ranges::any_of(MaskedIn(child), [&](const std::string& output) {
                 return outputs.contains(output) && outputs.at(output).contains({unit.id, name});
               });
      });
    }
    return std::ranges::any_of(unit.lineage.outputs.at(name), [&](const lineage::ColumnRef& read) {
      return MaskedIn(pipeline_.positions.at(read.node)).contains(read.column);
    });
  }

  const std::set<std::string>& MaskedIn(UnitId id) const {
    const std::lock_guard lock(mutex_);
    if (!masked_.contains(id)) masked_[id] = hunt::MaskedColumns(config_, pipeline_, id);
    return masked_[id];
  }

  replay::Replay& replay_;
  const Pipeline& pipeline_;
  const config::Config& config_;
  std::set<replay::ColumnId> tested_;
  faults::ColumnUses uses_;
  mutable std::mutex mutex_;
  mutable std::map<UnitId, std::set<std::string>> masked_;
};

std::vector<Subject> Survey(replay::Replay& replay, const config::Config& config,
                            const std::vector<UnitId>& places) {
  const SubjectSurvey survey(replay, config);
  std::vector<Subject> subjects(places.size());
  ParallelFor(places.size(), replay.threads(),
              [&](int worker, std::size_t at) { subjects[at] = survey.Of(places[at], worker); });
  return subjects;
}

}  // namespace

std::string CallFor(const dbt::Node& node, const std::string& project) {
  const auto quoted = [](const std::string& name) {
    return Contains(name, "'") ? Dump(name) : "'" + name + "'";
  };
  const std::string name = quoted(TextOf(node.rest, "name"));
  if (node.kind == dbt::Kind::kSource)
    return fmt::format("source({}, {})", quoted(TextOf(node.rest, "source_name")), name);
  const Json& version = Member(node.rest, "version");
  return fmt::format("ref({}{}{})", node.package == project ? "" : quoted(node.package) + ", ",
                     name, version.is_null() ? "" : ", v=" + Dump(version));
}

std::vector<Subject> SurveySubjects(replay::Replay& replay, const config::Config& config,
                                    const std::vector<UnitId>& inputs) {
  std::vector<UnitId> places;
  for (const UnitId input : inputs) {
    if (replay.pipeline()[input].clean.numbered.empty()) continue;
    for (const UnitId place : PlacesToWatch(replay.pipeline(), input)) {
      if (!Has(places, place)) places.push_back(place);
    }
  }
  return Survey(replay, config, places);
}

std::vector<Subject> SurveyModels(replay::Replay& replay, const config::Config& config,
                                  const std::set<UnitId>& models) {
  std::vector<UnitId> places(models.begin(), models.end());
  std::erase_if(places, [&](UnitId id) {
    return !IsRebuiltWhole(replay.pipeline()[id]) || replay.pipeline()[id].parents.empty();
  });
  return Survey(replay, config, places);
}

}  // namespace firedamp::suggest
