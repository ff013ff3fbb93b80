#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "core/error.hpp"

namespace firedamp {

/// Each fuzzer defines it. It may throw Error, which is a clear refusal; anything else is a bug.
void ReadUntrusted(std::string_view bytes);

inline void Require(bool holds) {
  if (!holds) std::abort();
}

}  // namespace firedamp

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    firedamp::ReadUntrusted({reinterpret_cast<const char*>(data), size});
  } catch (const firedamp::Error& refusal) {
    firedamp::Require(*refusal.what() != '\0');
  }
  return 0;
}
