#include "suggest/for_mutants.hpp"

#include "core/text.hpp"
#include "dbt/jinja_calls.hpp"
#include "mutate/judge.hpp"
#include "suggest/choose.hpp"
#include "suggest/fixtures.hpp"
#include "suggest/measure_subjects.hpp"
#include "suggest/patch.hpp"
#include "suggest/trials.hpp"

namespace firedamp::suggest {
namespace {

std::string YamlValue(const warehouse::Column& column, const std::optional<std::string>& value) {
  constexpr std::size_t kDigitsOfAFloat = 15;
  if (!value) return "null";
  const bool is_plain_number = IsNumber(column.family) && value->size() <= kDigitsOfAFloat &&
                               value->find_first_not_of("-.0123456789") == std::string::npos;
  return is_plain_number || column.family == warehouse::Family::kBoolean ? *value : Dump(*value);
}

void AddRows(const Fixture& fixture, const std::string& indent, std::vector<std::string>& lines) {
  lines.push_back(indent + (fixture.rows.empty() ? "rows: []" : "rows:"));
  for (const warehouse::Row& row : fixture.rows) {
    std::vector<std::string> cells;
    for (const warehouse::Column& column : fixture.columns)
      cells.push_back(YamlText(column.name) + ": " + YamlValue(column, row[cells.size()]));
    lines.push_back(fmt::format("{}  - {{{}}}", indent, Join(cells, ", ")));
  }
}

class MutantKiller {
 public:
  MutantKiller(replay::Replay& replay, Progress& progress, const config::Config& config,
               const Options& options)
      : replay_(replay),
        pipeline_(replay.pipeline()),
        manifest_(replay.baseline().manifest),
        progress_(progress),
        config_(config),
        limit_(options.most_tests),
        severity_(options.severity),
        judge_(replay),
        calls_(replay.copy().host(), manifest_),
        patch_(replay.copy().host(), replay.copy().project(), manifest_) {}

  // The survivors come worst first.
  Json Run(const std::vector<const mutate::Planned*>& survivors) && {
    for (const mutate::Planned* survivor : survivors) {
      open_.insert(survivor->mutant.id);
      if (!survivor->first_run.empty()) of_first_runs_.push_back(survivor);
    }
    AddDataTests();
    progress_.Stage("Looking for small unit tests", 0);
    for (const mutate::Planned* survivor : of_first_runs_) {
      if (tests_.size() < limit_ && open_.contains(survivor->mutant.id)) AddUnitTest(*survivor);
    }
    return {{"patch", patch_.Diff()}, {"tests", tests_}, {"still_missed", open_}};
  }

 private:
  void AddDataTests() {
    std::set<replay::UnitId> models;
    std::vector<replay::Request> requests;
    for (const mutate::Planned* survivor : of_first_runs_) {
      models.insert(survivor->model->unit);
      requests.push_back(judge_.FirstRunOf(*survivor));
    }
    const std::vector<Subject> subjects = SurveyModels(replay_, config_, models);
    std::vector<Candidate> candidates = Propose(subjects, replay::JoinsBetweenInputs(pipeline_));
    ChooseSeverity(severity_, candidates);
    const auto kills = TryCandidates(replay_, progress_, candidates, requests);
    std::vector<Offer> offers;
    for (std::size_t at = 0; at < candidates.size(); ++at)
      offers.push_back(
          {.closes = kills[at], .preference = patch_.HasGenericFor(candidates[at]) ? 1 : 0});
    // Half are left for unit tests, which the worst survivors may need.
    for (const std::size_t at :
         Choose(offers, std::vector<int>(requests.size(), 1), (limit_ + 1) / 2)) {
      Json& test = tests_.emplace_back(Describe(candidates[at], patch_.Add(candidates[at])));
      for (const std::size_t killed : kills[at]) Close(test, *of_first_runs_[killed]);
    }
  }

  void Close(Json& test, const mutate::Planned& killed) {
    test["closes"].push_back(killed.mutant.id);
    open_.erase(killed.mutant.id);
  }

