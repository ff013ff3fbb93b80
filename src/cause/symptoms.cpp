#include "cause/symptoms.hpp"

#include "core/text.hpp"

namespace firedamp::cause {
namespace {

constexpr double kNearlyEveryRow = 0.9;
constexpr double kUnlikeShares = 2.5;  // One share of the rows over another.
constexpr std::size_t kMostSymptomsTold = 3;

double ShareOfRows(const std::vector<const drift::Signal*>& signals, const std::string& kind) {
  using drift::Metric;
  if (kind == "unit_change") return 1;  // Only a change in every row has one factor.
  double share = NAN;
  for (const drift::Signal* signal : signals) {
    if (signal->segment) continue;
    const drift::Reading reading = signal->Headline().second;
    if (kind == "new_code" && signal->metric == Metric::kNewValue)
      share = std::fmax(share, 0) + reading.current;
    if (kind == "missing_values" && signal->metric == Metric::kNullRate &&
        reading.current > reading.baseline) {
      share = (reading.current - reading.baseline) / (1 - reading.baseline);
    }
  }
  return share;
}

}  // namespace

Extent ExtentOf(const std::vector<const drift::Signal*>& signals, const Diagnosis& diagnosis,
                const std::set<std::string>& changed) {
  Extent extent{diagnosis.kind};
  bool is_confined = false;
  for (const drift::Signal* signal : signals) {
    is_confined |= signal->segment.has_value();
    if (signal->segment && !extent.segment && !changed.contains(signal->segment->column))
      extent.segment = signal->segment;
  }
  if (!is_confined) extent.share = ShareOfRows(signals, diagnosis.kind);
  return extent;
}

bool AreApart(const Extent& one, const Extent& other) {
  if (one.segment && other.segment) {
    return one.segment->column == other.segment->column &&
           std::ranges::find_first_of(one.segment->values, other.segment->values) ==
               one.segment->values.end();
  }
  // Whatever replaces some rows may rewrite the others too.
  const auto is_of_rows = [](const Extent& extent) { return extent.kind.ends_with("_rows"); };
  if (one.kind == other.kind || is_of_rows(one) || is_of_rows(other)) return false;
  if (one.segment || other.segment) return std::fmax(one.share, other.share) >= kNearlyEveryRow;
  return one.share > kUnlikeShares * other.share || other.share > kUnlikeShares * one.share;
}

Diagnosis WithOtherSymptoms(Diagnosis lead, const std::vector<Diagnosis>& symptoms) {
  std::set<std::string> told = {lead.kind, "unknown"};
  std::vector<std::string> others;
  for (const Diagnosis& symptom : symptoms) {
    if (others.size() == kMostSymptomsTold || !told.insert(symptom.kind).second) continue;
    // The advice after the last semicolon would only repeat itself.
    std::string finding = symptom.text.substr(0, symptom.text.rfind("; "));
    others.push_back(finding.ends_with('.') ? finding : finding + ".");
  }
  if (!others.empty()) lead.text += " On the same days: " + Join(others, " ");
  return lead;
}

}  // namespace firedamp::cause
