#include "core/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <fstream>

#include "core/error.hpp"

namespace firedamp {
namespace {

std::string Hex(XXH128_hash_t hash) {
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

std::uint64_t Hash64(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::string Digest(std::string_view bytes) { return Hex(XXH3_128bits(bytes.data(), bytes.size())); }

std::string DigestOfFile(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) Fail("Cannot read {}. Check its permissions.", path.string());
  XXH3_state_t state{};
  XXH3_128bits_reset(&state);
  std::string buffer(1 << 16, '\0');
  while (file.read(buffer.data(), buffer.size()) || file.gcount() > 0) {
    XXH3_128bits_update(&state, buffer.data(), file.gcount());
  }
  return Hex(XXH3_128bits_digest(&state));
}

}  // namespace firedamp
