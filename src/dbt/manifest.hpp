#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "dbt/variables_read.hpp"

namespace firedamp::dbt {

enum class Kind { kSource, kSeed, kModel, kSnapshot, kTest, kUnitTest, kHook, kExposure, kOther };

struct Node {
  std::string id;  ///< dbt's unique_id: the only thing that identifies a node.
  std::string name;
  Kind kind = Kind::kOther;
  std::string package;
  bool enabled = true;
  std::string file;         ///< Relative to the root of its package.
  std::string schema_file;  ///< The YAML file that describes it, if any.
  /// As it stands in compiled SQL. For a file source, a path or a reader call. Empty if ephemeral.
  std::string relation;
  std::string database;
  std::string schema;
  std::string identifier;
  std::string materialized;
  bool is_python = false;
  std::string raw_code;
  std::optional<std::string> compiled_code;
  std::vector<std::string> parents;  ///< Ids, each once.
  std::vector<std::string> macros;
  Json config;
  Json rest;  ///< The manifest's other keys: columns, test_metadata, freshness, source_name, ...

  /// Whether it is a source, seed, model or snapshot.
  bool HoldsData() const { return kind <= Kind::kSnapshot; }
  bool IsEphemeral() const { return materialized == "ephemeral"; }
  /// Whether it is a source whose relation is a file or a reader call.
  bool IsFileSource() const;
};

struct Macro {
  std::string name;
  std::string package;
  std::string sql;
  std::vector<std::string> macros;
  std::string file;  ///< Relative to the root of its package.
};

struct Manifest {
  std::string dbt_version;
  std::string invocation_id;
  std::map<std::string, Node> nodes;  ///< Enabled nodes, sources and exposures, and disabled tests.
  std::map<std::string, Macro> macros;
  std::map<std::string, Node> functions;  ///< User-defined functions, which nodes list as parents.
  std::map<std::string, Json> group_owners;  ///< By the name of the group.
  VariablesRead variables_read;              ///< Known only in what Runner::Parse returns.

  const Node* Find(const std::string& id) const;

  /// The enabled nodes, parents before children and otherwise by id.
  std::vector<const Node*> InOrder() const;
};

/// Throws Error if this is not a manifest, or is one from before dbt 1.3.
Manifest ParseManifest(Json document, const std::string& where);
Manifest ReadManifest(const std::filesystem::path& path);

}  // namespace firedamp::dbt
