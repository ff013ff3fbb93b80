#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/host.hpp"

namespace firedamp::lineage {

/// A node of sqlglot's tree, as python/firedamp/_host/sql_syntax.py writes it.
struct Syntax {
  std::string role;  ///< What it is to its parent: "where", "expressions", ...
  std::string kind;  ///< "select", "column", "call", "bare" or "quoted" for a name, ...
  std::string text;  ///< A name, a keyword, a number, or which SELECT of the statement this is.
  std::vector<Syntax> children;

  /// The first child in this role, if any.
  const Syntax* Find(std::string_view wanted) const;
  /// Throws NotFollowed if there is none.
  const Syntax& Get(std::string_view wanted) const;
  std::vector<const Syntax*> All(std::string_view wanted) const;
  /// The text of that child, or "".
  std::string Word(std::string_view wanted) const;

  /// Throws NotFollowed if a child has any other role, so that no clause is passed over unread.
  void Expect(std::initializer_list<std::string_view> roles) const;

  bool IsName() const { return kind == "bare" || kind == "quoted"; }
  bool IsCall() const { return kind == "call" || kind == "unknown_call"; }
  bool IsSetOperation() const { return kind == "union" || kind == "except" || kind == "intersect"; }
  bool IsQuery() const {
    return kind == "select" || kind == "subquery" || kind == "values" || IsSetOperation();
  }
};

/// The SQL holds something whose effect is not known. The message completes "because ...".
class NotFollowed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One query, parsed or not.
struct Parsed {
  std::string rows;
  std::string problem;

  /// Throws NotFollowed if there was a problem.
  Syntax Tree() const;
};

/// In the order of `queries`. Only SQL that is not in `cache_file` goes to the parser.
std::vector<Parsed> ParseAll(Host& host, const std::string& dialect,
                             const std::vector<std::string>& queries, const fs::path& cache_file);

}  // namespace firedamp::lineage
