#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace firedamp::warehouse {

/// A common table expression. Equal names must stand for equal SQL.
struct NamedQuery {
  std::string name;
  std::string sql;
};

/// A small query, kept in parts so that a server can be sent many in one statement.
struct Question {
  std::vector<std::string> items;  ///< Booleans, whole numbers or text, without aliases.
  std::string from;                ///< What follows FROM, with any WHERE.
  std::string order;
  int limit = 0;                 ///< 0 is none.
  std::vector<NamedQuery> with;  ///< Each after those that it reads.
  std::size_t expanded = 0;      ///< The bytes that `with` adds, if each use is written out.
  double seconds = 0;  ///< How long it may take when it is sent in a batch. 0 is for ever.

  std::string Sql() const;
  std::size_t Weight() const;
};

inline Question CountOf(std::string from) { return {{"count(*)"}, std::move(from)}; }

/// "with a as (...), b as (...)" and a line break, or nothing.
std::string WithClause(const std::vector<NamedQuery>& queries);

}  // namespace firedamp::warehouse
