#include "report/lineage_text.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace firedamp::report {
namespace {

// Ids are shown without their kind and package: "orders.amount", "raw.orders.amount".
std::string ColumnList(const Json& columns) {
  std::vector<std::string> names;
  for (const Json& column : columns) {
    const std::string id = TextOf(column, "node");
    names.push_back(id.substr(id.find('.', id.find('.') + 1) + 1) + "." + TextOf(column, "column"));
  }
  return names.empty() ? "no column" : Join(names, ", ");
}

}  // namespace

std::string LineageText(const Json& document) {
  std::string text;
  for (const Json& node : document.at("nodes")) {
    text += TextOf(node, "name") + "\n";
    if (const std::string why = TextOf(node, "not_followed"); !why.empty()) {
      text += fmt::format("  Taken to depend on every column of its parents, because {}.\n\n", why);
      continue;
    }
    // A test's columns only describe its failures.
    if (!TextOf(node, "id").starts_with("test.")) {
      for (const auto& [name, column] : node.at("columns").items()) {
        text += fmt::format("  {} {} {}\n", name, IsTrue(column, "copy") ? "is" : "from",
                            ColumnList(column.at("from")));
      }
    }
    text += fmt::format("  Its rows depend on {}.\n\n", ColumnList(node.at("rows_depend_on")));
  }
  if (const std::size_t left = document.at("not_compiled").size(); left > 0) {
    text += fmt::format("dbt's last run left {} without compiled SQL. Run `dbt compile`.\n",
                        Count(left, "node"));
  }
  return text;
}

}  // namespace firedamp::report
