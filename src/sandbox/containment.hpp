#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/progress.hpp"
#include "sandbox/project_copy.hpp"
#include "warehouse/engine.hpp"

namespace firedamp::sandbox {

/// Where a relation goes in a scratch space. It keeps its name, since SQL may qualify columns with
/// that; relations of one name differ in `slot`.
struct Place {
  int slot = 0;
  std::string identifier;
};

struct QualifiedName {
  std::string database;
  std::string schema;
  std::string identifier;
};

/// A connection with a space of its own for relations, which is gone when it is.
class Scratch {
 public:
  virtual ~Scratch() = default;

  virtual warehouse::Connection& connection() = 0;

  /// Says that nothing put here so far will be read again.
  virtual void Recycle() = 0;

  /// Creates or replaces a table or view, and returns its name as SQL.
  virtual std::string Put(const Place& place, const std::string& select, bool as_view) = 0;
};

/// What dbt is to find in place of one input.
struct Replacement {
  std::string id;
  std::optional<QualifiedName> location;  ///< Unless the input is a file.
  std::string select;
};

/// What dbt is to do in a copy.
enum class Purpose { kCompile, kBaseline, kTrial };

/// All that differs between engines in keeping a hunt away from the user's data.
class Containment {
 public:
  virtual ~Containment() = default;

  /// Of the user's raw data. Empty where that cannot be known, so that no build is kept.
  virtual std::string DigestOfData() const = 0;

  /// Points the copy's profile at a private place. Touches nothing.
  virtual void Isolate(ProjectCopy& copy) = 0;

  /// Readies that place for dbt, once the copy has been filled.
  virtual void CopyData(ProjectCopy& copy) = 0;

  /// Edits the copy's code so that it writes nowhere else, or throws Error. Returns the project,
  /// if that took parsing it. A trial's copy comes after the baseline's.
  virtual std::optional<dbt::Manifest> Confine(ProjectCopy& copy, Purpose purpose);

  /// Takes out of a confined copy's manifest what Confine added, or stopped from running.
  virtual void RestoreManifest(dbt::Manifest& /*manifest*/) const {}

  /// What the user should know of how the project was confined.
  virtual std::vector<std::string> Notes() const { return {}; }

  /// Where the baseline has the relation that the user has under this name.
  virtual QualifiedName Relocated(const QualifiedName& name) const { return name; }

  /// The user's own relation, for an input that the copy reads under another name. Otherwise empty.
  virtual std::string OriginalOf(const std::string& /*id*/) const { return ""; }

  /// The inputs that had more than `sample_rows`, and that dbt was given empty or as a slice.
  virtual std::set<std::string> LargeInputs() const { return {}; }

  /// Has later builds read these tables, by id, in place of those inputs. The rest are read whole.
  virtual void ReadSlices(const std::map<std::string, std::string>& /*slices*/) {}

  /// The ids that were selected, if nothing else was built.
  virtual std::optional<std::set<std::string>> Selection() const { return std::nullopt; }

  /// Throws SqlError if the run failed for a reason that says nothing about the project or data.
  virtual void RefuseOutage(const dbt::Run& /*run*/) const {}

  /// Removes what earlier builds left of these nodes from the copy's place.
  virtual void DropRelations(const ProjectCopy& copy,
                             const std::vector<const dbt::Node*>& nodes) = 0;

  /// A scratch that can read what dbt built for `built`, and every other open scratch.
  virtual std::unique_ptr<Scratch> Open(const ProjectCopy& built, const std::string& name) = 0;

  /// A session that can read every open scratch. Null unless the engine is a server.
  virtual std::unique_ptr<warehouse::Connection> Connect() { return nullptr; }

  /// Of what SQL can call without naming a relation, such as macros stored in the database.
  virtual std::string DigestOfRoutines(warehouse::Connection& connection) const = 0;

  /// Readies `trial` for a dbt run on the data of `built`, with these inputs replaced. The
  /// selects run on `connection`. Returns, for each replacement, the name that the project's code
  /// must be made to read, or an empty one where the input was replaced in place.
  virtual std::vector<std::string> ReplaceInputs(const ProjectCopy& built, const ProjectCopy& trial,
                                                 warehouse::Connection& connection,
                                                 const std::vector<Replacement>& replacements) = 0;

  /// Edits a source table's entry in a properties file, so that it names a replaced relation.
  virtual void PointSourceAt(Json& table, const std::string& relation) const = 0;

  /// Calls `read` with the name by which `connection` can read a replaced input as it is now.
  virtual void Reread(const ProjectCopy& trial, warehouse::Connection& connection,
                      const Replacement& input,
                      const std::function<void(const std::string& relation)>& read) = 0;
};

struct ContainmentOptions {
  Progress& progress;
  fs::path state_dir;
  fs::path spill_folder;
  std::string memory_limit;
  std::int64_t sample_rows = 0;  ///< 0 lets dbt read every row.
};

/// Throws Error if a hunt cannot be contained on this target.
std::unique_ptr<Containment> ContainmentFor(Host& host, const dbt::Project& project,
                                            const dbt::Profile& profile,
                                            const ContainmentOptions& options);

}  // namespace firedamp::sandbox
