#include "warehouse/arrow.hpp"

#include <fmt/format.h>

#include <cstring>

#include "core/text.hpp"
#include "warehouse/connection.hpp"

namespace firedamp::warehouse {
namespace {

// The format is d:precision,scale with an optional width in bits.
std::string DecimalAt(std::string_view format, const ArrowArray& column, std::int64_t row) {
  const std::vector<std::string> parts = Split(format, ',');
  const std::size_t scale = std::stoul(parts.at(1));
  const std::string bits = parts.size() > 2 ? parts[2] : "128";
  __int128 value = 0;
  if (bits == "32") {
    value = ValueAt<std::int32_t>(column, row);
  } else if (bits == "64") {
    value = ValueAt<std::int64_t>(column, row);
  } else {
    const char* values = static_cast<const char*>(column.buffers[1]);
    std::memcpy(&value, values + (column.offset + row) * sizeof value, sizeof value);
  }
  const auto magnitude = static_cast<unsigned __int128>(value);
  std::string digits = fmt::format("{:0>{}}", value < 0 ? -magnitude : magnitude, scale + 1);
  if (scale > 0) digits.insert(digits.size() - scale, ".");
  return value < 0 ? "-" + digits : digits;
}

}  // namespace

std::optional<std::string> TextAt(const ArrowSchema& type, const ArrowArray& column,
                                  std::int64_t row) {
  const std::string_view format = type.format;
  if (format == "n" || IsNull(column, row)) return std::nullopt;
  if (type.dictionary == nullptr) {
    if (format == "u") return std::string(BytesAt(column, row));
    if (format == "U") return std::string(BytesAt<std::int64_t>(column, row));
    if (format == "b") return BitAt(column.buffers[1], column.offset + row) ? "true" : "false";
    if (format == "c") return std::to_string(ValueAt<std::int8_t>(column, row));
    if (format == "C") return std::to_string(ValueAt<std::uint8_t>(column, row));
    if (format == "s") return std::to_string(ValueAt<std::int16_t>(column, row));
    if (format == "S") return std::to_string(ValueAt<std::uint16_t>(column, row));
    if (format == "i") return std::to_string(ValueAt<std::int32_t>(column, row));
    if (format == "I") return std::to_string(ValueAt<std::uint32_t>(column, row));
    if (format == "l") return std::to_string(ValueAt<std::int64_t>(column, row));
    if (format == "L") return std::to_string(ValueAt<std::uint64_t>(column, row));
    if (format == "f") return fmt::to_string(ValueAt<float>(column, row));
    if (format == "g") return fmt::to_string(ValueAt<double>(column, row));
    if (format.starts_with("d:")) return DecimalAt(format, column, row);
  }
  throw SqlError(SqlError::Kind::kRejected,
                 fmt::format("The result '{}' is not a boolean, a number or text.", type.name));
}

}  // namespace firedamp::warehouse
