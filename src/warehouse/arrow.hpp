#pragma once

#include <arrow-adbc/adbc.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace firedamp::warehouse {

/// Owns one struct of the Arrow C interface.
template <typename Struct>
class ArrowOwner {
 public:
  ArrowOwner() = default;
  ArrowOwner(ArrowOwner&& other) noexcept : value_(std::exchange(other.value_, {})) {}
  ArrowOwner& operator=(ArrowOwner&& other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~ArrowOwner() {
    if (value_.release != nullptr) value_.release(&value_);
  }

  Struct* get() { return &value_; }
  const Struct& operator*() const { return value_; }
  const Struct* operator->() const { return &value_; }

 private:
  Struct value_{};
};

/// A struct array with one child for each column.
using Batch = ArrowOwner<ArrowArray>;

class BatchReader {
 public:
  virtual ~BatchReader() = default;

  /// A struct schema with one child for each column.
  virtual const ArrowSchema& schema() const = 0;

  /// nullopt at the end. A SqlError may first surface here.
  virtual std::optional<Batch> Next() = 0;
};

using BatchStream = std::unique_ptr<BatchReader>;

inline bool BitAt(const void* bits, std::int64_t index) {
  return ((static_cast<const std::uint8_t*>(bits)[index / 8] >> (index % 8)) & 1) != 0;
}

inline bool IsNull(const ArrowArray& column, std::int64_t row) {
  return column.null_count != 0 && column.buffers[0] != nullptr &&
         !BitAt(column.buffers[0], column.offset + row);
}

template <typename Value>
Value ValueAt(const ArrowArray& column, std::int64_t row) {
  return static_cast<const Value*>(column.buffers[1])[column.offset + row];
}

/// A string or binary value. `Offset` is int32_t, or int64_t for the large formats.
template <typename Offset = std::int32_t>
std::string_view BytesAt(const ArrowArray& column, std::int64_t row) {
  const auto start = ValueAt<Offset>(column, row);
  return {static_cast<const char*>(column.buffers[2]) + start,
          static_cast<std::size_t>(ValueAt<Offset>(column, row + 1) - start)};
}

/// A boolean, number or string as text. Throws SqlError for any other type.
std::optional<std::string> TextAt(const ArrowSchema& type, const ArrowArray& column,
                                  std::int64_t row);

}  // namespace firedamp::warehouse
