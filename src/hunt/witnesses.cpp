#include "hunt/witnesses.hpp"

#include "hunt/witness_sql.hpp"

namespace firedamp::hunt {
namespace {

struct WitnessChoice {
  CorruptionResult* result;
  const Planned* planned;
  InputChanges changes;
  std::tuple<bool, bool, std::int64_t> size;
  std::set<replay::UnitId> tests;  // Those for which it is the smallest.
};

std::vector<WitnessChoice> FiringCorruptions(const std::vector<Planned>& plan,
                                             std::vector<CorruptionResult>& results) {
  std::vector<WitnessChoice> choices;
  for (CorruptionResult& result : results) {
    if (result.outcome.fired.empty()) continue;
    const Planned& planned = *std::ranges::lower_bound(
        plan, result.order, {}, [](const Planned& each) { return each.result.order; });
    InputChanges changes{.second_run = planned.IsSecondRun()};
    if (planned.arrival != faults::Arrival::kNothing)
      changes.inputs[planned.edit.unit] = {planned.change};
    choices.push_back({&result, &planned, std::move(changes)});
  }
  return choices;
}

void ConfirmOnServer(replay::Replay& replay, const std::vector<WitnessChoice>& choices,
                     Measurements& measured) {
  std::vector<replay::Trial> trials(choices.size());
  replay.ForEach(choices.size(), [&](int worker, std::size_t at) {
    replay::Request request = choices[at].planned->ToRequest();
    request.scope = replay.pipeline().Upstream(choices[at].tests);
    request.on_warehouse = true;
    trials[at] = replay.Try(worker, request);
  });
  for (std::size_t at = 0; at < choices.size(); ++at) {
    for (const replay::UnitId test : choices[at].tests) {
      if (trials[at].needs_dbt || trials[at].fired.contains(test)) continue;
      const replay::Unit& unit = replay.pipeline()[test];
      measured.not_measured.push_back(
          {choices[at].result->id,
           fmt::format("it fires {} in DuckDB, but not on the warehouse. Hunt without --local",
                       unit.name)});
      for (CorruptionResult& result : measured.corruptions)
        std::erase(result.outcome.fired, unit.id);
    }
  }
}

}  // namespace

void AddWitnesses(replay::Replay& replay, const config::Config& config,
                  const std::vector<Planned>& plan, Measurements& measured) {
  std::vector<WitnessChoice> choices = FiringCorruptions(plan, measured.corruptions);
  std::mutex mutex;
  std::map<int, WitnessWriter> writers;
  const auto writer_of = [&](int worker) -> WitnessWriter& {
    const std::lock_guard lock(mutex);
    return writers.try_emplace(worker, replay, worker, config).first->second;
  };
  replay.ForEach(choices.size(), [&](int worker, std::size_t at) {
    const InputChanges& changes = choices[at].changes;
    WitnessWriter& writer = writer_of(worker);
    choices[at].size = {writer.MayRevealMasked(changes), changes.second_run,
                        writer.CountRows(changes)};
  });
  std::map<std::string, WitnessChoice*> smallest;
  for (WitnessChoice& choice : choices) {
    for (const std::string& test : choice.result->outcome.fired) {
      WitnessChoice*& best = smallest[test];
      if (best == nullptr || choice.size < best->size) best = &choice;
    }
  }
  for (const auto& [test, choice] : smallest)
    choice->tests.insert(replay.pipeline().positions.at(test));
  std::erase_if(choices, [](const WitnessChoice& choice) { return choice.tests.empty(); });
  if (replay.local() != nullptr) ConfirmOnServer(replay, choices, measured);
  replay.ForEach(choices.size(), [&](int worker, std::size_t at) {
    CorruptionResult& result = *choices[at].result;
    result.witness = writer_of(worker).Write(choices[at].changes, result.story, false);
  });
}

}  // namespace firedamp::hunt
