#include "warehouse/nested_syntax.hpp"

#include "core/text.hpp"

namespace firedamp::warehouse {
namespace {

// The places of a separator that lie outside all quotes and brackets.
std::vector<std::size_t> Separators(std::string_view text, char separator) {
  std::vector<std::size_t> places;
  char quote = 0;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote != 0) {
      if (letter == quote) quote = 0;
    } else if (letter == '"' || letter == '\'' || letter == '`') {
      quote = letter;
    } else if (letter == '(' || letter == '<') {
      ++depth;
    } else if (letter == ')' || letter == '>') {
      --depth;
    } else if (letter == separator && depth == 0) {
      places.push_back(at);
    }
  }
  return places;
}

}  // namespace

std::vector<NestedSyntax::Member> NestedSyntax::ListedMembers(std::string_view type,
                                                              char after_name) {
  const std::size_t open = type.find_first_of("(<") + 1;
  const std::string_view list = type.substr(open, type.size() - open - 1);
  std::vector<std::size_t> ends = Separators(list, ',');
  ends.push_back(list.size());
  std::vector<Member> members;
  std::size_t start = 0;
  for (const std::size_t end : ends) {
    const std::string_view member = Trim(list.substr(start, end - start));
    start = end + 1;
    const std::vector<std::size_t> spaces = Separators(member, after_name);
    if (spaces.empty()) return {};  // Its members have no names.
    std::string name(member.substr(0, spaces[0]));
    if (const std::string quote = name.substr(0, 1); quote == "\"" || quote == "`")
      name = ReplaceAll(name.substr(1, name.size() - 2), quote + quote, quote);
    members.push_back({std::move(name), std::string(member.substr(spaces[0] + 1))});
  }
  return members;
}

}  // namespace firedamp::warehouse
