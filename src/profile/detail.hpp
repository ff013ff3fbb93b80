#pragma once

#include "profile/profiler.hpp"
#include "profile/segments.hpp"

namespace firedamp::profile {

/// What a relation's profile goes into, beyond its columns.
struct Detail {
  std::optional<std::vector<std::string>> segment_by;
  std::vector<std::string> mask;  ///< Globs, which may name a field or its last key.
  /// Columns from which a masked one is computed. Any of their fields might hold its values.
  std::set<std::string> feeding_masks;
  /// What the relation's last run left, if it had one.
  std::vector<Column> earlier_columns;
  std::shared_ptr<const Segments> earlier_segments;
  Doubts doubts;
};

/// Marks the fields that Detail's members of these names mask, and the text that holds them.
void MaskFields(const std::vector<std::string>& mask, const std::set<std::string>& feeding_masks,
                Layout& layout);

/// As Measure, with the fields of nested columns, and divided into segments. Only the buckets that
/// changed since the last run are divided anew. The plan's layout says which columns are masked.
RelationProfile MeasureInDetail(const warehouse::Engine& engine, warehouse::Connection& connection,
                                const Plan& plan, const Resources& resources, const Detail& detail);

/// The profile of a relation that is known to be unchanged since `earlier`, as of a later time.
RelationProfile Unchanged(RelationProfile earlier, Seconds as_of, const Detail& detail);

}  // namespace firedamp::profile
