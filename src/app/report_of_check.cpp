#include "app/report_of_check.hpp"

#include "app/decisions.hpp"
#include "app/review.hpp"
#include "core/interrupt.hpp"
#include "core/redaction.hpp"
#include "core/text.hpp"
#include "drift/timeline.hpp"
#include "report/check_json.hpp"
#include "report/check_text.hpp"
#include "report/html_graph.hpp"
#include "report/html_incidents.hpp"
#include "report/html_signal_charts.hpp"
#include "store/incidents.hpp"
#include "store/segments.hpp"

namespace firedamp::app {
namespace {

constexpr std::int64_t kMostEnded = 500;

// Any column may then be a copy of a masked one.
report::Masked MaskWithoutLineage(const config::Config& config) {
  return config.MasksAnything() ? report::Masked::kSinceTheCheck : report::Masked::kNo;
}

std::vector<Json> IncidentViews(const Json& check) {
  std::vector<Json> views;
  for (const char* list : {"incidents", "ended"}) {
    for (const Json& incident : check.at(list)) views.push_back(report::IncidentView(incident));
  }
  return views;
}

void AddIncidents(const Json& check, std::vector<Json> views, report::PageContent& page) {
  page.data["check"] = report::CheckView(check, std::move(views));
  page.summary = report::IncidentsText(check) + "\n" + page.summary;
  std::ranges::copy(report::CaveatsOfCheck(check), std::back_inserter(page.caveats["check"]));
}

// Reads the history one table at a time, so that memory does not grow with the project.
class HistoryReader {
 public:
  HistoryReader(Watch& watch, store::RunNumber checked)
      : watch_(watch),
        checked_(checked),
        latest_(watch.LatestRun().number),
        history_(watch.history()),
        columns_(history_.ColumnNames()),
        graph_(watch.BuildGraph(columns_)),
        masked_(MaskedInHistory(watch, graph_, columns_)),
        ledger_(store::LoadIncidentLog(history_.database(), checked)) {
    for (const auto& [id, names] : columns_) column_count_ += names.size();
  }

  void Fill(Json& check, report::PageContent& page) {
    BringUpToDate(check);
    if (latest_ != checked_) {
      page.caveats["check"].push_back({report::Caveat::Kind::kPartial,
                                       "A newer profile has not been judged. Run firedamp rca."});
    }
    NoteWhatWasPassedOver(check);
    report::WithholdValues(
        [&](const std::string& id, const std::string& column) { return MaskOn(id, column); },
        check);
    const Json& open = check.at("incidents");
    std::vector<Json> views = IncidentViews(check);
    std::set<std::string> with_history;
    for (const cause::Node& node : graph_.nodes) {
      ThrowIfInterrupted();
      const std::optional<report::TablePast> table = Read(node);
      if (!table) continue;
      for (std::size_t at = 0; at < open.size(); ++at)
        report::AddCharts(open[at], node.id, *table, views[at]);
      if (!watch_.IsSelected(*watch_.manifest().Find(node.id))) continue;
      with_history.insert(node.id);
      AddHistory(node, *table, page);
    }
    for (std::size_t at = 0; at < open.size(); ++at) {
      if (!Member(open[at], "evidence").empty())
        views[at]["graph"] = report::NeighbourhoodView(graph_, open[at], with_history);
    }
    page.has_charts = true;
    page.has_graphs = !open.empty();
    AddIncidents(check, std::move(views), page);
  }

 private:
  // An incident may have been accepted since, or be open on a table that the check did not select.
  void BringUpToDate(Json& check) {
    Json open = Json::array();
    std::set<std::string> listed;
    for (Json& incident : check.at("incidents")) {
      listed.insert(incident.at("id"));
      if (!store::HasState(history_.database(), incident.at("id"), cause::State::kAccepted))
        open.push_back(std::move(incident));
    }
    for (const cause::OpenIncident& entry : ledger_.cases) {
      if (entry.headline.state == cause::State::kAccepted || listed.contains(entry.headline.id))
        continue;
      open.push_back(report::HeadlineJson(entry.headline));
      for (const char* list : {"evidence", "blast_radius", "downstream", "path", "partitions"})
        open.back()[list] = Json::array();
    }
    check["incidents"] = std::move(open);
    AddSnoozes(history_.database(), check);
    check["ended"] = Json::array();
    for (store::EndedIncident& ended : store::EndedIncidents(history_.database(), kMostEnded)) {
      if (NamesAMaskedColumn(ended)) ended.diagnosis.clear();
      check["ended"].push_back(report::EndedJson(ended));
    }
  }

  // As a segment, whose values it would then quote.
  bool NamesAMaskedColumn(const store::EndedIncident& ended) const {
    return std::ranges::any_of(masked_, [&](const lineage::ColumnRef& masked) {
      return Contains(ended.diagnosis, "where " + masked.column + " ");
    });
  }

  void NoteWhatWasPassedOver(Json& check) {
    const auto note = [&](const cause::Node& node, const std::string& column, const char* why) {
      check["not_measured"].push_back(report::GapJson(node.name, node.id, column, why));
    };
    const std::map<std::string, std::string> failures = history_.FailuresOf(checked_);
    for (const cause::Node& node : graph_.nodes) {
      if (!watch_.config().Watches(node.names)) {
        note(node, "", "firedamp.yml leaves it out.");
      } else if (std::ranges::count(history_.RunsOf(node.id), checked_, &store::Run::number) == 0) {
        if (!failures.contains(node.id)) note(node, "", "The last check did not include it.");
      } else {
        const std::vector<std::string> ignored = watch_.config().For(node.names).ignore_columns;
        for (const std::string& column : columns_.at(node.id)) {
          if (config::MatchesAny(ignored, column)) note(node, column, "firedamp.yml ignores it.");
        }
      }
    }
  }

