#include "warehouse/question.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace firedamp::warehouse {

std::string WithClause(const std::vector<NamedQuery>& queries) {
  std::vector<std::string> parts;
  for (const NamedQuery& query : queries)
    parts.push_back(fmt::format("{} as (\n{}\n)", query.name, query.sql));
  return parts.empty() ? "" : "with " + Join(parts, ",\n") + "\n";
}

std::string Question::Sql() const {
  return fmt::format("{}select {} from {}{}{}", WithClause(with), Join(items, ", "), from,
                     order.empty() ? "" : " order by " + order,
                     limit == 0 ? "" : fmt::format(" limit {}", limit));
}

std::size_t Question::Weight() const {
  std::size_t weight = from.size() + expanded;
  for (const std::string& item : items) weight += item.size();
  return weight;
}

}  // namespace firedamp::warehouse
