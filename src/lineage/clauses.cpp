#include "lineage/clauses.hpp"

#include <array>

#include "core/text.hpp"

namespace firedamp::lineage {
namespace {

constexpr std::size_t kMostQuotedBytes = 400;

constexpr std::array<std::string_view, 11> kJoinWords = {"natural", "asof", "positional", "left",
                                                         "right",   "full", "outer",      "inner",
                                                         "cross",   "semi", "anti"};

}  // namespace

Clauses::Clauses(std::string_view sql, const warehouse::Tokens& tokens, int ordinal)
    : sql_(sql), tokens_(tokens) {
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (Is(at, "select") && ordinal-- == 0) {
      Read(at);
      break;
    }
  }
}

void Clauses::Read(std::size_t select) {
  std::string clause = "select";
  std::size_t at = FirstItem(select);
  distinct_ = wholes_[clause] = {select, at};
  parts_[clause] = {{at, at}};
  bool in_between = false;
  for (; at < tokens_.size(); at = Skip(at)) {
    if (Is(at, ")") || Is(at, ";") || Is(at, "union") || Is(at, "except") || Is(at, "intersect")) {
      break;
    }
    const bool is_condition = clause == "where" || clause == "having" || clause == "qualify";
    if (StartsClause(at)) {
      clause = tokens_[at].text;
      wholes_[clause].begin = at;
      parts_[clause] = {{at + 1}};
    } else if (Is(at, ",") || (is_condition && Is(at, "and") && !in_between)) {
      parts_[clause].push_back({at + 1});
    } else if (clause == "from" && StartsJoin(at)) {
      parts_[clause].push_back({at});
    }
    in_between = Is(at, "between") || (in_between && !Is(at, "and"));
    wholes_[clause].end = parts_[clause].back().end = Skip(at);
  }
}

std::size_t Clauses::FirstItem(std::size_t select) const {
  if (!Is(select + 1, "distinct")) return select + 1;
  return Is(select + 2, "on") && Is(select + 3, "(") ? Skip(select + 3) : select + 2;
}

// The index after this token, or after the brackets or the CASE that it opens.
std::size_t Clauses::Skip(std::size_t at) const {
  int depth = 0;
  do {
    if (Is(at, "(") || Is(at, "[") || Is(at, "{") || Is(at, "case")) ++depth;
    if (Is(at, ")") || Is(at, "]") || Is(at, "}") || Is(at, "end")) --depth;
  } while (++at < tokens_.size() && depth > 0);
  return at;
}

bool Clauses::StartsClause(std::size_t at) const {
  if (Is(at - 1, "as")) return false;
  if (Is(at, "from")) return !Is(at - 1, "distinct");
  if (Is(at, "group") || Is(at, "order")) return Is(at + 1, "by");
  return Is(at, "where") || Is(at, "having") || Is(at, "qualify") || Is(at, "window") ||
         Is(at, "limit") || Is(at, "fetch");
}

bool Clauses::StartsJoin(std::size_t at) const {
  const auto is_join_word = [&](std::size_t index) {
    return std::ranges::any_of(kJoinWords, [&](std::string_view word) { return Is(index, word); });
  };
  if (is_join_word(at - 1)) return false;
  while (is_join_word(at)) ++at;
  return Is(at, "join");
}

bool Clauses::Is(std::size_t at, std::string_view word) const {
  if (at >= tokens_.size() || !tokens_[at].Is(word)) return false;
  return at == 0 || !tokens_[at].IsName() || !tokens_[at - 1].Is(".");
}

std::string Clauses::Quote(Span span) const {
  std::string text;
  for (std::size_t at = span.begin; at < span.end && text.size() <= kMostQuotedBytes; ++at) {
    if (at > span.begin && tokens_[at].begin > tokens_[at - 1].end) text += ' ';
    text += sql_.substr(tokens_[at].begin, tokens_[at].end - tokens_[at].begin);
  }
  return OneLine(text, kMostQuotedBytes);
}

std::string Clauses::Whole(const std::string& keyword) const {
  const auto found = wholes_.find(keyword);
  return found == wholes_.end() ? keyword : Quote(found->second);
}

std::string Clauses::Part(const std::string& keyword, std::size_t index, std::size_t count) const {
  const auto found = parts_.find(keyword);
  if (found == parts_.end()) return keyword;
  const std::vector<Span>& parts = found->second;
  const bool trailing_comma = parts.back().begin >= parts.back().end;
  return parts.size() - (trailing_comma ? 1 : 0) == count ? Quote(parts[index]) : Whole(keyword);
}

}  // namespace firedamp::lineage
