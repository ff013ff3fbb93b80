#include "replay/query_trial.hpp"

#include <ranges>

#include "core/hash.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "warehouse/server.hpp"

namespace firedamp::replay {
namespace {

using warehouse::Answer;
using warehouse::Question;

// The changed relations of one trial. As a connection, it gives each question those that it reads.
class InlinedRelations : public warehouse::Connection {
 public:
  InlinedRelations(const QueryTrialSetting& setting, double patience)
      : setting_(setting), pipeline_(setting.pipeline), patience_(patience) {}

  bool Has(UnitId id) const { return names_.contains(id); }
  const std::string& NameOf(UnitId id) const { return names_.at(id); }

  // A model's own expressions may have any name, so these take theirs from their SQL.
  void Define(UnitId id, const std::string& sql) {
    const std::string& name = names_[id] = fmt::format("firedamp_q{:016x}", Hash64(sql));
    if (std::ranges::any_of(defined_,
                            [&](const Definition& each) { return each.query.name == name; }))
      return;
    defined_.push_back({{name, sql},
                        sql.size() + WeightOfThoseIn(sql),
                        SecondsAllowed(pipeline_[id], patience_ * setting_.least_seconds)});
  }

  std::string Rendered(const SqlTemplate& sql) const {
    std::size_t hole = 0;
    return sql.Render([&](UnitId id) {
      const bool needs_alias = sql.unaliased.contains(hole++);
      if (!Has(id)) return pipeline_[id].clean.relation;
      if (!needs_alias) return NameOf(id);
      return NameOf(id) + " as " + setting_.engine.dialect().Quote(pipeline_[id].place.identifier);
    });
  }

  std::vector<Answer> AskAll(const std::vector<Question>& questions) override {
    std::vector<Question> whole = questions;
    for (Question& question : whole) {
      // Each use is planned anew, so a deep graph can double at every level.
      question.expanded = WeightOfThoseIn(question.from);
      if (question.expanded > AsServer(setting_.engine)->dialect().MostWeightInABatch()) {
        return {questions.size(), Answer{{},
                                         warehouse::SqlError(warehouse::SqlError::Kind::kRejected,
                                                             "It is too long.")}};
      }
      std::string read = question.from;
      for (const Definition& definition : std::views::reverse(defined_)) {
        if (!Contains(read, definition.query.name)) continue;
        read += definition.query.sql;
        question.with.insert(question.with.begin(), definition.query);
        question.seconds = std::max(question.seconds, definition.seconds);
      }
    }
    return setting_.connection.AskAll(whole);
  }

  void Execute(const std::string& sql) override { setting_.connection.Execute(sql); }
  void ForEachRow(const std::string& sql,
                  const std::function<void(warehouse::Row)>& visit) override {
    setting_.connection.ForEachRow(sql, visit);
  }
  void Cancel() override {}

 private:
  struct Definition {
    warehouse::NamedQuery query;
    std::size_t weight;
    double seconds;
  };

  std::size_t WeightOfThoseIn(const std::string& sql) const {
    constexpr std::size_t kBeyondAnyLimit = 1 << 30;
    std::size_t weight = 0;
    for (const Definition& definition : defined_) {
      for (std::size_t at = 0; (at = sql.find(definition.query.name, at)) != std::string::npos;
           ++at)
        weight += definition.weight;
    }
    return std::min(weight, kBeyondAnyLimit);
  }

  const QueryTrialSetting& setting_;
  const Pipeline& pipeline_;
  double patience_;
  std::map<UnitId, std::string> names_;
  std::vector<Definition> defined_;
};

class QueryTrial {
 public:
  QueryTrial(const QueryTrialSetting& setting, const Request& request)
      : setting_(setting),
        pipeline_(setting.pipeline),
        dialect_(setting.engine.dialect()),
        request_(request),
        relations_(setting, request.patience) {}

