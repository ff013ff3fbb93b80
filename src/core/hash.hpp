#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace firedamp {

/// XXH3. Stored hashes depend on these, so they are the same on every platform and release.
std::uint64_t Hash64(std::string_view bytes);

/// 128 bits, as 32 hexadecimal digits.
std::string Digest(std::string_view bytes);
std::string DigestOfFile(const std::filesystem::path& path);

}  // namespace firedamp