  report::Masked MaskOn(const std::string& id, const std::string& column) {
    if (!graph_.positions.contains(id)) return MaskWithoutLineage(watch_.config());
    if (!masked_.contains({id, column})) return report::Masked::kNo;
    const auto [known, is_new] = layouts_.try_emplace(id);
    if (is_new) {
      if (const auto then = history_.Observe(checked_, id, {}))
        known->second = then->current.layout;
    }
    const int index = known->second.Find(column);
    const bool was_masked = index >= 0 && known->second.columns[index].masked;
    return was_masked ? report::Masked::kInTheCheck : report::Masked::kSinceTheCheck;
  }

  std::optional<report::TablePast> Read(const cause::Node& node) {
    const std::vector<store::Run> runs = history_.RunsOf(node.id);
    if (runs.empty() || !watch_.config().Watches(node.names)) return std::nullopt;
    std::optional<cause::Observation> observation =
        history_.Observe(runs.back().number, node.id, ledger_.HoldOn(node.id));
    if (!observation) return std::nullopt;
    if (std::ranges::any_of(ledger_.cases, [&](const cause::OpenIncident& open) {
          return open.marks.contains(node.id);
        })) {
      observation->current.segments = store::ReadSegments(history_.database(), node.id);
    }
    ApplyMasks(masked_, node.id, observation->current);
    if (observation->reference) ApplyMasks(masked_, node.id, *observation->reference);
    report::TablePast table{std::move(*observation), watch_.config().For(node.names),
                            ledger_.MarksOn(node.id), drift::RarityFor(column_count_)};
    for (const cause::OpenIncident& open : ledger_.cases) {
      if (!open.marks.contains(node.id)) continue;
      for (const auto& [column, buckets] : open.marks.at(node.id))
        table.affected[column].insert(buckets.begin(), buckets.end());
    }
    const profile::RelationProfile& current = table.observation.current;
    // The days of a masked column are its values.
    if (!drift::NewestBucket(current) || masked_.contains({node.id, current.layout.day_column}))
      table.runs = WholeTableByRun(node.id, current.layout, runs);
    return table;
  }

  std::vector<std::pair<std::string, profile::Slice>> WholeTableByRun(
      const std::string& id, const profile::Layout& layout, const std::vector<store::Run>& runs) {
    std::vector<std::pair<std::string, profile::Slice>> slices;
    slices.reserve(runs.size());
    for (const store::Run& run : runs) {
      slices.emplace_back(fmt::format("run {}, {}", run.number, run.as_of.substr(0, 10)),
                          profile::Slice{0, {layout.columns.size(), {.measured = false}}});
    }
    for (std::size_t column = 0; column < layout.columns.size(); ++column) {
      for (const store::Version& version :
           history_.VersionsOf(id, layout.columns[column].name, profile::kWhole)) {
        for (std::size_t at = 0; at < runs.size(); ++at) {
          if (!version.StoodAt(runs[at].number)) continue;
          slices[at].second.rows = version.rows;
          slices[at].second.columns[column] = version.stats;
        }
      }
    }
    return slices;
  }

  void AddHistory(const cause::Node& node, const report::TablePast& table,
                  report::PageContent& page) const {
    const std::string block = fmt::format("history-{}", page.blocks.size());
    page.blocks[block] =
        Dump(RedactJson(report::HistoryView(table, report::DepthFor(column_count_))));
    page.data["watched"].push_back({{"id", node.id},
                                    {"name", node.name},
                                    {"kind", node.id.substr(0, node.id.find('.'))},
                                    {"columns", columns_.at(node.id)},
                                    {"block", block}});
  }

  Watch& watch_;
  store::RunNumber checked_;
  store::RunNumber latest_;
  store::History& history_;
  cause::ColumnNames columns_;
  cause::Graph graph_;
  lineage::ColumnSet masked_;
  cause::IncidentLog ledger_;
  std::size_t column_count_ = 0;
  std::map<std::string, profile::Layout> layouts_;  // As they were in the check.
};

}  // namespace

void AddCheck(const Context& context, ProjectOptions project, Json& check,
              report::PageContent& page) {
  const std::string target = check.at("target");
  if (!project.flags.target.empty() && project.flags.target != target) {
    Fail("The last check was of the target '{}'. Run `firedamp check --target {}` first.", target,
         project.flags.target);
  }
  project.flags.target = target;
  const config::Config config = config::Load(context.host, dbt::FindProjectRoot(project.project));
  try {
    Watch watch(context, project);
    HistoryReader(watch, check.at("run")).Fill(check, page);
  } catch (const Error& error) {
    context.progress.Warn(fmt::format("The report has no charts or graphs. {}", error.what()));
    page.blocks.clear();
    page.data["watched"].clear();
    page.caveats["check"] = {{report::Caveat::Kind::kNote,
                              "The history could not be read, so there are no charts or graphs."}};
    check["ended"] = check.at("resolved");
    report::WithholdValues([&](auto&&...) { return MaskWithoutLineage(config); }, check);
    AddIncidents(check, IncidentViews(check), page);
  }
}

}  // namespace firedamp::app
