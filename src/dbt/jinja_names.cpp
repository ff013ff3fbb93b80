#include "dbt/jinja_names.hpp"

#include <optional>

#include "core/text.hpp"

namespace firedamp::dbt {
namespace {

bool IsNameLetter(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool IsQuote(char c) { return c == '\'' || c == '"'; }

// `arguments` follows a call's parenthesis. Returns the first one if it is a plain string.
std::optional<std::string> LiteralArgument(std::string_view arguments) {
  arguments = Trim(arguments.substr(0, 300));
  if (arguments.empty() || !IsQuote(arguments[0])) return std::nullopt;
  const std::size_t close = arguments.find(arguments[0], 1);
  if (close == std::string_view::npos) return std::nullopt;
  const std::string_view after = Trim(arguments.substr(close + 1));
  if (!after.starts_with(',') && !after.starts_with(')')) return std::nullopt;
  return std::string(arguments.substr(1, close - 1));
}

void NoteWord(std::string_view word, std::string_view after, JinjaNames& names) {
  names.words.emplace(word);
  if (word != "var" && word != "has_var" && word != "env_var") return;
  after = Trim(after.substr(0, 400));
  if (!after.starts_with('(')) return;
  if (const auto name = LiteralArgument(after.substr(1))) {
    (word == "env_var" ? names.environment : names.vars).insert(*name);
  } else if (word != "env_var") {
    names.computes_a_var_name = true;
  }
}

// Reads from just inside a tag to its closer, which does not count in a string or a dictionary.
std::size_t ScanTag(std::string_view code, std::size_t at, std::string_view closer,
                    JinjaNames& names) {
  char quote = 0;
  int braces = 0;
  while (at < code.size()) {
    const char c = code[at];
    if (IsNameLetter(c)) {
      const std::size_t begin = at;
      while (at < code.size() && IsNameLetter(code[at])) ++at;
      NoteWord(code.substr(begin, at - begin), code.substr(at), names);
      continue;
    }
    if (quote != 0) {
      if (c == '\\') ++at;
      if (c == quote) quote = 0;
    } else if (braces == 0 && code.substr(at).starts_with(closer)) {
      break;
    } else if (IsQuote(c)) {
      quote = c;
    } else {
      braces += (c == '{' ? 1 : 0) - (c == '}' ? 1 : 0);
    }
    ++at;
  }
  return at;
}

}  // namespace

void JinjaNames::Scan(std::string_view code) {
  for (std::size_t at = code.find('{'); at < code.size(); at = code.find('{', at + 1)) {
    const std::string_view opener = code.substr(at, 2);
    if (opener == "{{") at = ScanTag(code, at + 2, "}}", *this);
    if (opener == "{%") at = ScanTag(code, at + 2, "%}", *this);
    if (opener == "{#") at = std::min(code.find("#}", at), code.size());
  }
}

void JinjaNames::Add(const JinjaNames& other) {
  words.insert(other.words.begin(), other.words.end());
  vars.insert(other.vars.begin(), other.vars.end());
  environment.insert(other.environment.begin(), other.environment.end());
  computes_a_var_name |= other.computes_a_var_name;
}

}  // namespace firedamp::dbt
