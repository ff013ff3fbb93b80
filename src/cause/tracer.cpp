#include "cause/tracer.hpp"

#include <algorithm>

#include "cause/volatility.hpp"
#include "drift/columns.hpp"

namespace firedamp::cause {
namespace {

using drift::kRows;
using profile::kWhole;

// An input this near the limit of the usual takes the blame for an alert downstream.
constexpr double kSuspicious = 0.5;
// The least weight of an input that has a signal of its own.
constexpr double kAlerted = 0.4 * drift::kMostUnusual;

template <typename Range, typename Test>
bool Any(const Range& range, Test test) {
  return std::any_of(range.begin(), range.end(), test);
}

const std::set<std::string>* StepsOf(const Recipe& recipe, const std::string& column) {
  const auto found = recipe.steps.find(column);
  return found == recipe.steps.end() ? nullptr : &found->second;
}

bool SameSteps(const Recipe& a, const Recipe& b, const std::string& column) {
  return StepsOf(a, column) != nullptr && StepsOf(b, column) != nullptr &&
         *StepsOf(a, column) == *StepsOf(b, column);
}

// What would have moved anyway may join a serious incident, but must not make a warning one.
void KeepSerious(const Assessments& assessments, Origins& origins) {
  std::erase_if(origins, [&](const Origin& origin) {
    return !Any(assessments.at(origin.place.node).signals, [&](const drift::Signal& signal) {
      return signal.column == origin.place.column &&
             signal.Headline().second.severity >= drift::Severity::kHigh;
    });
  });
}

}  // namespace

// A changed input, and where its change began.
struct Tracer::ChangedInput {
  Input input;
  Origins origins;
  bool signalled = false;  ///< The input or an origin raised a signal of its own.
  double agreement = 0;    ///< How alike the numbers of changed buckets are, up to 1.
};

Tracer::Tracer(const Graph& graph, const Observations& observations, const Assessments& assessments,
               lineage::ColumnSet blamed)
    : graph_(graph),
      observations_(observations),
      assessments_(assessments),
      blamed_(std::move(blamed)) {
  for (const Node& node : graph.nodes) {
    double& growth = growth_[node.id];
    if (node.parents.empty() && assessments.contains(node.id))
      growth = assessments.at(node.id).growth;
    for (const std::string& parent : node.parents) growth = std::max(growth, growth_[parent]);
  }
}

bool Tracer::CodeChanged(const std::string& id) const {
  const std::optional<Recipe>& before = observations_.at(id).reference_recipe;
  return before && before->code != graph_[id].recipe.code;
}

bool Tracer::WasEdited(const ColumnRef& place) const {
  if (!CodeChanged(place.node)) return false;
  const Recipe& before = *observations_.at(place.node).reference_recipe;
  const Node& node = graph_[place.node];
  // In an aggregate, a new filter changes the values and may leave the rows.
  return !SameSteps(before, node.recipe, place.column) ||
         (node.summarises && !SameSteps(before, node.recipe, kRows));
}

const std::set<Bucket>& Tracer::Rewritten(const ColumnRef& place) {
  const auto [found, is_new] = rewritten_.try_emplace(place);
  if (!is_new) return found->second;
  const drift::Assessment& assessment = assessments_.at(place.node);
  for (const auto& [bucket, rewrite] : assessment.rewritten) {
    if (place.column == kRows ? rewrite.rows : rewrite.columns.contains(place.column)) {
      found->second.insert(bucket);
    }
  }
  for (const drift::Signal& signal : assessment.signals) {
    if (signal.column == place.column && drift::IsSchemaChange(signal.metric))
      found->second.insert(kWhole);
  }
  return found->second;
}

bool Tracer::HasSignal(const ColumnRef& place, Bucket bucket) const {
  return Any(assessments_.at(place.node).signals, [&](const drift::Signal& signal) {
    return signal.column == place.column && (bucket == kWhole || signal.readings.contains(bucket));
  });
}

// A node that is not watched is looked through, to its own inputs.
void Tracer::AddInputs(const ColumnRef& place, bool gives_value, std::set<ColumnRef>& seen,
                       std::vector<Input>& inputs) const {
  const auto add = [&](const ColumnRef& input, bool gives) {
    if (!seen.insert(input).second) return;
    if (assessments_.contains(input.node)) {
      inputs.push_back({input, gives});
    } else {
      AddInputs(input, gives, seen, inputs);
    }
  };
  const Node& node = graph_[place.node];
  const lineage::ColumnSet& values = node.InputsOf(place.column);
  for (const ColumnRef& input : values) {
    add(input, gives_value);
    add({input.node, kRows}, gives_value);
  }
  // A column that reads no other, such as a count, is made of the rows themselves.
  for (const std::string& parent : node.parents)
    add({parent, kRows}, gives_value && values.empty());
  for (const ColumnRef& input : node.lineage.shaping) add(input, gives_value && values.empty());
}

std::vector<Tracer::Input> Tracer::InputsOf(const ColumnRef& place) const {
  std::vector<Input> inputs;
  std::set<ColumnRef> seen;
  AddInputs(place, true, seen, inputs);
  const Node& node = graph_[place.node];
  const std::string& day = observations_.at(place.node).current.layout.day_column;
  for (Input& input : inputs) {
    const profile::Layout& layout = observations_.at(input.place.node).current.layout;
    input.aligned = !day.empty() && !node.windowed.contains(place.column) &&
                    node.InputsOf(day).contains({input.place.node, layout.day_column});
    const bool same_clock =
        layout.time_zone == observations_.at(place.node).current.layout.time_zone;
    input.slack = node.lineage.copies.contains(day) && same_clock ? 0 : profile::kDay;
  }
  return inputs;
}

bool Tracer::Overlap(const std::string& child, Bucket bucket, const Input& input,
                     Bucket other) const {
  if (!input.aligned || bucket == kWhole || other == kWhole) return true;
  if (!profile::IsDated(bucket) || !profile::IsDated(other)) return bucket == other;
  return other < profile::Advance(bucket, assessments_.at(child).grain) + input.slack &&
         bucket < profile::Advance(other, assessments_.at(input.place.node).grain) + input.slack;
}

std::optional<bool> Tracer::MatchesOriginal(const ColumnRef& place, Bucket bucket,
                                            bool in_reference) const {
  const lineage::ColumnSet& inputs = graph_[place.node].InputsOf(place.column);
  if (inputs.size() != 1 || !observations_.contains(inputs.begin()->node)) return std::nullopt;
  const Observation& own = observations_.at(place.node);
  const Observation& parent = observations_.at(inputs.begin()->node);
  if (in_reference && (!own.reference || !parent.reference)) return std::nullopt;
  const profile::RelationProfile& a = in_reference ? *own.reference : own.current;
  const profile::RelationProfile& b = in_reference ? *parent.reference : parent.current;
  const int in_a = a.layout.Find(place.column);
  const int in_b = b.layout.Find(inputs.begin()->column);
  const profile::Slice* of_a = a.Find(bucket);
  const profile::Slice* of_b = b.Find(bucket);
  if (in_a < 0 || in_b < 0 || of_a == nullptr || of_b == nullptr || of_a->rows != of_b->rows ||
      a.layout.columns[in_a].type != b.layout.columns[in_b].type) {
    return std::nullopt;
  }
  return profile::SameValues(of_a->columns[in_a], of_b->columns[in_b], a.layout.columns[in_a].kind);
}

bool Tracer::DivergedFromOriginal(const ColumnRef& place, Bucket bucket, Bucket earlier) const {
  // An expression such as coalesce looks like a copy until the data gives it something to do.
  const bool should_copy =
      graph_[place.node].lineage.copies.contains(place.column) || WasEdited(place);
  return should_copy && MatchesOriginal(place, earlier, true) == true &&
         MatchesOriginal(place, bucket, false) == false;
}

bool Tracer::PartedFromParent(const ColumnRef& place, Bucket bucket) const {
  if (place.column != kRows || !profile::IsDated(bucket)) return false;
  return Any(InputsOf(place), [&](const Input& input) {
    const auto rows = [&](const std::string& id, int back) {
      const profile::Slice* slice = observations_.at(id).current.Find(
          profile::Advance(bucket, assessments_.at(place.node).grain, -back));
      return slice == nullptr ? 0 : slice->rows;
    };
    const auto alike = [&](int back) {
      return rows(place.node, back) == rows(input.place.node, back);
    };
    return input.aligned && !alike(0) && rows(place.node, 1) > 0 &&
           std::ranges::all_of(std::views::iota(1, 8), alike);
  });
}

std::optional<InputMotion> Tracer::MotionOfInputs(const ColumnRef& place, Bucket bucket) const {
  const Node& node = graph_[place.node];
  const std::string& day = observations_.at(place.node).current.layout.day_column;
  // A cohort's day is that of its first row, and its later rows feed it too.
  const bool is_cohort = Any(node.lineage.guards, [&](const lineage::Guard& guard) {
    return guard.kind == lineage::Guard::Kind::kAggregate && guard.outputs.contains(day);
  });
  std::optional<InputMotion> motion;
  const auto note = [&](InputMotion seen) { motion = std::max(motion.value_or(seen), seen); };
  for (const Input& input : InputsOf(place)) {
    const drift::Assessment& parent = assessments_.at(input.place.node);
    const auto reaches = [&](Bucket other) {
      return is_cohort || Overlap(place.node, bucket, input, other);
    };
    const auto moved = parent.moved.find(input.place.column);
    const bool took_rows = Any(parent.ordinary, reaches);
    // What an incident holds back has missed the movement of several runs.
    const bool may_have = took_rows || assessments_.at(place.node).held;
    const bool matured = (moved != parent.moved.end() && Any(moved->second, reaches)) ||
                         (may_have && parent.moves_since.contains(input.place.column));
    if (matured) {
      const bool by_row = input.aligned && !node.summarises && input.gives_value;
      note(by_row ? InputMotion::kRowByRow : InputMotion::kFarReaching);
    } else if (took_rows && (!input.aligned || is_cohort)) {
      const bool is_old = assessments_.at(place.node).rewritten.contains(bucket);
      note(is_old && bucket != kWhole ? InputMotion::kFarReaching : InputMotion::kNewRows);
    } else if (took_rows ||
               (node.summarises && (!parent.ordinary.empty() || moved != parent.moved.end()) &&
                assessments_.at(place.node).Matures(place.column, bucket))) {
      note(InputMotion::kNewRows);  // A join across days carries a change to other buckets.
    }
  }
  return motion;
}

bool Tracer::ReadsOnlyWatched(const std::string& id) const {
  const std::vector<std::string>& parents = graph_[id].parents;
  return !parents.empty() && std::ranges::all_of(parents, [&](const std::string& parent) {
    return assessments_.contains(parent) || ReadsOnlyWatched(parent);
  });
}

// Whether a table that is compared whole moved by more than the growth of its sources explains.
bool Tracer::Outgrows(const ColumnRef& place, double slack) const {
  const double allowed = slack + 3 * growth_.at(place.node);
  return Any(assessments_.at(place.node).signals, [&](const drift::Signal& signal) {
    const auto whole = signal.readings.find(kWhole);
    if (signal.column != place.column || whole == signal.readings.end()) return false;
    const double change = std::abs(whole->second.current - whole->second.baseline);
    if (drift::IsRate(signal.metric)) return change > allowed;
    const bool scales =
        signal.metric == drift::Metric::kRowCount || signal.metric == drift::Metric::kMeanValue;
    return scales && whole->second.baseline != 0 &&
           change > allowed * std::abs(whole->second.baseline);
  });
}

std::vector<Tracer::ChangedInput> Tracer::ChangedInputsOf(const ColumnRef& place, Bucket bucket) {
  std::vector<ChangedInput> changes;
  const auto own = static_cast<double>(std::max<std::size_t>(1, Rewritten(place).size()));
  for (const Input& input : InputsOf(place)) {
    const std::set<Bucket>& changed = Rewritten(input.place);
    if (changed.empty()) continue;
    std::vector<Bucket> reaching = {kWhole};
    if (input.aligned && bucket != kWhole) {
      reaching.clear();
      const drift::Seconds near = profile::IsDated(bucket) ? 33 * profile::kDay : 0;
      if (changed.contains(kWhole)) reaching.push_back(kWhole);
      for (auto at = changed.lower_bound(bucket - near);
           at != changed.end() && *at <= bucket + near; ++at) {
        if (Overlap(place.node, bucket, input, *at)) reaching.push_back(*at);
      }
      if (reaching.empty()) continue;
    }
    ChangedInput& change = changes.emplace_back(ChangedInput{input});
    const auto theirs = static_cast<double>(changed.size());
    change.agreement = input.aligned ? std::min(own, theirs) / std::max(own, theirs) : 0.75;
    for (const Bucket other : reaching) {
      const Origins& origins = TraceRewrite(input.place, other);
      change.origins.insert(origins.begin(), origins.end());
      change.signalled |= !origins.empty() && HasSignal(input.place, other);
    }
    const auto has_signal = [&](const Origin& at) { return HasSignal(at.place, at.bucket); };
    if (Any(change.origins, has_signal)) {
      change.signalled = true;
      std::erase_if(change.origins, std::not_fn(has_signal));
    }
  }
  return changes;
}

Origins Tracer::Decide(const ColumnRef& place, Bucket bucket) {
  const Node& node = graph_[place.node];
  const Origin here{place, bucket};
  if (node.parents.empty() && !node.volatility.columns.contains(place.column)) return {here};
  std::vector<ChangedInput> changes = ChangedInputsOf(place, bucket);
  const bool edited = WasEdited(place);
  const bool diverged = DivergedFromOriginal(place, bucket, bucket);
  const bool any_excused =
      std::erase_if(changes, [](const ChangedInput& change) { return change.origins.empty(); }) > 0;
  const auto keep_if_any = [&changes](auto test) {
    const bool any = Any(changes, test);
    if (any) std::erase_if(changes, std::not_fn(test));
    return any;
  };
  const auto origins_of_changes = [&changes] {
    Origins origins;
    for (const ChangedInput& change : changes)
      origins.insert(change.origins.begin(), change.origins.end());
    return origins;
  };

  // An input that raised a signal itself is a cause. This node may be a second one.
  if (keep_if_any([](const ChangedInput& change) { return change.signalled; })) {
    const bool by_value =
        Any(changes, [](const ChangedInput& change) { return change.input.gives_value; });
    Origins origins = origins_of_changes();
    if (diverged || (edited && !by_value && !node.summarises)) origins.insert(here);
    return origins;
  }
  if (diverged) return {here};
  if (!edited && RebuildExplains(node, observations_.at(place.node), assessments_.at(place.node),
                                 place.column, bucket)) {
    if (HasSignal(place, bucket)) excused_as_volatile_.insert(place);
    return {};
  }

  std::optional<InputMotion> motion = MotionOfInputs(place, bucket);
  if (any_excused) motion = InputMotion::kFarReaching;
  const bool has_slight_cause =
      Any(changes, [](const ChangedInput& change) { return change.input.aligned; });
  if (motion && (motion != InputMotion::kNewRows || !has_slight_cause)) {
    const bool only_grew = bucket == kWhole && (edited || motion == InputMotion::kNewRows);
    const bool is_usual = only_grew ? !Outgrows(place, edited ? 0 : 0.5)
                                    : !edited && !BeyondUsualInputs(observations_.at(place.node),
                                                                    assessments_.at(place.node),
                                                                    place.column, bucket, *motion);
    Origins unusual = edited ? Origins{} : UnusualInputs(place, bucket, kAlerted);
    if (is_usual) KeepSerious(assessments_, unusual);
    if (!unusual.empty() || is_usual || (edited && !HasSignal(place, bucket))) return unusual;
  }
  if (edited) return {here};

  // What is left is a change too slight to alert, which this node magnified.
  keep_if_any([](const ChangedInput& change) { return change.input.gives_value; });
  double best = 0;
  for (const ChangedInput& change : changes) best = std::max(best, change.agreement);
  keep_if_any([best](const ChangedInput& change) { return change.agreement >= best / 2; });
  if (!changes.empty()) return origins_of_changes();
  // A join across days spreads a change beyond the buckets where it was made.
  const bool may_spread = node.summarises && !node.lineage.copies.contains(place.column);
  if (may_spread && bucket != kWhole && !CodeChanged(place.node)) {
    const std::set<Bucket>& own = Rewritten(place);
    const Bucket before = profile::IsDated(bucket)
                              ? profile::Advance(bucket, assessments_.at(place.node).grain, -1)
                              : bucket;
    if (before != bucket && own.contains(before)) {
      const Origins& earlier = TraceRewrite(place, before);
      if (!Any(earlier, [&](const Origin& at) { return at.place == place; })) return earlier;
    }
  }
  return {here};
}

const Origins& Tracer::TraceRewrite(const ColumnRef& place, Bucket bucket) {
  const Origin key{place, bucket};
  if (const auto known = traced_.find(key); known != traced_.end()) return known->second;
  // Asked about a dated table as a whole, it answers for each bucket that changed.
  if (const std::set<Bucket>& changed = Rewritten(place);
      bucket == kWhole && !changed.empty() && !changed.contains(kWhole)) {
    Origins all;
    for (const Bucket each : changed) {
      for (const Origin& origin : TraceRewrite(place, each)) all.insert({origin.place, kWhole});
    }
    return traced_[key] = std::move(all);
  }
  const auto& rewritten = assessments_.at(place.node).rewritten;
  const auto rewrite = rewritten.find(bucket);
  // A column may have changed only because rows came or went, or because their dates moved.
  ColumnRef mover = place;
  if (rewrite != rewritten.end() && !Rewritten(place).contains(bucket)) {
    const std::string& day = observations_.at(place.node).current.layout.day_column;
    if (rewrite->second.columns.contains(day)) mover.column = day;
    if (rewrite->second.rows) mover.column = kRows;
  }
  // An edited filter or join can change a column that is still a copy only through its rows.
  const Node& node = graph_[place.node];
  if (rewrite != rewritten.end() && rewrite->second.rows &&
      node.lineage.copies.contains(place.column) && WasEdited(place) &&
      SameSteps(*observations_.at(place.node).reference_recipe, node.recipe, place.column) &&
      !Any(ChangedInputsOf(place, bucket),
           [](const ChangedInput& change) { return change.signalled; })) {
    mover.column = kRows;
  }
  Origins origins = mover == place ? Decide(place, bucket) : TraceRewrite(mover, bucket);
  return traced_[key] = std::move(origins);
}

Origins Tracer::UnusualInputs(const ColumnRef& place, Bucket bucket, double least) {
  // An input's own signal may in turn be no more than what usual inputs gave it.
  const bool may_be_usual = least > kSuspicious;
  std::optional<Origin> best;
  for (const Input& input : InputsOf(place)) {
    const drift::Assessment& parent = assessments_.at(input.place.node);
    std::map<Bucket, double> scores;
    if (parent.unusual.contains(input.place.column)) scores = parent.unusual.at(input.place.column);
    // A model that was not rebuilt is still judged on a bucket that its parent has left behind.
    const bool stands_flagged = input.aligned &&
                                parent.marks.Suspects(input.place.column, bucket) &&
                                scores.emplace(bucket, drift::kMostUnusual).second;
    for (const auto& [other, score] : scores) {
      const bool alerted = HasSignal(input.place, other) || (stands_flagged && other == bucket);
      const bool same_time =
          input.aligned ? Overlap(place.node, bucket, input, other) : other == bucket;
      if (!same_time && (input.aligned || !alerted)) continue;
      // An alert outranks mere oddness, a value its filter, and the same bucket its neighbour.
      const double weight =
          (alerted ? drift::kMostUnusual + score : std::min(score, kAlerted - 1)) *
          (input.gives_value ? 1 : 0.6) * (other == bucket || !input.aligned ? 1 : 0.7);
      if (weight < least) continue;
      least = weight;
      best = Origin{input.place, other};
    }
  }
  return best ? FollowArrival(best->place, best->bucket, may_be_usual) : Origins{};
}

Origins Tracer::TraceArrival(const ColumnRef& place, Bucket bucket) {
  return FollowArrival(place, bucket, true);
}

// `may_be_usual` is false on the way up from a signal that usual inputs could not have caused.
Origins Tracer::FollowArrival(const ColumnRef& place, Bucket bucket, bool may_be_usual) {
  const drift::Assessment& assessment = assessments_.at(place.node);
  if (MatchesOriginal(place, bucket, false) == true) {
    const ColumnRef& original = *graph_[place.node].InputsOf(place.column).begin();
    const bool found_usual = may_be_usual && !HasSignal(original, bucket) &&
                             !assessments_.at(original.node).moves_since.empty();
    return found_usual ? Origins{} : FollowArrival(original, bucket, may_be_usual);
  }
  // An edited column is the first suspect, as is a copy that no longer matches its original.
  const Bucket earlier = profile::IsDated(bucket)
                             ? profile::Advance(bucket, assessments_.at(place.node).grain, -1)
                             : bucket;
  const bool suspected = WasEdited(place) || blamed_.contains(place) ||
                         DivergedFromOriginal(place, bucket, earlier) ||
                         PartedFromParent(place, bucket);
  may_be_usual = may_be_usual && !suspected && ReadsOnlyWatched(place.node) &&
                 !BeyondUsualInputs(observations_.at(place.node), assessment, place.column, bucket,
                                    MotionOfInputs(place, bucket).value_or(InputMotion::kNewRows));
  const bool moves_anyway = may_be_usual && assessment.lives;
  Origins origins = UnusualInputs(place, bucket,
                                  suspected      ? drift::kMostUnusual
                                  : moves_anyway ? kAlerted
                                                 : kSuspicious);
  if (moves_anyway) KeepSerious(assessments_, origins);
  if (!origins.empty()) return origins;
  // A rewritten dimension, or a model edited further up, shows in new buckets too.
  for (const ChangedInput& change : ChangedInputsOf(place, bucket)) {
    if (change.signalled && change.input.gives_value)
      origins.insert(change.origins.begin(), change.origins.end());
  }
  return origins.empty() && !may_be_usual ? Origins{{place, bucket}} : origins;
}

}  // namespace firedamp::cause
