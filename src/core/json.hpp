#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace firedamp {

using Json = nlohmann::json;

/// Throws Error, naming `what`, if the text is malformed or nested more than 200 deep.
Json ParseJson(std::string_view text, std::string_view what);
Json ReadJsonFile(const std::filesystem::path& path);

/// Never throws: bytes that are not UTF-8 become U+FFFD.
std::string Dump(const Json& value, int indent = -1);

/// The member `key`, or null if there is none or `object` is not an object.
const Json& Member(const Json& object, std::string_view key);

/// The member as text (numbers and booleans spelled out), or `fallback` if it is absent or null.
std::string TextOf(const Json& object, std::string_view key, std::string_view fallback = "");

/// Whether the member is `true`.
bool IsTrue(const Json& object, std::string_view key);

/// The strings in an array. A lone string counts as an array of one.
std::vector<std::string> Strings(const Json& value);

}  // namespace firedamp
