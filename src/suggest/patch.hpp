#pragma once

#include <map>

#include "suggest/properties.hpp"

namespace firedamp::suggest {

/// How to add one test by hand, to a file that has none of the others.
struct Paste {
  std::string place;  ///< In words.
  std::string text;   ///< Whole lines, indented as they must be there.
  std::size_t after_line = 0;
  std::size_t lines_replaced = 0;
};

/// A test as it was put in the patch.
struct Written {
  std::string name;
  std::string file;  ///< Relative to the project.
  std::string text;
  bool is_generic = false;
  Paste paste;
};

/// The test, as the JSON document lists it.
Json Describe(const Candidate& candidate, const Written& written);

/// Gathers tests into a patch of the user's project, whose files it only reads.
class Patch {
 public:
  Patch(Host& host, const dbt::Project& project, const dbt::Manifest& manifest);

  /// Whether the project has a generic test for it, and would take another of that name there.
  bool HasGenericFor(const Candidate& candidate) const;

  /// As a generic test where that is safe, and otherwise as a singular one.
  Written Add(const Candidate& candidate);

  /// In a new file beside the model's. `lines` are one item of the list of unit tests.
  Written AddUnitTest(const dbt::Node& model, const std::string& name,
                      const std::vector<std::string>& lines);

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
