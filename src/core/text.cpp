#include "core/text.hpp"

#include <fmt/core.h>

namespace firedamp {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n\f\v";

}  // namespace

std::string Lower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

std::string_view Trim(std::string_view text) {
  const std::size_t first = text.find_first_not_of(kWhiteSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kWhiteSpace) - first + 1);
}

std::string Join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string joined;
  for (const std::string& part : parts) {
    if (&part != parts.data()) joined += separator;
    joined += part;
  }
  return joined;
}

std::vector<std::string> Split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0;;) {
    const std::size_t end = text.find(separator, start);
    parts.emplace_back(text.substr(start, end - start));
    if (end == std::string_view::npos) return parts;
    start = end + 1;
  }
}

std::string ReplaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; !from.empty() && (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string_view ReadNumber(std::string_view text, long double& number) {
  const std::string digits(text.substr(0, text.find_first_not_of("0123456789.eE+-")));
  char* end = nullptr;
  const long double read = std::strtold(digits.c_str(), &end);
  if (end != digits.c_str()) number = read;
  return text.substr(end - digits.c_str());
}

std::string Thousands(std::int64_t number) {
  std::string digits = std::to_string(number);
  const int sign = number < 0 ? 1 : 0;
  for (int at = static_cast<int>(digits.size()) - 3; at > sign; at -= 3) digits.insert(at, ",");
  return digits;
}

std::string Bytes(std::int64_t bytes) {
  if (bytes < 1000) return Count(bytes, "byte");
  auto size = static_cast<double>(bytes) / 1000;
  std::string_view prefixes = "KMGTPE";
  for (; size >= 999.5; prefixes.remove_prefix(1)) size /= 1000;
  return fmt::format("{:.3g} {}B", size, prefixes[0]);
}

std::string Count(std::int64_t number, std::string_view noun, std::string_view plural) {
  if (number == 1) return fmt::format("1 {}", noun);
  if (plural.empty()) return fmt::format("{} {}s", Thousands(number), noun);
  return fmt::format("{} {}", Thousands(number), plural);
}

std::string ListSome(const std::vector<std::string>& items, std::size_t most) {
  if (items.size() <= most) return Join(items, ", ");
  return fmt::format("{} and {} more", Join({items.begin(), items.begin() + most}, ", "),
                     items.size() - most);
}

std::string OneLine(std::string_view text, std::size_t most) {
  std::string line;
  for (const char c : Trim(text)) {
    const bool continues_character = (c & 0xC0) == 0x80;
    if (line.size() >= most && !continues_character) return line + "...";
    if (kWhiteSpace.find(c) == std::string_view::npos) {
      line += c;
    } else if (line.back() != ' ') {
      line += ' ';
    }
  }
  return line;
}

std::string Printable(std::string_view text) {
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto c = static_cast<unsigned char>(text[i]);
    const bool c1_control = c == 0xC2 && i + 1 < text.size() && (text[i + 1] & 0xE0) == 0x80;
    if (c1_control) ++i;
    if (c1_control || c == 0x7F || (c < 0x20 && c != '\n')) {
      safe += c == '\t' ? " " : "\uFFFD";
    } else {
      safe += text[i];
    }
  }
  return safe;
}

}  // namespace firedamp
