#include "suggest/style.hpp"

#include "core/text.hpp"

namespace firedamp::suggest {
namespace {

bool IsAtLeast(const std::string& version, const std::vector<long>& wanted) {
  std::vector<long> parts;
  for (const std::string& part : Split(version, '.'))
    parts.push_back(std::strtol(part.c_str(), nullptr, 10));
  return parts >= wanted;
}

bool PassesArguments(const dbt::Node& test) {
  const Json& arguments = Member(Member(test.rest, "test_metadata"), "kwargs");
  return arguments.size() > arguments.count("model") + arguments.count("column_name");
}

std::set<std::string> UsableGenerics(const std::string& project, const dbt::Manifest& manifest) {
  std::set<std::string> generics;
  for (const auto& [id, macro] : manifest.macros) {
    if (!macro.name.starts_with("test_")) continue;
    if (macro.package == "dbt") generics.insert(macro.name.substr(5));
    if (macro.package == "dbt_utils") generics.insert("dbt_utils." + macro.name.substr(5));
  }
  for (const auto& [id, macro] : manifest.macros) {
    if (macro.package != project) continue;
    std::erase_if(generics, [&, name = "__" + macro.name](const std::string& generic) {
      return name.ends_with("__test_" + generic.substr(generic.find('.') + 1));
    });
  }
  return generics;
}

}  // namespace

Style StyleOf(const dbt::Project& project, const dbt::Manifest& manifest,
              const std::string& properties) {
  const std::string& version = manifest.dbt_version;
  const bool is_new_key = Contains(properties, "data_tests:") ||
                          (!Contains(properties, "tests:") && IsAtLeast(version, {1, 8}));
  const Json& flag =
      Member(Member(project.settings, "flags"), "require_generic_test_arguments_property");
  const bool may_nest = flag.is_boolean() ? flag == true && IsAtLeast(version, {1, 10, 5})
                                          : IsAtLeast(version, {1, 10, 8});
  const bool has_arguments = std::ranges::any_of(manifest.nodes, [&](const auto& each) {
    return each.second.package == project.name && PassesArguments(each.second);
  });
  return {.tests_key = is_new_key ? "data_tests" : "tests",
          .nests_arguments = may_nest && (!has_arguments || Contains(properties, "arguments:")),
          .generics = UsableGenerics(project.name, manifest)};
}

}  // namespace firedamp::suggest
