#pragma once

#include <map>

#include "suggest/properties.hpp"

namespace firedamp::suggest {

/// A test as it was put in the patch.
struct Written {
  std::string name;
  std::string file;  ///< Relative to the project.
  std::string text;
  bool is_generic = false;
};

/// Gathers tests into a patch of the user's project, whose files it only reads.
class Patch {
 public:
  Patch(Host& host, const dbt::Project& project, const dbt::Manifest& manifest);

  /// Whether the project has a generic test for it, and would take another of that name there.
  bool HasGenericFor(const Candidate& candidate) const;

  /// As a generic test where that is safe, and otherwise as a singular one.
  Written Add(const Candidate& candidate);

  std::string Diff() const;

 private:
  std::string PropertiesFileOf(const dbt::Node& node) const;
  std::optional<Written> AddGeneric(const Candidate& candidate);
  Written AddSingular(const Candidate& candidate);

  Host& host_;
  const dbt::Project& project_;
  const dbt::Manifest& manifest_;
  Style style_;
  std::map<std::string, Draft> drafts_;
};

}  // namespace firedamp::suggest