  // dbt must be able to take the columns of each input from a table, and the model must depend on
  // nothing but its inputs.
  bool MayHaveUnitTest(const replay::Unit& model) const {
    const std::vector<std::string> version = Split(manifest_.dbt_version, '.');
    const auto is_a_table = [&](const std::string& id) {
      const dbt::Node* parent = manifest_.Find(id);
      return parent != nullptr && !parent->IsEphemeral() && !parent->IsFileSource() &&
             pipeline_.positions.contains(id);
    };
    const std::string code = calls_.CodeOf(*model.node);
    return (version.at(0) != "1" || std::stoi(version.at(1)) >= 8) &&
           Member(model.node->rest, "version").is_null() && !model.limits.reads_clock &&
           !model.limits.is_volatile && !model.limits.is_stamped &&
           model.limits.needs_dbt.empty() && !Contains(code, "_relation") &&
           !model.node->IsEphemeral() && model.parents.size() == model.node->parents.size() &&
           std::ranges::all_of(model.node->parents, is_a_table);
  }

  void AddUnitTest(const mutate::Planned& survivor) {
    const replay::Unit& model = pipeline_[survivor.model->unit];
    if (!MayHaveUnitTest(model)) return;
    FixtureSearch search(replay_, 0, config_, survivor.model->unit);
    const auto sql_of = [&](const mutate::Planned& each) {
      return judge_.FirstRunOf(each).edits[0].select;
    };
    const std::optional<UnitTestRows> rows = search.TellApart(sql_of(survivor));
    if (!rows) return;
    const mutate::Mutant& mutant = survivor.mutant;
    const std::string name = fmt::format("{}_{}_{}", model.name, mutant.operator_id,
                                         mutant.id.substr(mutant.id.rfind(':') + 1));
    const Written written = patch_.AddUnitTest(*model.node, name, LinesOf(model, name, *rows));
    Json& test = tests_.emplace_back(
        Json{{"name", name},
             {"kind", "unit_test"},
             {"node", model.name},
             {"column", nullptr},
             {"claim", fmt::format("{} keeps `{}`", model.name, OneLine(mutant.before, 70))},
             {"form", "unit"},
             {"file", written.file},
             {"text", written.text}});
    for (const mutate::Planned* other : of_first_runs_) {
      if (other->model == survivor.model && open_.contains(other->mutant.id) &&
          search.Fails(*rows, sql_of(*other)))
        Close(test, *other);
    }
  }

  std::vector<std::string> LinesOf(const replay::Unit& model, const std::string& name,
                                   const UnitTestRows& rows) const {
    std::vector<std::string> lines = {"  - name: " + YamlText(name),
                                      "    model: " + YamlText(model.name)};
    if (model.code.later_run)
      lines.emplace_back("    overrides: {macros: {is_incremental: false}}");
    lines.emplace_back(model.node->parents.empty() ? "    given: []" : "    given:");
    for (const std::string& id : model.node->parents) {
      lines.push_back("      - input: " +
                      CallFor(*manifest_.Find(id), replay_.copy().project().name));
      AddRows(rows.given.at(pipeline_.positions.at(id)), "        ", lines);
    }
    lines.emplace_back("    expect:");
    AddRows(rows.expected, "      ", lines);
    return lines;
  }

  replay::Replay& replay_;
  const replay::Pipeline& pipeline_;
  const dbt::Manifest& manifest_;
  Progress& progress_;
  const config::Config& config_;
  std::size_t limit_;
  std::string severity_;
  mutate::Judge judge_;
  dbt::JinjaCalls calls_;
  Patch patch_;
  std::vector<const mutate::Planned*> of_first_runs_;
  std::set<std::string> open_;
  Json tests_ = Json::array();
};

}  // namespace

Json SuggestForMutants(replay::Replay& replay, hunt::ResultCache& cache, Progress& progress,
                       const mutate::Plan& plan, const hunt::Options& how, const Options& options) {
  mutate::Report report = mutate::RunMutants(replay, cache, progress, plan, how).report;
  mutate::ApplyPolicy({.waivers = how.config.waivers}, report);
  std::vector<const mutate::Planned*> survivors;
  for (const mutate::Mutant* mutant : report.RankedSurvivors()) {
    if (mutant->acceptance.waiver) continue;
    survivors.push_back(&*std::ranges::find(
        plan.mutants, mutant->id, [](const mutate::Planned& each) { return each.mutant.id; }));
  }
  Json document = MutantKiller(replay, progress, how.config, options).Run(survivors);
  document.update({{"survivors_before", survivors.size()},
                   {"survivors_after", document["still_missed"].size()},
                   {"not_measured", hunt::ToJson(report.not_measured)}});
  return document;
}

}  // namespace firedamp::suggest
