#pragma once

#include <string>
#include <vector>

namespace firedamp::report {

using TextRows = std::vector<std::vector<std::string>>;

/// Lines of aligned columns, each indented by two spaces. Columns whose letter in `alignment` is
/// 'r' are set to the right.
std::string TextTable(const TextRows& rows, std::string_view alignment = "");

}  // namespace firedamp::report
