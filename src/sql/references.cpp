#include "sql/references.hpp"

#include "core/files.hpp"
#include "core/text.hpp"

namespace firedamp::sql {
namespace {

constexpr std::string_view kInlined = "__dbt__cte__";

bool ReadsFiles(const Node& call) {
  return call.IsCall() &&
         (call.text.starts_with("read_") || call.text.ends_with("_scan") || call.text == "st_read");
}

class ReferenceFinder {
 public:
  ReferenceFinder(const Script& script, const std::vector<std::string>& expressions)
      : script_(script), expressions_(expressions) {}

  std::vector<Reference> Run() && {
    for (const Node& statement : script_.statements) Visit(statement);
    std::ranges::sort(found_, {}, &Reference::begin);
    return std::move(found_);
  }

 private:
  void Visit(const Node& node) {
    const std::size_t ctes_before = ctes_.size();
    if (const Node* with = node.Find("with_")) VisitWith(*with);
    const Reference* own = (node.kind == "table" || node.kind == "subquery") ? AddTable(node)
                           : node.kind == "column" && node.Find("catalog")
                               ? AddName(node, {"catalog", "db", "table"})
                               : nullptr;
    const std::size_t taken_until = own == nullptr ? 0 : own->end;
    for (const Node& child : node.children) {
      if (child.role != "with_" && child.end > taken_until) Visit(child);
    }
    ctes_.resize(ctes_before);
  }

  void VisitWith(const Node& with) {
    for (const Node* cte : with.All("expressions")) {
      const Node* alias = cte->Find("alias");
      const Node* body = cte->Find("this");
      if (alias == nullptr || body == nullptr) continue;
      const std::string name = Lower(alias->Word("this"));
      if (with.Find("recursive") != nullptr) ctes_.push_back(name);
      if (name.starts_with(kInlined)) {
        found_.push_back(
            {Reference::Kind::kEphemeral, body->begin, body->end, {name.substr(kInlined.size())}});
      } else {
        Visit(*body);
      }
      ctes_.push_back(name);
    }
  }

  const Reference* AddTable(const Node& table) {
    const auto reader = [&](std::size_t end) {
      return &found_.emplace_back(Reference{Reference::Kind::kReader, table.begin, end});
    };
    const std::span<const Token> tokens = script_.TokensOf(table);
    const Node* name = table.Find("this");
    if (tokens.empty() || name == nullptr) return nullptr;
    for (const std::string& expression : expressions_) {
      if (script_.text.compare(table.begin, expression.size(), expression) == 0)
        return reader(table.begin + expression.size());
    }
    if (table.kind != "table") return nullptr;
    if (tokens[0].kind == Token::Kind::kString) return reader(tokens[0].end);
    if (ReadsFiles(*name)) return reader(name->end);
    const bool is_cte = table.Find("db") == nullptr && Has(ctes_, Lower(name->text));
    return name->IsName() && !is_cte ? AddName(table, {"catalog", "db", "this"}) : nullptr;
  }

  const Reference* AddName(const Node& node, std::initializer_list<std::string_view> roles) {
    Reference name{.kind = Reference::Kind::kName, .after_from = node.kind == "table"};
    for (const std::string_view role : roles) {
      const Node* part = node.Find(role);
      if (part == nullptr) continue;
      if (name.parts.empty()) name.begin = part->begin;
      name.end = part->end;
      name.parts.push_back(part->kind == "bare" ? Lower(part->text) : part->text);
    }
    // BigQuery takes a whole path in one pair of quotes.
    const std::span<const Token> tokens = script_.TokensOf(node);
    if (name.after_from && name.parts.size() > 1 && !tokens.empty() &&
        script_.text[tokens[0].begin] == '`' &&
        std::ranges::count(tokens[0].text, '.') + 1 == std::ssize(name.parts))
      std::tie(name.begin, name.end, name.parts) =
          std::tuple(tokens[0].begin, tokens[0].end, Split(tokens[0].text, '.'));
    name.has_alias = node.Find("alias") != nullptr;
    return &found_.emplace_back(std::move(name));
  }

  const Script& script_;
  const std::vector<std::string>& expressions_;
  std::vector<std::string> ctes_;  // Those in sight.
  std::vector<Reference> found_;
};

std::vector<Reference> EveryName(const Tokens& tokens) {
  std::vector<Reference> names;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].IsName()) continue;
    const bool goes_on = at > 1 && tokens[at - 1].Is(".") && tokens[at - 2].IsName();
    if (!goes_on) names.push_back({Reference::Kind::kName, tokens[at].begin});
    if (names.back().parts.size() == 3) continue;
    names.back().parts.push_back(tokens[at].text);
    names.back().end = tokens[at].end;
  }
  return names;
}

}  // namespace

std::vector<Reference> FindReferences(const Script& script,
                                      const std::vector<std::string>& expressions) {
  if (!script.problem.empty()) return EveryName(script.tokens);
  return ReferenceFinder(script, expressions).Run();
}

std::string PathOfReader(std::span<const Token> reader) {
  const auto path = std::ranges::find(reader, Token::Kind::kString, &Token::kind);
  return path == reader.end() ? "" : path->text;
}

std::string ImplicitAlias(std::span<const Token> reader) {
  if (!reader.empty() && reader[0].IsName()) return reader[0].text;
  const std::string file = fs::path(PathOfReader(reader)).filename().string();
  const std::string stem = file.substr(0, file.find('.'));
  return stem.empty() ? "unnamed" : stem;
}

}  // namespace firedamp::sql
