#pragma once

#include <optional>
#include <string>
#include <vector>

#include "eval/alarms.hpp"
#include "faults/drifts.hpp"

// A benchmark's cases, as a project's benchmark.yml describes them.
namespace firedamp::eval {

/// A drift in a raw table, or other contents for it.
struct TableEdit {
  std::string table;
  std::string column;
  faults::Drift drift;
  std::string select;  ///< In place of the drift, if not empty. It reads `{table}`.
};

/// A replacement in a model's compiled SQL.
struct ModelEdit {
  std::string model;
  std::string replace;
  std::string with;  ///< `{window}` stands for a condition on `day_column`.
  std::string day_column;
};

/// Where an incident says that a fault began.
struct Blame {
  std::string root;
  std::set<std::string> columns;

  auto operator<=>(const Blame&) const = default;
};

struct Case {
  std::string name;
  bool is_control = false;
  /// Its group in each breakdown of the score: type, size, window and layer.
  std::map<std::string, std::string> groups;
  std::optional<Span> window;  ///< A table with no day column is changed whole.
  std::vector<TableEdit> tables;
  std::vector<ModelEdit> models;
  bool same_rows = false;  ///< It need not change any data.
  int threads = 1;
  std::multiset<Blame> expected;  ///< One for each incident.
};

struct Suite {
  std::string title;
  double rows_per_size = 1;
  profile::Moment as_of;
  std::vector<Case> cases;  ///< One for each size and window of each entry.
};

/// Throws Error, naming `where` and the key, for anything unknown or missing.
Suite ParseSuite(const Json& document, const std::string& where);

}  // namespace firedamp::eval