  std::optional<Trial> Run() {
    for (const Edit& edit : request_.edits) {
      const Unit& input = pipeline_[edit.unit];
      if (!input.IsInput() || !edit.select.holes.empty() || !CanBeInlined(input))
        return std::nullopt;
      if (!request_.InScope(edit.unit) || relations_.Has(edit.unit)) continue;
      relations_.Define(edit.unit, edit.select.texts[0]);
      damages_[edit.unit] = edit.at_most;
      growth_ = std::max(growth_, edit.growth);
    }
    std::set<UnitId> edited;
    for (const auto& [id, damage] : damages_) edited.insert(id);
    for (const UnitId id : edited) AskOfInput(id);
    for (const UnitId id : pipeline_.Downstream(edited)) {
      if (!edited.contains(id) && request_.InScope(id) && !Step(id)) return std::nullopt;
    }
    if (!Conclude().empty()) return std::nullopt;
    if (!trial_.refused.empty()) return Trial{.refused = trial_.refused, .breaks_constraint = true};
    if (!trial_.changed) return Trial();
    if (request_.find_repaired && trial_.fired.empty() && !FindRepaired()) return std::nullopt;
    return trial_;
  }

  std::set<UnitId> Control() {
    for (UnitId id = 0; id < pipeline_.nodes.size(); ++id) {
      const Unit& unit = pipeline_[id];
      if (!CanBeInlined(unit) || (unit.IsTest() && !unit.clean.is_green)) continue;
      if (unit.IsInput()) {
        if (!unit.clean.numbered.empty())
          relations_.Define(id, "select * from " + unit.clean.relation);
        continue;
      }
      // Each is tried on its parents' clean rows, so that the weight does not add up.
      Rebuild(id, {.rows = true});
      if (unit.IsModel()) relations_.Define(id, "select * from " + unit.clean.relation);
    }
    std::set<UnitId> failing = Conclude();
    failing.merge(trial_.fired);
    return failing;
  }

 private:
  // `take` says whether the answer is as it must be for the trial to stand.
  void Ask(UnitId id, Question question, std::function<bool(const warehouse::Rows&)> take) {
    questions_.push_back(std::move(question));
    takers_.emplace_back(id, std::move(take));
  }

  // The units whose answers were not.
  std::set<UnitId> Conclude() {
    const std::vector<Answer> answers = relations_.AskAll(questions_);
    ThrowIfInterrupted();
    std::set<UnitId> failed;
    for (std::size_t at = 0; at < answers.size(); ++at) {
      if (answers[at].error || !takers_[at].second(answers[at].rows))
        failed.insert(takers_[at].first);
    }
    return failed;
  }

  // Calls `take` with the unit's fingerprint, and with its clean one if `compares`.
  void AskFingerprint(UnitId id, bool compares,
                      std::function<bool(const Fingerprint&, bool same)> take) {
    const Unit& unit = pipeline_[id];
    if (compares) {
      Ask(id, FingerprintQuestion(dialect_, unit.clean.relation, unit.clean.columns),
          [this, id](const auto& rows) {
            clean_[id] = FingerprintIn(rows);
            return true;
          });
    }
    Ask(id, FingerprintQuestion(dialect_, relations_.NameOf(id), unit.clean.columns),
        [this, id, take = std::move(take)](const auto& rows) {
          const Fingerprint now = FingerprintIn(rows);
          return take(now, clean_[id].HasSameRows(now));
        });
  }

  void AskOfInput(UnitId id) {
    AskFingerprint(id, true, [this](const Fingerprint&, bool same) {
      trial_.changed |= !same;
      return true;
    });
    if (request_.ignore_constraints) return;
    for (const EnforcedConstraints::Rule& rule : pipeline_[id].enforced.rules) {
      Ask(id, warehouse::CountOf("(" + relations_.Rendered(rule.breach) + ") breaches"),
          [&](const auto& rows) {
            if (rows[0][0] != "0" && trial_.refused.empty()) trial_.refused = rule.description;
            return true;
          });
    }
  }

