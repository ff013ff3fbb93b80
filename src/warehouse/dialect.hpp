#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sql/grammar.hpp"
#include "warehouse/column.hpp"

namespace firedamp::warehouse {

class NestedSyntax;

/// How one engine spells SQL. The defaults are the standard's, or the commonest.
class Dialect {
 public:
  virtual ~Dialect() = default;

  /// How it reads SQL, letter case included.
  virtual const sql::Grammar& grammar() const = 0;

  /// How it reaches into structs, lists and JSON.
  virtual const NestedSyntax& nested() const = 0;

  virtual std::string Quote(std::string_view name) const;
  virtual std::string Literal(std::string_view text) const;

  /// The parts of a name such as `a."B".c`, each as the engine stores it.
  std::vector<std::string> PartsOf(std::string_view name) const;

  /// A type in lower case, under the standard's name for the same set of values.
  virtual std::string StandardType(std::string_view type) const;

  virtual Family FamilyOf(std::string_view type) const;
  Column ColumnOf(std::string name, const std::string& type) const {
    return {std::move(name), type, FamilyOf(type), this};
  }

  /// A column that Firedamp's own SQL names without quotes.
  Column BareColumn(std::string_view name, const std::string& type) const {
    return ColumnOf(grammar().Stored(name), type);
  }

  /// A type for whole numbers of this many digits, up to 38.
  virtual std::string WholeType(int digits) const;

  /// A roomy type of the family: 64 bits for a whole number, and text of any length.
  virtual std::string TypeOf(Family family) const;
  std::string Cast(std::string_view value, Family family) const;

  /// A date or timestamp, moved by some of a `unit` such as "day".
  virtual std::string Shifted(std::string_view moment, int amount, std::string_view unit) const;

  /// The same, by as many days as an expression gives.
  virtual std::string PlusDays(std::string_view moment, std::string_view days) const;

  /// A timestamp without a zone, from text such as "2026-01-31 06:00:00".
  virtual std::string WallClockLiteral(std::string_view text) const;

  /// The start of the hour, day, week (a Monday) or month that holds a date or timestamp.
  virtual std::string Truncated(std::string_view moment, std::string_view unit) const;

  /// A whole number from 0 up to 2^64 that depends on these values alone, NULLs included.
  virtual std::string Hash(const std::vector<std::string>& expressions) const = 0;

  /// The Hash of these columns, whatever their types.
  virtual std::string HashOfRow(const Columns& columns) const;

  /// An aggregate of Hash values that does not depend on their order and cannot overflow.
  virtual std::string SumOfHashes(const std::string& hash) const = 0;

  /// A column of any type as text.
  virtual std::string Text(const Column& column) const;

  /// The MD5 of text, in hexadecimal.
  virtual std::string Md5(const std::string& text) const;

  /// `text` with every match of a regular expression replaced. \1 stands for the first group.
  virtual std::string ReplaceMatches(const std::string& text, std::string_view pattern,
                                     std::string_view replacement) const;

  /// What follows FROM to give the column `name`, with the numbers from 1 to `last`.
  virtual std::string Numbers(std::int64_t last, std::string_view name) const;

  /// What follows FROM to give the column `name`, with the parts of `text` between `separator`s.
  virtual std::string PartsAsRows(std::string_view text, std::string_view separator,
                                  std::string_view name) const;

  /// The part of `text` at a position, from 1, between `separator`s.
  virtual std::string PartAt(std::string_view text, std::string_view separator,
                             std::size_t position) const;

  /// A stored table's physical row position, or empty where rows have no order.
  virtual std::string RowPosition() const { return ""; }

  /// A statement that makes random() repeatable, for `seed` in [0, 1]; empty if there is none.
  virtual std::string SeedRandom(double /*seed*/) const { return ""; }
};

/// The rest of what an engine must spell in order to profile a relation by itself.
class ServerDialect : public Dialect {
 public:
  /// Names, each with as many expressions of one type as the others have.
  using Series = std::vector<std::pair<std::string, std::vector<std::string>>>;

  std::string SumOfHashes(const std::string& hash) const override;
  std::string HashOfRow(const Columns& columns) const override;

  /// A date, timestamp or ISO 8601 text as a timestamp without a zone; NULL if the text is none.
  /// A timestamp that has a zone is read on the clocks of `zone`.
  virtual std::string WallClock(const Column& column, const std::string& zone) const = 0;

  /// A date or timestamp as the seconds since 1970, in a double, whatever the session's zone.
  virtual std::string Seconds(const std::string& value, Family family) const = 0;

  /// Whether some part of `text` matches a regular expression.
  virtual std::string Matches(const std::string& text, std::string_view pattern) const = 0;

  /// `text`, so that it groups and sorts by its bytes.
  virtual std::string Bytewise(const std::string& text) const { return text; }

  /// As Hash, of a double and a bigint that are not NULL, without spelling them out.
  virtual std::string HashOfNumbers(const std::string& real, const std::string& whole) const {
    return Hash({real, whole});
  }

  /// What follows FROM to turn each row of `from` into several: the nth has the select item `kept`,
  /// and under each name its nth expression.
  virtual std::string Unpivoted(const std::string& kept, const Series& series,
                                const std::string& from) const;

  /// Selects `keys`, is_whole, bucket and the count n: for each value of the keys in each bucket of
  /// `from`, with is_whole 0, and over all buckets, with is_whole 1.
  virtual std::string CountsByBucketAndWhole(const std::string& keys,
                                             const std::string& from) const;

  /// The longest statement that the engine takes.
  virtual std::size_t MostStatementBytes() const { return 1'000'000; }

  /// The Question::Weight that one statement may have, and still be planned quickly.
  virtual std::size_t MostWeightInABatch() const { return 200'000; }

 protected:
  /// An array of one or more expressions of one type.
  static std::string Array(const std::vector<std::string>& items);

  /// Unpivoted, for an engine that can unnest several arrays side by side.
  static std::string UnpivotedByArrays(const std::string& kept, const Series& series,
                                       const std::string& from);

  /// The columns as Hash takes them, for an engine that can hash all but nested types.
  std::vector<std::string> Hashable(const Columns& columns) const;

  /// Text that begins with an ISO 8601 date, as that date or as its minute; otherwise NULL.
  std::string IsoMinute(const std::string& text) const;

  /// A literal for an engine in which a backslash escapes.
  static std::string WithBackslashes(std::string_view text, char quote);
};

}  // namespace firedamp::warehouse
