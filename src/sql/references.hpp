#pragma once

#include <string>
#include <vector>

#include "sql/tree.hpp"

namespace firedamp::sql {

/// A place where compiled SQL may be reading a relation.
struct Reference {
  enum class Kind {
    kName,       ///< One to three dotted names.
    kReader,     ///< A quoted path, a call that reads files, or one of the given expressions.
    kEphemeral,  ///< The body of a CTE that dbt inlined; `parts` holds the model's name.
  };

  Kind kind;
  std::size_t begin;
  std::size_t end;
  std::vector<std::string> parts;
  bool after_from = true;  ///< False for the first three names of db.main.orders.id.
  bool has_alias = false;
};

/// In order, and never overlapping. `expressions` are what file sources compile to. Of SQL that
/// could not be parsed, every name is one, since it may read anything.
std::vector<Reference> FindReferences(const Script& script,
                                      const std::vector<std::string>& expressions);

/// The first string in a reader expression, which is the path or glob that it reads.
std::string PathOfReader(std::span<const Token> reader);

/// The name by which SQL may refer to an unaliased reader: the file's stem, or the function's.
std::string ImplicitAlias(std::span<const Token> reader);

}  // namespace firedamp::sql
