#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "dbt/manifest.hpp"
#include "lineage/graph.hpp"
#include "sandbox/containment.hpp"
#include "warehouse/dialect.hpp"

namespace firedamp::replay {

using sandbox::Place;
using sandbox::QualifiedName;

/// A position in Pipeline::nodes. Parents come before their children.
using UnitId = std::size_t;

/// The extra column of a numbered input: 1, 2, 3 and so on.
inline constexpr const char* kRowNumber = "firedamp_row";

/// SQL with a hole wherever it reads another unit, so that it can be aimed at changed data.
struct SqlTemplate {
  std::vector<std::string> texts = {""};  ///< One more than there are holes.
  std::vector<UnitId> holes;
  std::set<std::size_t> unaliased;  ///< The holes that follow FROM and go by their table's name.

  std::string Render(const std::function<std::string(UnitId)>& relation_of) const;
  void Wrap(const std::string& before, const std::string& after);
  /// Whether it asks only for the columns of what it reads, as get_columns_in_relation does.
  bool OnlyDescribes() const;
};

/// A rule of a model's contract or index: the build fails if this selects a row from the built
/// table.
struct Constraint {
  std::string failure;  ///< What to say when it is broken.
  std::string before_table;
  std::string after_table;
};

/// A query that a node's Jinja runs. While each gives its clean answer, the node compiles as it
/// did.
struct CompileQuery {
  SqlTemplate sql;
  std::vector<std::vector<std::optional<std::string>>> clean_answer;
};

/// How a unit's result depends on one parent's columns, by position.
struct Edge {
  UnitId parent;
  std::set<std::size_t> shaping;                       ///< These decide which rows there are.
  std::map<std::size_t, std::set<std::size_t>> feeds;  ///< The result columns that each feeds.
  std::set<std::size_t> computed_on;  ///< These can make it fail, even if they feed nothing.
};

/// What a unit's code allows replay to do. From MarkLimitsOfReplay, and narrowed by the controls.
struct Limits {
  std::string needs_dbt;  ///< Empty, or why only dbt can rebuild it.
  /// Set if all that makes it need dbt is these, so that replay serves until an answer changes.
  std::optional<std::vector<CompileQuery>> compile_queries;
  bool needs_tables = false;    ///< It fails, or differs, as a common table expression.
  bool is_volatile = false;     ///< Its own code reads random numbers or the time of day.
  bool reads_clock = false;     ///< Its own code reads the date or the time.
  bool is_stamped = false;      ///< Its Jinja may write the time or the id of the run into its SQL.
  bool is_random = false;       ///< It is volatile, and not through the clock alone.
  bool follows_chance = false;  ///< What a volatile unit does can reach it.
  /// If chance leaves a model the same rows, the columns that it can reach.
  std::optional<std::set<std::size_t>> chance_columns;

  /// Whether it may read more of this parent than its SQL shows.
  bool MayReadUnseen(UnitId parent) const;
};

/// From SliceInputs, under --sample-rows.
struct Sample {
  bool is_sampled = false;        ///< It has a slice, or lies downstream of an input that does.
  std::string slice;              ///< The part of an input that is hunted on; empty for all of it.
  std::int64_t whole_rows = 0;    ///< How many the slice was taken from.
  bool is_in_dbts_build = false;  ///< dbt, too, was given only the slice, here or upstream.
};

/// A unit on undamaged data. From LoadInputs and BuildCleanData.
struct CleanBuild {
  std::string relation;  ///< It holds the rows. Empty if they are unreadable.
  std::string numbered;  ///< An input's rows with kRowNumber.
  warehouse::Columns columns;
  std::int64_t rows = 0;        ///< Not counted for views.
  double seconds = 0;           ///< What it took to build or run.
  bool is_costly_view = false;  ///< A trial stores it, or each reader would repeat its work.
  std::string digest;           ///< Of its code, and of all code and data upstream.
  bool is_green = false;        ///< A test that passes steadily. Only these are replayed.
};

/// What an incremental model or a snapshot does once its table exists.
struct LaterRun {
  enum class Strategy {
    kAppend,             ///< Also a merge or delete+insert that has no key.
    kMerge,              ///< Updates the rows whose key arrives, and inserts the rest.
    kDeleteInsert,       ///< Deletes the rows whose key arrives, and inserts all that arrive.
    kMicrobatch,         ///< Replaces the rows of the latest periods of `event_time`.
    kSnapshotTimestamp,  ///< A row has changed if its `updated_at` has grown.
    kSnapshotCheck,      ///< A row has changed if one of `check_cols` has.
    kOther,              ///< It may do anything to the table. See `unknown_because`.
  };
  enum class HardDeletes { kIgnore, kInvalidate, kNewRecord };

  Strategy strategy = Strategy::kOther;
  std::string unknown_because;
  /// The SELECT with is_incremental() true. A hole that names the unit itself is `this`. A
  /// snapshot's has none of the columns that dbt adds, and a microbatch's no filter on time.
  SqlTemplate sql;
  std::vector<std::string> unique_key;  ///< Columns or SQL expressions, as configured.
  /// A stored row may outlive the arrival of its key, or mix old values with new: there are
  /// predicates, lists of columns to update, merge clauses, or an `on_schema_change` that alters.
  bool is_partial = false;

  // Snapshots only.
  std::string updated_at;               ///< Empty if dbt reads the clock.
  std::vector<std::string> check_cols;  ///< Empty for all.
  HardDeletes hard_deletes = HardDeletes::kIgnore;

