#include "sandbox/references.hpp"

#include <optional>
#include <set>

#include "core/files.hpp"
#include "core/text.hpp"
#include "warehouse/tokens.hpp"

namespace firedamp::sandbox {
namespace {

using warehouse::Token;
using warehouse::Tokens;

constexpr std::string_view kInlined = "__dbt__cte__";

// For each token, whether a table stands there.
std::vector<bool> TablePositions(const Tokens& tokens) {
  static const std::set<std::string> kEndsFrom = {"select", "where",  "group",    "having",
                                                  "order",  "limit",  "window",   "qualify",
                                                  "union",  "except", "intersect"};
  struct Level {
    bool is_query;  // Unlike the inside of extract(year from x).
    bool in_from = false;
  };
  std::vector<Level> levels = {{true}};
  std::vector<bool> positions(tokens.size() + 1);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    Level& level = levels.back();
    if (token.Is("(") || token.Is("[") || token.Is("{")) {
      const bool from_first = at + 1 < tokens.size() && tokens[at + 1].Is("from");
      positions[at + 1] = positions[at];
      levels.push_back({from_first, false});
    } else if (token.Is(")") || token.Is("]") || token.Is("}")) {
      if (levels.size() > 1) levels.pop_back();
    } else if (token.kind == Token::Kind::kWord && kEndsFrom.contains(token.text)) {
      level = {level.is_query || token.Is("select"), false};
    } else if (token.Is("from") && level.is_query && (at == 0 || !tokens[at - 1].Is("distinct"))) {
      positions[at + 1] = level.in_from = true;
    } else if (token.Is("join") || (token.Is(",") && level.in_from)) {
      positions[at + 1] = true;
    }
  }
  return positions;
}

std::set<std::string> CteNames(const Tokens& tokens) {
  std::set<std::string> names;
  for (std::size_t at = 0; at + 2 < tokens.size(); ++at) {
    if (!tokens[at].IsName()) continue;
    const std::size_t as =
        tokens[at + 1].Is("(") ? warehouse::ClosingParenthesis(tokens, at + 1) + 1 : at + 1;
    if (as + 1 >= tokens.size() || !tokens[as].Is("as")) continue;
    const Token& next = tokens[as + 1];
    if (next.Is("(") || next.Is("materialized") || next.Is("not"))
      names.insert(Lower(tokens[at].text));
  }
  return names;
}

bool ReadsFiles(const std::string& function) {
  return function.starts_with("read_") || function.ends_with("_scan") || function == "st_read";
}

class ReferenceScanner {
 public:
  ReferenceScanner(std::string_view sql, const std::vector<std::string>& expressions)
      : sql_(sql), expressions_(expressions) {}

  std::vector<Reference> Scan() const {
    std::vector<Reference> found;
    for (std::size_t at = 0; at < tokens_.size(); ++at) {
      if (!found.empty() && tokens_[at].begin < found.back().end) continue;
      if (auto reference = At(at)) found.push_back(std::move(*reference));
    }
    return found;
  }

 private:
  bool Is(std::size_t at, std::string_view word) const {
    return at < tokens_.size() && tokens_[at].Is(word);
  }

  std::optional<Reference> At(std::size_t at) const {
    const Token& token = tokens_[at];
    if (token.text.starts_with(kInlined) && Is(at + 1, "as") && Is(at + 2, "(")) {
      return Reference{Reference::Kind::kEphemeral,
                       tokens_[at + 2].end,
                       tokens_[warehouse::ClosingParenthesis(tokens_, at + 2)].begin,
                       {token.text.substr(kInlined.size())}};
    }
    if (is_table_[at]) {
      for (const std::string& expression : expressions_) {
        if (sql_.substr(token.begin).starts_with(expression)) {
          return Reference{Reference::Kind::kReader, token.begin, token.begin + expression.size()};
        }
      }
      if (token.kind == Token::Kind::kString)
        return Reference{Reference::Kind::kReader, token.begin, token.end};
      if (token.kind == Token::Kind::kWord && ReadsFiles(token.text) && Is(at + 1, "(")) {
        return Reference{Reference::Kind::kReader, token.begin,
                         tokens_[warehouse::ClosingParenthesis(tokens_, at + 1)].end};
      }
    }
    return token.IsName() && (at == 0 || !Is(at - 1, ".")) ? NameAt(at) : std::nullopt;
  }

  std::optional<Reference> NameAt(std::size_t at) const {
    Reference name{Reference::Kind::kName,
                   tokens_[at].begin,
                   tokens_[at].end,
                   {tokens_[at].text},
                   is_table_[at]};
    for (; name.parts.size() < 3 && Is(at + 1, ".") && at + 2 < tokens_.size() &&
           tokens_[at + 2].IsName();
         at += 2) {
      name.parts.push_back(tokens_[at + 2].text);
      name.end = tokens_[at + 2].end;
    }
    if (name.parts.size() == 3) return name;
    const bool is_keyword = Is(at, "select") || Is(at, "with") || Is(at, "from") ||
                            Is(at, "values") || Is(at, "lateral");
    const bool is_local =
        name.parts.size() == 1 && (is_keyword || ctes_.contains(Lower(name.parts[0])));
    if (!name.after_from || is_local || Is(at + 1, "(")) return std::nullopt;
    return name;
  }

  std::string_view sql_;
  const std::vector<std::string>& expressions_;
  Tokens tokens_ = warehouse::Tokenize(sql_);
  std::vector<bool> is_table_ = TablePositions(tokens_);
  std::set<std::string> ctes_ = CteNames(tokens_);
};

}  // namespace

std::vector<Reference> FindReferences(std::string_view sql,
                                      const std::vector<std::string>& expressions) {
  return ReferenceScanner(sql, expressions).Scan();
}

std::string PathOfReader(std::string_view reader) {
  for (const Token& token : warehouse::Tokenize(reader)) {
    if (token.kind == Token::Kind::kString) return token.text;
  }
  return "";
}

std::string ImplicitAlias(std::string_view reader) {
  const Tokens tokens = warehouse::Tokenize(reader);
  if (!tokens.empty() && tokens[0].IsName()) return tokens[0].text;
  const std::string file = fs::path(PathOfReader(reader)).filename().string();
  const std::string stem = file.substr(0, file.find('.'));
  return stem.empty() ? "unnamed" : stem;
}

}  // namespace firedamp::sandbox
