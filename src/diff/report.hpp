#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "cause/incident.hpp"
#include "config/config.hpp"
#include "hunt/results.hpp"
#include "replay/paired_tables.hpp"

namespace firedamp::diff {

/// A model, snapshot or input whose contents or columns are not the base's.
struct Change {
  enum class Status { kChanged, kAdded, kRemoved };

  std::string model;
  std::string id;
  std::string file;
  Status status = Status::kChanged;
  bool is_root = false;  ///< Its own edit changed its contents.
  std::int64_t rows_before = 0;
  std::int64_t rows_after = 0;
  std::vector<std::string> columns;           ///< With other values or types, added or removed.
  std::string effect;                         ///< Such as "revenue up 12%, 340 more rows".
  std::optional<cause::Diagnosis> diagnosis;  ///< Of a root.
  /// If its first run gives what it should: what arrives before the second run that does not.
  std::string second_run;
  std::vector<std::string> edited;  ///< Of a root: the edited macros and variables that it uses.
  std::vector<std::string> roots;   ///< The names of those upstream of it.
  std::vector<std::string> exposures;
  std::vector<std::string> key;
  std::optional<replay::KeyedDifference> by_key;

  /// A new model alters nothing that anyone reads, unless it is at odds with itself.
  bool AltersData() const { return status != Status::kAdded || !second_run.empty(); }
};

/// What happened to one test.
struct TestChange {
  enum class Kind { kDeleted, kDisabled, kNarrowed, kLowered, kEdited, kStatus };

  std::string id;
  std::string name;
  std::string file;
  int line = 0;
  Kind kind = Kind::kEdited;
  std::string text;
  std::optional<std::string> waiver;

  bool IsWeakened() const { return kind <= Kind::kLowered; }
};

/// What the edit adds or changes, and no test can see.
struct Untested {
  std::string model;
  std::string file;
  std::vector<std::string> columns;  ///< Empty if it is the whole model.
  std::string text;
};

inline const std::vector<std::string> kFailOnNames = {"data", "tests", "untested", "never"};

/// What `diff` found. Every view of it is drawn from this.
struct Report {
  std::string project;
  std::string base;
  bool is_selection = false;
  std::size_t models_edited = 0;
  std::vector<Change> changes;  ///< Each root, and then what it alone or it first changed.
  std::vector<TestChange> tests;
  std::vector<std::string> new_tests;  ///< By name.
  std::vector<Untested> untested;
  std::vector<hunt::Note> not_measured;
  std::vector<std::string> notes;

  // From ApplyPolicy.
  std::set<std::string> fail_on;
  std::vector<std::string> failures;

  /// Such as "No data changed." It is true of all that was measured.
  std::string Headline() const;
};

/// Adds what is waived, and the reasons to exit 1. Pure.
void ApplyPolicy(const std::set<std::string>& fail_on, const std::vector<config::Waiver>& waivers,
                 Report& report);

std::string NameOf(Change::Status status);
std::string NameOf(TestChange::Kind kind);

/// Such as "order_id 7: amount 10.0 to 1000.0".
std::string Describe(const replay::KeyedDifference::Example& example);

Json ToJson(const Report& report);

}  // namespace firedamp::diff
