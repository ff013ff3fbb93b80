#pragma once

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <cstring>

#include "profile/profile.hpp"
#include "profile/tally.hpp"
#include "warehouse/arrow.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

// A codec turns the values of one Arrow type into keys, and keys back into what is measured.
// Equal values have equal keys, and the keys of numbers and times sort as the values do.
namespace firedamp::profile {

struct Decoded {
  double number = 0;  ///< For text, the length. Not finite for NaN and the infinities.
  bool fraction = false;
  bool upper = false;
  bool lower = false;
  bool padded = false;
};

inline constexpr std::uint64_t kSignBit = std::uint64_t{1} << 63;

/// Integers, decimals, dates and timestamps: a stored whole number that counts some unit.
template <typename Stored, typename KeyType>
struct ScaledCodec {
  using Key = KeyType;
  static constexpr bool kSigned = Stored(-1) < 0;
  static constexpr Key kBias = kSigned ? Key{1} << (8 * sizeof(Key) - 1) : 0;

  Key divisor = 1;
  double multiplier = 1;
  /// DuckDB's infinite dates and times are the greatest stored number and its negative.
  bool has_infinity = false;

  Key Encode(const ArrowArray& column, std::int64_t row) const {
    Stored value;  // Arrow does not align 128-bit values.
    const char* values = static_cast<const char*>(column.buffers[1]);
    std::memcpy(&value, values + (column.offset + row) * sizeof value, sizeof value);
    return static_cast<Key>(value) + kBias;
  }

  Key Magnitude(Key key) const { return key < kBias ? kBias - key : key - kBias; }

  bool IsFinite(Key key) const {
    return !has_infinity || Magnitude(key) < Key{sizeof(Stored) == 4 ? INT32_MAX : INT64_MAX};
  }

  Decoded Decode(Key key) const {
    if (!IsFinite(key)) return {NAN};
    const Key size = Magnitude(key);
    const double number = static_cast<double>(size) / static_cast<double>(divisor) * multiplier;
    return {key < kBias ? -number : number, divisor != 1 && size % divisor != 0};
  }

  std::string Name(Key key) const {
    return fmt::format("{}{}", key < kBias ? "-" : "", Magnitude(key));
  }
};

template <typename Stored>
struct FloatCodec {
  using Key = std::uint64_t;

  Key Encode(const ArrowArray& column, std::int64_t row) const {
    const double value = warehouse::ValueAt<Stored>(column, row) + 0.0;  // -0 becomes 0.
    const Key bits = std::isnan(value) ? ~kSignBit : std::bit_cast<Key>(value);
    return (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
  }

  static double ValueOf(Key key) {
    return std::bit_cast<double>((key & kSignBit) != 0 ? key & ~kSignBit : ~key);
  }
  bool IsFinite(Key key) const { return std::isfinite(ValueOf(key)); }
  Decoded Decode(Key key) const { return {ValueOf(key), ValueOf(key) != std::floor(ValueOf(key))}; }
  std::string Name(Key key) const { return fmt::to_string(ValueOf(key)); }
};

struct BooleanCodec {
  using Key = std::uint64_t;

  Key Encode(const ArrowArray& column, std::int64_t row) const {
    return warehouse::BitAt(column.buffers[1], column.offset + row) ? 1 : 0;
  }
  bool IsFinite(Key /*key*/) const { return true; }
  Decoded Decode(Key key) const { return {static_cast<double>(key)}; }
  std::string Name(Key key) const { return key == 0 ? "false" : "true"; }
};

/// The key is 96 bits of hash, then the length in characters and three flags.
template <typename Offset>
struct TextCodec {
  using Key = Wide;

  static std::string_view TextAt(const ArrowArray& column, std::int64_t row) {
    return warehouse::BytesAt<Offset>(column, row);
  }

  Key Encode(const ArrowArray& column, std::int64_t row) const {
    const std::string_view text = TextAt(column, row);
    std::uint32_t length = 0;
    std::uint32_t flags = 0;
    for (const unsigned char byte : text) {
      length += (byte & 0xC0) != 0x80 ? 1 : 0;
      flags |= (byte >= 'A' && byte <= 'Z' ? 1 : 0) | (byte >= 'a' && byte <= 'z' ? 2 : 0);
    }
    const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\r'; };
    if (!text.empty() && (blank(text.front()) || blank(text.back()))) flags |= 4;
    const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
    return Key{hash.high64} << 64 | hash.low64 << 32 | length << 3 | flags;
  }

  bool IsFinite(Key /*key*/) const { return true; }

  Decoded Decode(Key key) const {
    const auto traits = static_cast<std::uint32_t>(key);
    return {.number = static_cast<double>(traits >> 3),
            .upper = (traits & 1) != 0,
            .lower = (traits & 2) != 0,
            .padded = (traits & 4) != 0};
  }
};

}  // namespace firedamp::profile
