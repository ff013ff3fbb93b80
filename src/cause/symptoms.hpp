#pragma once

#include "cause/incident.hpp"

// One fault often shows in several columns of a table. They then changed in the same rows.
namespace firedamp::cause {

/// Which rows of its buckets a column changed in, as far as its signals show.
struct Extent {
  std::string kind;  ///< Of its diagnosis.
  std::optional<drift::Segment> segment;
  double share = NAN;  ///< If it has no segment. NaN if the signals do not show it.
};

/// `signals` are the column's own, worst first. A column in `changed` makes no segment, since its
/// values may be one more symptom.
Extent ExtentOf(const std::vector<const drift::Signal*>& signals, const Diagnosis& diagnosis,
                const std::set<std::string>& changed);

/// Whether the two cannot be the same rows.
bool AreApart(const Extent& one, const Extent& other);

/// Adds a few words on each other kind of symptom.
Diagnosis WithOtherSymptoms(Diagnosis lead, const std::vector<Diagnosis>& symptoms);

}  // namespace firedamp::cause