  // False if the damage reaches it, and it takes tables.
  bool Step(UnitId id) {
    const Unit& unit = pipeline_[id];
    if (unit.IsTest() && !unit.clean.is_green) return true;
    const auto is_damaged = [&](UnitId parent) { return damages_.contains(parent); };
    const Damage possible = request_.prune
                                ? pipeline_.Flow(id, damages_)
                                : Damage{.rows = std::ranges::any_of(unit.parents, is_damaged)};
    if (possible.Any() && CanBeInlined(unit)) Rebuild(id, possible);
    return !possible.Any() || CanBeInlined(unit);
  }

  void Rebuild(UnitId id, const Damage& possible) {
    const Unit& unit = pipeline_[id];
    const std::string sql = relations_.Rendered(unit.code.sql);
    if (unit.IsTest()) {
      return Ask(id, StatusQuestion(dialect_, *unit.node, sql), [this, id](const auto& rows) {
        const TestStatus status = StatusOf(*pipeline_[id].node, rows);
        if (status != TestStatus::kPass) trial_.fired.insert(id);
        return status != TestStatus::kError;
      });
    }
    damages_[id] = possible;
    relations_.Define(id, sql);
    for (const Constraint& rule : unit.code.constraints) {
      Ask(id,
          warehouse::CountOf("(" + rule.before_table + relations_.NameOf(id) + rule.after_table +
                             ") breaches"),
          [](const auto& rows) { return rows[0][0] == "0"; });
    }
    // dbt would compute every value of a table, and any of them may fail.
    const bool is_control = request_.edits.empty();
    if (unit.code.is_view && !request_.find_altered && !is_control) return;
    const std::int64_t most_rows = RowsAllowed(growth_ * static_cast<double>(unit.clean.rows));
    AskFingerprint(id, request_.find_altered,
                   [this, id, most_rows, possible](const Fingerprint& now, bool same) {
                     if (request_.find_altered && !same) trial_.altered[id] = possible;
                     return pipeline_[id].code.is_view || now.rows < most_rows;
                   });
  }

  // False if that takes tables.
  bool FindRepaired() {
    const Damages spread = pipeline_.Spread(request_.MostDamage());
    bool is_inlined = true;
    const auto relation_of = [&](UnitId holder) -> std::optional<std::string> {
      for (const UnitId id : pipeline_.Upstream({holder})) {
        if (!spread.contains(id) || relations_.Has(id)) continue;
        is_inlined &= CanBeInlined(pipeline_[id]);
        if (!is_inlined) return std::nullopt;
        relations_.Define(id, relations_.Rendered(pipeline_[id].code.sql));
      }
      return relations_.NameOf(holder);
    };
    CleanValues clean;
    try {
      trial_.repaired =
          IsRepaired(pipeline_, request_, relation_of, clean, setting_.engine, relations_);
    } catch (const warehouse::SqlError&) {
      return false;
    }
    return is_inlined;
  }

  const QueryTrialSetting& setting_;
  const Pipeline& pipeline_;
  const warehouse::Dialect& dialect_;
  const Request& request_;
  InlinedRelations relations_;
  Damages damages_;
  double growth_ = 1;
  std::map<UnitId, Fingerprint> clean_;
  std::vector<Question> questions_;
  std::vector<std::pair<UnitId, std::function<bool(const warehouse::Rows&)>>> takers_;
  Trial trial_;
};

}  // namespace

bool CanBeInlined(const Unit& unit) {
  return unit.limits.needs_dbt.empty() && !unit.limits.needs_tables &&
         !unit.limits.follows_chance && (!unit.IsModel() || !unit.clean.columns.empty());
}

std::optional<Trial> RunAsQueries(const QueryTrialSetting& setting, const Request& request) {
  if (request.edits.empty() || request.second_run || !request.new_sql.empty() ||
      !request.rebuild.empty())
    return std::nullopt;
  return QueryTrial(setting, request).Run();
}

std::set<UnitId> FailingAsQueries(const QueryTrialSetting& setting) {
  const Request control;
  return QueryTrial(setting, control).Control();
}

}  // namespace firedamp::replay
