#include "lineage/syntax.hpp"

#include <charconv>
#include <set>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"

namespace firedamp::lineage {
namespace {

constexpr std::size_t kMostSqlBytes = 2 << 20;
constexpr std::size_t kSpareCacheEntries = 4000;

std::string_view TakeUntil(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

// A cache that is missing or damaged is only an empty one.
Json ReadCache(const fs::path& file) {
  try {
    Json cache = ReadJsonFile(file);
    if (cache.is_object()) return cache;
  } catch (const Error&) {
    return Json::object();
  }
  return Json::object();
}

// Entries that this call did not use may be another command's, so they go only once they pile up.
void WriteCache(const fs::path& file, Json cache, const std::vector<std::string>& keys) {
  if (cache.size() > keys.size() + kSpareCacheEntries) {
    Json used = Json::object();
    for (const std::string& key : keys) used[key] = cache[key];
    cache = std::move(used);
  }
  WriteFile(file, Dump(cache));
}

}  // namespace

const Syntax* Syntax::Find(std::string_view wanted) const {
  for (const Syntax& child : children) {
    if (child.role == wanted) return &child;
  }
  return nullptr;
}

const Syntax& Syntax::Get(std::string_view wanted) const {
  if (const Syntax* child = Find(wanted)) return *child;
  throw NotFollowed(fmt::format("it has an unusual {}", kind));
}

std::vector<const Syntax*> Syntax::All(std::string_view wanted) const {
  std::vector<const Syntax*> found;
  for (const Syntax& child : children) {
    if (child.role == wanted) found.push_back(&child);
  }
  return found;
}

std::string Syntax::Word(std::string_view wanted) const {
  const Syntax* child = Find(wanted);
  return child == nullptr ? "" : child->text;
}

void Syntax::Expect(std::initializer_list<std::string_view> roles) const {
  for (const Syntax& child : children) {
    if (Has(roles, child.role)) continue;
    throw NotFollowed(fmt::format("it uses {}", child.kind == "word" ? child.role : child.kind));
  }
}

Syntax Parsed::Tree() const {
  if (!problem.empty()) throw NotFollowed(problem);
  Syntax top;
  std::vector<Syntax*> path = {&top};
  for (std::string_view rest = rows; !rest.empty();) {
    std::string_view row = TakeUntil(rest, '\n');
    const std::string_view digits = TakeUntil(row, '\t');
    std::size_t depth = path.size();
    std::from_chars(digits.data(), digits.data() + digits.size(), depth);
    if (depth >= path.size()) throw NotFollowed("its cached syntax is damaged");
    path.resize(depth + 1);
    Syntax& node = path.back()->children.emplace_back();
    node.role = TakeUntil(row, '\t');
    node.kind = TakeUntil(row, '\t');
    node.text = row;
    path.push_back(&node);
  }
  if (top.children.size() != 1) throw NotFollowed("its cached syntax is damaged");
  return std::move(top.children[0]);
}

std::vector<Parsed> ParseAll(Host& host, const std::string& dialect,
                             const std::vector<std::string>& queries, const fs::path& cache_file) {
  Json cache = cache_file.empty() ? Json::object() : ReadCache(cache_file);
  std::vector<std::string> keys;
  std::vector<std::string> new_keys;
  std::vector<std::string> new_sql;
  for (const std::string& sql : queries) {
    const std::string& key = keys.emplace_back(Digest(FIREDAMP_VERSION " " + dialect + " " + sql));
    if (cache.contains(key)) continue;
    cache[key] = {{"problem", fmt::format("it is longer than {} MB", kMostSqlBytes >> 20)}};
    if (sql.size() > kMostSqlBytes) continue;
    new_keys.push_back(key);
    new_sql.push_back(sql);
  }
  if (!new_sql.empty()) {
    Json trees = host.Call("sql_syntax.parse", {{"dialect", dialect}, {"queries", new_sql}});
    for (std::size_t i = 0; i < new_keys.size(); ++i) cache[new_keys[i]] = std::move(trees.at(i));
  }
  std::vector<Parsed> parsed;
  parsed.reserve(keys.size());
  for (const std::string& key : keys) {
    parsed.push_back({TextOf(cache[key], "tree"), TextOf(cache[key], "problem")});
  }
  if (!new_sql.empty() && !cache_file.empty()) WriteCache(cache_file, std::move(cache), keys);
  return parsed;
}

}  // namespace firedamp::lineage
