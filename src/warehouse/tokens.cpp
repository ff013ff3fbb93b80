#include "warehouse/tokens.hpp"

#include "core/text.hpp"

namespace firedamp::warehouse {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

bool IsWordPart(char c) {
  return IsDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
         (c & 0x80) != 0;
}

std::size_t After(std::string_view sql, std::string_view closer, std::size_t from) {
  const std::size_t at = sql.find(closer, from);
  return at == std::string_view::npos ? sql.size() : at + closer.size();
}

Token ReadQuoted(std::string_view sql, std::size_t begin, bool backslashes) {
  const char quote = sql[begin];
  Token token{quote == '"' ? Token::Kind::kQuotedName : Token::Kind::kString, begin, sql.size()};
  for (std::size_t at = begin + 1; at < sql.size(); ++at) {
    const bool more = at + 1 < sql.size();
    if (more && ((sql[at] == quote && sql[at + 1] == quote) || (backslashes && sql[at] == '\\'))) {
      ++at;
    } else if (sql[at] == quote) {
      token.end = at + 1;
      break;
    }
    token.text += sql[at];
  }
  return token;
}

Token ReadWordOrNumber(std::string_view sql, std::size_t begin) {
  const bool number = IsDigit(sql[begin]);
  std::size_t end = begin;
  while (end < sql.size() && (IsWordPart(sql[end]) || (number && sql[end] == '.'))) ++end;
  return {number ? Token::Kind::kNumber : Token::Kind::kWord, begin, end,
          Lower(sql.substr(begin, end - begin))};
}

}  // namespace

Tokens Tokenize(std::string_view sql) {
  Tokens tokens;
  for (std::size_t at = 0; at < sql.size();) {
    const std::string_view rest = sql.substr(at);
    if (rest.starts_with("--")) {
      at = After(sql, "\n", at);
    } else if (rest.starts_with("/*")) {
      at = After(sql, "*/", at + 2);
    } else if (Trim(rest.substr(0, 1)).empty()) {
      ++at;
    } else {
      if (rest.starts_with("$$")) {
        const std::string_view body = rest.substr(2, rest.find("$$", 2) - 2);
        tokens.push_back({Token::Kind::kString, at, After(sql, "$$", at + 2), std::string(body)});
      } else if (rest[0] == '\'' || rest[0] == '"') {
        const bool escaped = !tokens.empty() && tokens.back().end == at && tokens.back().Is("e");
        tokens.push_back(ReadQuoted(sql, at, escaped));
      } else if (IsWordPart(rest[0])) {
        tokens.push_back(ReadWordOrNumber(sql, at));
      } else {
        tokens.push_back({Token::Kind::kSymbol, at, at + 1, std::string(1, rest[0])});
      }
      at = tokens.back().end;
    }
  }
  return tokens;
}

std::size_t ClosingParenthesis(const Tokens& tokens, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < tokens.size(); ++at) {
    if (tokens[at].Is("(")) ++depth;
    if (tokens[at].Is(")") && --depth == 0) return at;
  }
  return tokens.size() - 1;
}

}  // namespace firedamp::warehouse
