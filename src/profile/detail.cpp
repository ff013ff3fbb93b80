#include "profile/detail.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "profile/fields.hpp"
#include "profile/segment_query.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::profile {
namespace {

// The fields, after the columns that every metric depends on: the first and the day.
Plan OnlyFields(Plan plan, std::size_t width) {
  const int day = plan.layout.Find(plan.layout.day_column);
  for (int at = static_cast<int>(width) - 1; at > 0; --at) {
    if (at == day) continue;
    plan.columns.erase(plan.columns.begin() + at);
    plan.layout.columns.erase(plan.layout.columns.begin() + at);
  }
  return plan;
}

void Append(const RelationProfile& fields, const Layout& layout, RelationProfile& profile) {
  const auto count = std::ssize(layout.columns) - std::ssize(profile.layout.columns);
  profile.layout = layout;
  for (auto& [bucket, slice] : profile.slices) {
    Slice wider = *slice;
    if (const Slice* measured = fields.Find(bucket)) {
      wider.columns.insert(wider.columns.end(), measured->columns.end() - count,
                           measured->columns.end());
    }
    // A server's rows may change between two statements.
    wider.columns.resize(layout.columns.size(), {.nulls = wider.rows});
    for (ColumnStats& stats : wider.columns) stats.nulls = std::min(stats.nulls, wider.rows);
    slice = std::make_shared<const Slice>(std::move(wider));
  }
}

std::shared_ptr<const Segments> MeasureSegments(warehouse::Connection& connection,
                                                const PlanWithFields& wide,
                                                const RelationProfile& profile,
                                                const Detail& detail) {
  const Segments earlier =
      detail.earlier_segments ? Rearranged(*detail.earlier_segments, profile.layout) : Segments();
  const std::vector<int> dividers = ChooseDividers(profile, detail.segment_by, &earlier);
  if (dividers.empty() || profile.whole().rows == 0) return nullptr;
  Segments segments{profile.layout};
  for (const int at : dividers)
    segments.dividers[profile.layout.columns[at].name] = wide.expressions[at];
  std::vector<Bucket> changed;
  for (const Bucket bucket : SegmentWindow(profile)) {
    const auto was = earlier.buckets.find(bucket);
    if (was != earlier.buckets.end() && was->second.now->closed &&
        earlier.dividers == segments.dividers &&
        was->second.now->digest == DigestOf(*profile.Find(bucket), profile.layout)) {
      segments.buckets[bucket].now = was->second.now;
    } else {
      changed.push_back(bucket);
    }
  }
  if (!changed.empty()) {
    for (auto& [bucket, slice] : Divide(connection, wide.plan, profile, dividers, changed))
      segments.buckets[bucket].now = std::make_shared<const DividedSlice>(std::move(slice));
  }
  Inherit(earlier, detail.doubts, profile.scanned_from, segments);
  return std::make_shared<const Segments>(std::move(segments));
}

}  // namespace

void MaskFields(const std::vector<std::string>& mask, const std::set<std::string>& feeding_masks,
                Layout& layout) {
  for (Column& field : layout.columns) {
    if (field.parent.empty()) continue;
    bool is_named = config::MatchesAny(mask, field.name);
    for (const std::string& key : Split(field.name.substr(field.parent.size() + 1), '.'))
      is_named |= config::MatchesAny(mask, key);
    field.masked |= is_named || feeding_masks.contains(field.parent);
    // JSON that is held as text would show the field in its own least and greatest values.
    Column& parent = layout.columns[layout.Find(field.parent)];
    parent.masked |= field.masked && parent.kind == Kind::kText;
  }
}

RelationProfile Unchanged(RelationProfile earlier, Seconds as_of, const Detail& detail) {
  earlier.as_of = as_of;
  if (!detail.earlier_segments) return earlier;
  const Segments& were = *detail.earlier_segments;
  Segments segments{were.layout, were.dividers};
  for (const auto& [bucket, was] : were.buckets) {
    const bool closed = !IsDated(bucket) || Advance(bucket, earlier.layout.grain) <= as_of;
    segments.buckets[bucket].now = was.now;
    if (closed == was.now->closed) continue;
    auto slice = std::make_shared<DividedSlice>(*was.now);
    slice->closed = closed;
    segments.buckets[bucket].now = slice;
  }
  Inherit(were, detail.doubts, kWhole, segments);
  earlier.segments = std::make_shared<const Segments>(std::move(segments));
  return earlier;
}

RelationProfile MeasureInDetail(const warehouse::Engine& engine, warehouse::Connection& connection,
                                const Plan& plan, const Resources& resources,
                                const Detail& detail) {
  RelationProfile profile = Measure(engine, connection, plan, resources);
  PlanWithFields wide;
  const auto measure_fields = [&](bool checked) {
    wide = AddFields(connection, plan, profile, detail.earlier_columns, checked);
    if (wide.plan.columns.size() == plan.columns.size()) return;
    MaskFields(detail.mask, detail.feeding_masks, wide.plan.layout);
    Append(Measure(engine, connection, OnlyFields(wide.plan, plan.columns.size()), resources),
           wide.plan.layout, profile);
  };
  if (warehouse::Refusal([&] { measure_fields(false); })) measure_fields(true);
  profile.segments = MeasureSegments(connection, wide, profile, detail);
  return profile;
}

}  // namespace firedamp::profile
