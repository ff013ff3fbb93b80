#include "cause/segments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cause/conversions.hpp"
#include "cause/diagnosis.hpp"
#include "core/text.hpp"

namespace firedamp::cause {
namespace {

using drift::Metric;

Diagnosis OfSize(const std::string& column, double factor, const std::string& where) {
  double times = std::max(factor, 1 / factor);
  const double tolerance = std::min(0.25, 0.12 * std::log(times));
  const double round = std::pow(10, std::round(std::log10(times)));
  if (std::abs(std::log(times / round)) <= tolerance) times = round;
  const std::string conversion = ConversionLike(column, factor > 1 ? times : 1 / times, tolerance);
  return {"unit_change",
          fmt::format("{} is {} times {} where {}{}; check its unit where it is produced.", column,
                      times < 10 ? fmt::format("{:.3g}", times) : Figure(std::round(times)),
                      factor > 1 ? "larger" : "smaller", where,
                      conversion.empty() ? "" : ", as in a change from " + conversion)};
}

std::optional<Diagnosis> DiagnoseSegment(const drift::Signal& signal) {
  const drift::Reading reading = signal.Headline().second;
  const std::string where = Describe(signal.segment.value());
  const auto share = [&](const char* kind, const char* what) {
    return Diagnosis{kind,
                     fmt::format("{} is {} in {} of the rows where {}, up from {}; check what "
                                 "fills it there.",
                                 signal.column, what, Percent(reading.current), where,
                                 Percent(reading.baseline))};
  };
  const std::string counts = fmt::format("{} instead of about {}", Figure(reading.current),
                                         Figure(std::round(reading.baseline)));
  switch (signal.metric) {
    case Metric::kNullRate:
      return share("missing_values", "NULL");
    case Metric::kZeroRate:
      return share("missing_values", "zero or empty");
    case Metric::kMeanValue:
      return OfSize(signal.column, reading.current / reading.baseline, where);
    case Metric::kRowCount:
      if (reading.current > reading.baseline) {
        if (reading.current < 1.5 * reading.baseline || reading.current > 3 * reading.baseline)
          return std::nullopt;
        return Diagnosis{"doubled_rows",
                         fmt::format("There are too many rows where {} ({}); look for a load that "
                                     "ran twice or a join that fans out.",
                                     where, counts)};
      }
      return Diagnosis{"lost_rows",
                       fmt::format("{} of the rows where {} are missing ({}); look for a partial "
                                   "load or a new filter.",
                                   Percent(1 - reading.current / reading.baseline), where, counts)};
    default:
      return std::nullopt;
  }
}

}  // namespace

std::string Describe(const drift::Segment& segment) {
  std::vector<std::string> values;
  for (const std::string& value : segment.values) values.push_back("'" + OneLine(value, 40) + "'");
  return segment.column +
         (values.size() == 1 ? " = " + values[0] : " in (" + Join(values, ", ") + ")");
}

Diagnosis DiagnoseSegments(const std::vector<const drift::Signal*>& signals,
                           const Diagnosis& of_all) {
  const drift::Signal* first = nullptr;
  for (const drift::Signal* signal : signals) {
    if (!signal->segment) continue;
    if (first == nullptr) first = signal;
    const std::optional<Diagnosis> own = DiagnoseSegment(*signal);
    // Only the whole table's distinct counts can tell copies from new rows.
    const bool is_unsure = own && own->kind == "doubled_rows" && !of_all.text.empty();
    if (own && (own->kind == of_all.kind || (of_all.kind == "unknown" && !is_unsure))) return *own;
  }
  if (!of_all.text.empty() || first == nullptr) return of_all;
  return {"unknown", fmt::format("{} changed ({}), for a reason that the numbers do not show.",
                                 first->column == drift::kRows ? "The rows" : first->column,
                                 Describe(*first))};
}

const Evidence* SegmentEvidence(const Incident& incident) {
  const auto is_at_root = [&](const Evidence& evidence) {
    const std::string& column = evidence.signal.column;
    return evidence.node == incident.root_id &&
           (incident.columns.empty() ? column == drift::kRows : Has(incident.columns, column));
  };
  // A model further down may have a dividing column that the root lacks. But if the root has a
  // signal for all its rows, then a segment down there is only where it shows most.
  const bool root_shows_it = std::ranges::any_of(incident.evidence, is_at_root);
  const auto rank = [&](const Evidence& evidence) {
    return std::tuple(!Has(incident.columns, evidence.signal.segment.value().column),
                      Contains(incident.diagnosis.text, Describe(evidence.signal.segment.value())),
                      evidence.signal.readings.size(), evidence.signal.Headline().second.severity,
                      DiagnoseSegment(evidence.signal).has_value());
  };
  const Evidence* best = nullptr;
  for (const Evidence& evidence : incident.evidence) {
    if (!evidence.signal.segment || (root_shows_it && !is_at_root(evidence))) continue;
    if (best == nullptr || rank(evidence) > rank(*best)) best = &evidence;
  }
  return best;
}

void NameSegment(const Graph& graph, Incident& incident) {
  const Evidence* evidence = SegmentEvidence(incident);
  if (evidence == nullptr) return;
  const drift::Signal& signal = evidence->signal;
  const std::string where = Describe(signal.segment.value());
  incident.segment = signal.segment;
  std::string& text = incident.diagnosis.text;
  if (Contains(text, where)) return;
  text += evidence->node == incident.root_id
              ? fmt::format(" It is confined to the rows where {}.", where)
              : fmt::format(" It shows in {} where {}.", graph[evidence->node].name, where);
}

}  // namespace firedamp::cause
