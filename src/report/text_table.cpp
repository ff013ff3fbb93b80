#include "report/text_table.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace firedamp::report {

std::string TextTable(const TextRows& rows, std::string_view alignment) {
  std::vector<std::size_t> widths;
  for (const std::vector<std::string>& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
      widths[i] = std::max<std::size_t>(
          widths[i], std::count_if(row[i].begin(), row[i].end(), starts_character));
    }
  }
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const bool to_right = i < alignment.size() && alignment[i] == 'r';
      text += fmt::format(fmt::runtime(to_right ? "  {:>{}}" : "  {:<{}}"), row[i], widths[i]);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace firedamp::report
