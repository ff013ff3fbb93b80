#pragma once

#include <optional>
#include <string>
#include <vector>

#include "faults/column_facts.hpp"
#include "replay/dependence.hpp"

namespace firedamp::suggest {

/// What today's data shows of a column that a test could be written for.
struct SubjectColumn {
  std::size_t position = 0;  ///< In its unit.
  faults::ColumnFacts facts;
  std::optional<replay::ColumnId> origin;  ///< The input column of which it is a copy.
  bool needs_quotes = false;
  bool is_masked = false;
  bool is_tested = false;  ///< One of the project's tests reads it, here or downstream.
  // These four are of the older rows alone, so that the newest can put them to the test.
  double least = 0;
  double most = 0;
  double mean = 0;
  /// With the number of rows that hold each. Empty if there are many, or it is masked.
  std::vector<std::pair<std::string, std::int64_t>> values;

  int first_year = 0;
  int last_year = 0;
  bool reaches_today = false;  ///< Its latest date is in the last few days.

  const std::string& name() const { return facts.column.name; }
  /// Whether a loader fills it, as it does `_loaded_at`. Such a column says nothing of the data.
  bool IsAboutTheLoad() const;
  /// Its name, as a person would write it in SQL.
  std::string Spelled() const;
  /// The same, cast to what it holds.
  std::string Value() const;
};

/// A seed, source or first model: a place near the raw data where a test can go.
struct Subject {
  replay::UnitId unit = 0;
  const dbt::Node* node = nullptr;
  std::string name;
  std::string call;  ///< ref('orders') or source('shop', 'orders').
  std::int64_t rows = 0;
  bool is_static = false;  ///< It comes from a seed, which no load keeps fresh.
  int preference = 0;      ///< Higher where the project would rather keep its tests.
  int this_year = 0;
  std::vector<SubjectColumn> columns;
  std::optional<std::size_t> event_time;  ///< The position of the date on which a row came to be.
};

}  // namespace firedamp::suggest
