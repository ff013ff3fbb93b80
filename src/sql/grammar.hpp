#pragma once

#include <set>
#include <string>
#include <string_view>

namespace firedamp::sql {

/// How one engine reads SQL. The defaults are the standard's.
struct Grammar {
  enum class Names {
    kAnyCase,    ///< Letter case never counts, even between quotes.
    kLowerCase,  ///< A bare name stands for its lower-case spelling.
    kUpperCase,
  };

  std::string name;  ///< sqlglot's name for the dialect.
  Names names = Names::kUpperCase;
  bool backslashes_escape = false;       ///< In a string, and there may be other ways to quote one.
  bool calls_name_their_column = false;  ///< `select max(a)` gives a column called max.
  bool numbers_repeated_names = false;   ///< A subquery's second `id` is called `id_1`.
  bool subqueries_are_lateral = false;
  bool using_columns_come_first = true;  ///< In what `*` stands for after JOIN ... USING.
  bool unnest_spreads_structs = false;   ///< In a select list it may stand for several columns.
  /// The built-in functions that return rows from a select list. If there are none, a user's own
  /// function cannot either.
  std::set<std::string> row_returning;

  /// The name as the engine stores it, when SQL gives it without quotes.
  std::string Stored(std::string_view bare) const;

  /// A stored name, spelled so that equal names are equal strings.
  std::string Key(std::string_view stored) const;
};

}  // namespace firedamp::sql
