#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace firedamp::warehouse {

/// One word of SQL. Enough to find names and literals in compiled SQL without parsing it.
struct Token {
  enum class Kind { kWord, kQuotedName, kString, kNumber, kSymbol };

  Kind kind;
  std::size_t begin;  ///< Byte offsets in the SQL, quotes included.
  std::size_t end;
  std::string text;  ///< Without quotes or escapes. A bare word is in lower case.

  bool IsName() const { return kind == Kind::kWord || kind == Kind::kQuotedName; }

  /// Whether this is the bare word (given in lower case) or the one-character symbol.
  bool Is(std::string_view word) const {
    return (kind == Kind::kWord || kind == Kind::kSymbol) && text == word;
  }
};

using Tokens = std::vector<Token>;

/// Skips comments. Accepts any text: what is left unclosed runs to the end.
Tokens Tokenize(std::string_view sql);

/// The index of the parenthesis that closes the one at `open`, or of the last token.
std::size_t ClosingParenthesis(const Tokens& tokens, std::size_t open);

}  // namespace firedamp::warehouse
