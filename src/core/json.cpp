#include "core/json.hpp"

#include "core/error.hpp"
#include "core/files.hpp"

namespace firedamp {
namespace {

constexpr int kMaxNesting = 200;

// Copying and printing a value recurse, so depth is refused before anything is built.
bool NestsTooDeep(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (in_string) {
      if (c == '\\') ++i;
      in_string = c != '"';
    } else if (c == '"') {
      in_string = true;
    } else if (c == '[' || c == '{') {
      if (++depth > kMaxNesting) return true;
    } else if (c == ']' || c == '}') {
      --depth;
    }
  }
  return false;
}

}  // namespace

Json ParseJson(std::string_view text, std::string_view what) {
  if (NestsTooDeep(text)) Fail("{} is nested more than {} levels deep.", what, kMaxNesting);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    Fail("{} is not valid JSON: {}", what, message.substr(message.find("] ") + 2));
  }
}

Json ReadJsonFile(const std::filesystem::path& path) {
  return ParseJson(ReadFile(path), path.string());
}

std::string Dump(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

const Json& Member(const Json& object, std::string_view key) {
  static const Json kNull;
  if (!object.is_object()) return kNull;
  const auto found = object.find(key);
  return found == object.end() ? kNull : *found;
}

std::string TextOf(const Json& object, std::string_view key, std::string_view fallback) {
  const Json& value = Member(object, key);
  if (value.is_null()) return std::string(fallback);
  return value.is_string() ? value.get<std::string>() : Dump(value);
}

bool IsTrue(const Json& object, std::string_view key) { return Member(object, key) == true; }

std::vector<std::string> Strings(const Json& value) {
  std::vector<std::string> strings;
  for (const Json& item : value) {
    if (item.is_string()) strings.push_back(item.get<std::string>());
  }
  return strings;
}

}  // namespace firedamp
