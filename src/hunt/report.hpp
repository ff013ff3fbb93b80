#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "hunt/results.hpp"

namespace firedamp::hunt {

/// Whether a team has decided to live with a dead test or a miss.
struct Acceptance {
  std::optional<std::string> waiver;  ///< The waiver's reason.
  bool in_baseline = false;

  bool Any() const { return waiver || in_baseline; }
};

/// From the keys `waived`, `waiver` and `in_baseline` of a finding.
Acceptance AcceptanceFrom(const Json& entry);

/// What `--with-monitor` made of a corruption that the tests missed.
struct Monitored {
  bool noticed = false;
  std::string trouble;  ///< If not empty, why the monitor could not be asked.
  Json incidents;       ///< As the report lists them.
};

struct JudgedCorruption {
  std::string id;
  std::string name;
  std::string table;
  std::optional<std::string> column;  ///< None if it hits whole rows.
  std::string story;
  Verdict verdict = Verdict::kSurvived;
  std::vector<std::string> caught_by;
  std::string detail;
  int harm = 0;
  bool through_dbt = false;
  bool second_run = false;
  bool handled = false;  ///< See Outcome.
  std::vector<UnlikeFullRefresh> unlike_full_refresh;
  faults::UsualTest usual_test;
  Reach reach;
  Acceptance acceptance;
  std::optional<Monitored> monitored;

  bool IsMiss() const { return verdict == Verdict::kSurvived; }
  bool Counts() const { return IsMiss() || verdict == Verdict::kKilled; }
  /// "test", "monitor" or "nothing", or empty if that is not known.
  std::string_view NoticedBy() const;
  /// `table.column`, or `table` alone.
  std::string Place() const { return column ? table + "." + *column : table; }
};

/// One way in which an incremental model comes to differ from a full refresh.
struct Divergence {
  const JudgedCorruption* corruption;
  const UnlikeFullRefresh* rows;

  /// Such as "it has 5 rows, and a full refresh 6".
  std::string Describe() const;
};

struct JudgedTest {
  std::string id;
  std::string name;
  std::string file;
  int line = 0;
  Finding finding;
  std::string
      fired_by;  ///< The id of the corruption in `finding.firing`, if it is the catalogue's.
  std::set<std::string> killers;  ///< The kinds of corruption that fire it.
  std::size_t catches = 0;
  std::vector<std::string> inputs;
  bool is_provisionally_dead = false;  ///< Nothing fired it, but the run was partial.
  Acceptance acceptance;
  bool fails_the_run = true;  ///< If it is dead or undecided: whether --fail-on counts it.

  bool IsDead() const { return finding.status == Status::kDead; }
  bool IsUndecided() const { return finding.status == Status::kUndecided; }
  bool HasVerdict() const { return IsDead() || finding.status == Status::kAlive; }
};

struct StaleWaiver {
  std::string waiver;
  std::string reason;
};

/// What a hunt concluded. Every view of a hunt is drawn from this.
struct Report {
  std::string project;
  std::string catalogue;
  int catalogue_version = 0;
  std::string executor;
  std::string scope;
  bool coverage_complete = false;
  std::vector<std::string> inputs;
  std::set<std::string> inputs_corrupted;
  std::vector<std::string> inputs_untouched;
  std::size_t whole_plan = 0;
  std::size_t tests_green = 0;
  std::vector<JudgedCorruption> corruptions;
  std::vector<JudgedTest> tests;
  std::vector<Note> left_out;
  std::vector<Note> not_measured;
  std::vector<Note> broken;
  std::vector<std::string> notes;
  std::int64_t sample_rows = 0;
  std::vector<Slice> slices;
  bool is_selection = false;  ///< Even where `scope` names something narrower.
  /// Set by `--with-monitor`, to what the monitor could not see.
  std::optional<std::vector<Note>> monitor_gaps;
  std::optional<std::size_t> verified;  ///< How many corruptions dbt ran again, if any were asked.

  // From ApplyPolicy.
  std::optional<double> score;
  bool has_baseline = false;
  std::vector<StaleWaiver> stale_waivers;
  std::vector<std::string> failures;  ///< One sentence for each reason to exit 1.

  // From the command.
  std::string files_digest;
  std::string settings_digest;  ///< Of firedamp.yml, whose masks the witnesses respect.
  std::string measured_at;
  double seconds = 0;

  int CountOf(Verdict verdict) const;
  int CountNoticedBy(std::string_view who) const;
  int Applied() const;
  /// By the model's name.
  std::map<std::string, std::vector<Divergence>> Divergences() const;
  std::vector<std::string> DeadTests() const;
  std::vector<std::string> UndecidedTests() const;
  std::vector<std::string> ProvisionallyDeadTests() const;
  /// Whether it measured all that it set out to.
  bool IsSound() const { return coverage_complete && broken.empty(); }
};

/// The document that `--json` prints and the state folder keeps.
Json ToJson(const Report& report);
Json ToJson(const JudgedCorruption& corruption);

/// From a saved document. Throws Json::exception if it is damaged.
Report ReportFrom(const Json& document);

}  // namespace firedamp::hunt
