#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "warehouse/tokens.hpp"

namespace firedamp::lineage {

/// One SELECT in its author's own words, for quoting: the syntax tree keeps no positions.
class Clauses {
 public:
  /// The `ordinal`th SELECT among `tokens`, from 0. If there is none, every clause is empty.
  Clauses(std::string_view sql, const warehouse::Tokens& tokens, int ordinal);

  /// The clause that starts with `keyword` ("select", "where", "group", ...), keyword included.
  std::string Whole(const std::string& keyword) const;

  /// The `index`th of its `count` parts: a select item, a table with its join, or a conjunct. If
  /// it does not split into that many, the whole clause.
  std::string Part(const std::string& keyword, std::size_t index, std::size_t count) const;

  /// "select distinct", with any ON list.
  std::string Distinct() const { return Quote(distinct_); }

 private:
  struct Span {
    std::size_t begin = 0;  ///< Token indexes.
    std::size_t end = 0;
  };

  void Read(std::size_t select);
  std::size_t FirstItem(std::size_t select) const;
  std::size_t Skip(std::size_t at) const;
  bool StartsClause(std::size_t at) const;
  bool StartsJoin(std::size_t at) const;
  bool Is(std::size_t at, std::string_view word) const;
  std::string Quote(Span span) const;

  std::string_view sql_;
  const warehouse::Tokens& tokens_;
  Span distinct_;
  std::map<std::string, Span> wholes_;
  std::map<std::string, std::vector<Span>> parts_;
};

}  // namespace firedamp::lineage