  /// How replay takes the second run; kOther if only dbt can. It may be known where `strategy` is
  /// not: SQL that holds what Jinja read from `this` is right for that one run.
  Strategy replayed_as = Strategy::kOther;
  sql::Tokens tokens;              ///< Those of `sql`, but for the holes.
  bool are_queries_known = false;  ///< Whether dbt was watched as it compiled this.
  bool asks_for_columns = false;   ///< Its Jinja then described some relation.
  lineage::QueryLineage lineage;   ///< Of `sql`, if there is any. From TraceColumns.

  void GiveUp(const std::string& why) {
    if (unknown_because.empty() || replayed_as != Strategy::kOther) unknown_because = why;
    strategy = replayed_as = Strategy::kOther;
  }
};

/// What the engine really enforces on a raw input, from its own catalog. From
/// ReadEnforcedConstraints.
struct EnforcedConstraints {
  struct ForeignKey {
    std::vector<std::string> columns;  ///< Unless one is NULL, the parent has a row with these.
    UnitId parent;
    std::vector<std::string> parent_columns;
  };
  struct Rule {
    std::string description;
    SqlTemplate breach;  ///< Selects a row, or fails, if the table would refuse these contents.
  };

  std::vector<std::string> not_null;             ///< Names as in `clean.columns`, unquoted.
  std::vector<std::vector<std::string>> unique;  ///< Keys with a NULL in them may repeat.
  std::vector<std::string> checks;               ///< SQL expressions, which are never false.
  std::vector<ForeignKey> foreign_keys;          ///< Those that name another input.
  /// All that a change to it must obey: the above, and what a proof cannot use, such as a partial
  /// index or another table's foreign key.
  std::vector<Rule> rules;
};

/// What a model or test runs. From Discover.
struct Code {
  SqlTemplate sql;
  sql::Tokens tokens;            ///< Those of its compiled SQL, but for the holes.
  std::string unparsed_because;  ///< If set, its parents are all that its SQL may name.
  bool is_view = false;
  std::vector<Constraint> constraints;
  std::optional<LaterRun> later_run;  ///< Set for each node that keeps rows between runs.
};

/// A raw input, a model or snapshot, or a data test.
struct Unit {
  enum class Role { kInput, kModel, kTest };

  Role role;
  std::string id;    ///< dbt's unique_id. Made up for an input that dbt does not know.
  std::string name;  ///< For people. No two inputs share one.
  /// For an input that a model reads directly, that model. Null for an undeclared table.
  const dbt::Node* node = nullptr;
  std::vector<const dbt::Node*> sources;  ///< The sources that are this same relation or file.
  std::string built;     ///< How the project reads it: a name or a reader. Empty if it has none.
  std::string original;  ///< The user's own name for an input, if the copy may have another.
  std::optional<QualifiedName> location;  ///< Unless it is a file or ephemeral.
  Place place;
  std::vector<UnitId> parents;
  std::vector<UnitId> children;
  bool is_exposed = false;  ///< An exposure reads it.

  // In the order of the stages that fill them in.
  Code code;
  Limits limits;
  Sample sample;
  EnforcedConstraints enforced;
  CleanBuild clean;
  lineage::QueryLineage lineage;
  std::vector<Edge> edges;  ///< The lineage by position, for each parent.
  std::string key;          ///< A digest of its code and of all code and data upstream.

  const std::string& Original() const { return original.empty() ? built : original; }
  bool IsInput() const { return role == Role::kInput; }
  bool IsModel() const { return role == Role::kModel; }
  bool IsTest() const { return role == Role::kTest; }
  /// An input that no model, test, exposure or hook makes use of.
  bool IsUnread() const {
    return IsInput() && children.empty() && !is_exposed && limits.needs_dbt.empty();
  }
  std::optional<std::size_t> ColumnAt(std::string_view column) const;
  std::vector<std::string> ColumnNames() const;
};

/// Something that a hunt does not aim at or judge, and why.
struct LeftOut {
  std::string id;
  std::string name;
  std::string why;
};

inline constexpr const char* kBuiltByDbt = "dbt builds it, so a rebuild would wipe any damage";
inline constexpr const char* kUnread = "no model or test that ran reads this input";

/// How a relation differs from its clean self.
struct Damage {
  bool rows = false;  ///< Anything may differ. Otherwise it has the same rows, but for `columns`.
  std::set<std::size_t> columns;
  bool may_fail =
      false;  ///< It computes on damaged values, so it must be run even if nothing differs.

  bool Any() const { return rows || !columns.empty() || may_fail; }
};

using Damages = std::map<UnitId, Damage>;

/// What a project builds and tests, in a form that can be replayed.
struct Pipeline : lineage::Graph<Unit> {
  std::vector<LeftOut> left_out;

  std::vector<UnitId> With(Unit::Role role) const;

  /// The most that can differ in `unit`, given what differs in its parents.
  Damage Flow(UnitId unit, const Damages& damages) const;

  /// The most that can differ anywhere, starting from these. Untouched units are absent.
  Damages Spread(Damages damages) const;

  /// Of the units in `spread`, those that a verdict needs: a model that only passes damaged values
  /// along, to no test, can neither fail nor be caught.
  std::set<UnitId> WorthRunning(const Damages& spread) const;
};

}  // namespace firedamp::replay
