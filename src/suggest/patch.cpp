#include "suggest/patch.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::suggest {
namespace {

std::string PropertiesWithTests(const dbt::Project& project, const dbt::Manifest& manifest) {
  std::set<std::string> files;
  for (const auto& [id, node] : manifest.nodes) {
    if (node.package == project.name && !Member(node.rest, "test_metadata").is_null())
      files.insert(node.file);
  }
  std::string text;
  for (const std::string& file : files) text += ReadFile(project.root / file);
  return text;
}

std::vector<Step> PathTo(const Candidate& candidate) {
  const dbt::Node& node = *candidate.subject->node;
  std::vector<Step> path;
  if (node.kind == dbt::Kind::kSource) {
    path = {{"sources", TextOf(node.rest, "source_name")}, {"tables", node.name}};
  } else {
    path = {{node.kind == dbt::Kind::kSeed ? "seeds" : "models", node.name}};
  }
  if (candidate.column != nullptr)
    path.push_back({"columns", candidate.column->name(), candidate.column->needs_quotes});
  return path;
}

// The subject and column, as part of a file's or a test's name.
std::string SlugOf(const Candidate& candidate) {
  std::string slug = candidate.subject->name;
  if (candidate.column != nullptr) slug += "_" + candidate.column->name();
  for (char& c : slug) c = c > 0 && std::isalnum(c) != 0 ? c : '_';
  return Lower(slug.substr(0, 100));
}

std::string WithoutPackage(const std::string& generic) {
  return generic.substr(generic.find('.') + 1);
}

Paste PasteInto(const std::string& file, const std::optional<std::string>& original,
                const std::string& edited) {
  if (!original) return {fmt::format("Save this as {}:", file), edited};
  const auto lines_of = [](const std::string& text) {
    return Split(ReplaceAll(text.ends_with('\n') ? text : text + "\n", "\r\n", "\n"), '\n');
  };
  const std::vector<std::string> was = lines_of(*original);
  const std::vector<std::string> is = lines_of(edited);
  const auto [old_first, first] = std::ranges::mismatch(was, is);
  const auto [old_last, last] = std::mismatch(was.rbegin(), std::reverse_iterator(old_first),
                                              is.rbegin(), std::reverse_iterator(first));
  Paste paste{.text = Join({first, last.base()}, "\n") + "\n",
              .after_line = static_cast<std::size_t>(old_first - was.begin()),
              .lines_replaced = static_cast<std::size_t>(old_last.base() - old_first)};
  paste.place = paste.lines_replaced > 0
                    ? fmt::format("In {}, replace line {} with this:", file, paste.after_line + 1)
                    : fmt::format("In {}, paste this after line {}, with its indentation:", file,
                                  paste.after_line);
  return paste;
}

}  // namespace

Json Describe(const Candidate& candidate, const Written& written) {
  return {{"name", written.name},
          {"kind", candidate.kind},
          {"claim", candidate.claim},
          {"node", candidate.subject->name},
          {"column", candidate.column != nullptr ? Json(candidate.column->name()) : Json()},
          {"form", written.is_generic ? "generic" : "singular"},
          {"file", written.file},
          {"text", written.text},
          {"severity", candidate.warns ? "warn" : "error"},
          {"paste",
           {{"place", written.paste.place},
            {"text", written.paste.text},
            {"after_line", written.paste.after_line},
            {"lines_replaced", written.paste.lines_replaced}}}};
}

Patch::Patch(Host& host, const dbt::Project& project, const dbt::Manifest& manifest)
    : host_(host),
      project_(project),
      manifest_(manifest),
      style_(StyleOf(project, manifest, PropertiesWithTests(project, manifest))) {}

bool Patch::HasGenericFor(const Candidate& candidate) const {
  const dbt::Node& node = *candidate.subject->node;
  // A package's properties are not the user's to edit, and a versioned model's serve every version.
  if (!candidate.generic || !style_.generics.contains(candidate.generic->name) ||
      node.package != project_.name || !Member(node.rest, "version").is_null()) {
    return false;
  }
  // dbt refuses two tests that differ only in their configuration.
  return std::ranges::none_of(manifest_.nodes, [&](const auto& each) {
    const dbt::Node& test = each.second;
    if (test.kind != dbt::Kind::kTest || !Has(test.parents, node.id)) return false;
    const Json& metadata = Member(test.rest, "test_metadata");
    const std::string column =
        ReplaceAll(TextOf(Member(metadata, "kwargs"), "column_name"), "\"", "");
    return TextOf(metadata, "name") == WithoutPackage(candidate.generic->name) &&
           (candidate.column == nullptr || Lower(column) == Lower(candidate.column->name()));
  });
}

// Its own, or the one that its neighbours share, or a new one.
std::string Patch::PropertiesFileOf(const dbt::Node& node) const {
  if (node.kind == dbt::Kind::kSource) return node.file;
  if (!node.schema_file.empty()) return node.schema_file;
  const fs::path folder = fs::path(node.file).parent_path();
  std::string name = "schema.yml";
  for (const auto& [id, other] : manifest_.nodes) {
    const fs::path file = other.schema_file;
    if (other.package != node.package || other.kind != node.kind || file.empty() ||
        file.parent_path() != folder) {
      continue;
    }
    if (file.stem() != other.name) return other.schema_file;
    name = node.name + ".yml";
  }
  return (folder / name).string();
}

std::optional<Written> Patch::AddGeneric(const Candidate& candidate) {
  const std::string file =
      fs::path(PropertiesFileOf(*candidate.subject->node)).lexically_normal().string();
  const fs::path path = project_.root / file;
  // git patches nothing through a link, or outside the folder where it is run.
  if (fs::weakly_canonical(path) != path) return std::nullopt;
  const auto original = fs::exists(path) ? std::optional(ReadFile(path)) : std::nullopt;
  const Generic& test = *candidate.generic;
  Draft alone(original);
  for (Draft* draft : {&alone, &drafts_.try_emplace(file, original).first->second}) {
    if (!AddTest(host_, *draft, PathTo(candidate), test, style_)) return std::nullopt;
  }
  return Written{WithoutPackage(test.name) + "_" + SlugOf(candidate), file,
                 Join(ItemLines(test, style_), "\n") + "\n", true,
                 PasteInto(file, original, alone.Text())};
}

Written Patch::AddSingular(const Candidate& candidate) {
  const std::vector<fs::path> folders = project_.Folders("test-paths");
  if (folders.empty())
    Fail("dbt_project.yml has no test-paths, so there is nowhere to put a test. Add a folder.");
  const std::string stem = fmt::format("assert_{}_{}", SlugOf(candidate), candidate.kind);
  Written written{.text = fmt::format("-- {}.\n{}{}\n", candidate.claim,
                                      candidate.warns ? "{{ config(severity='warn') }}\n" : "",
                                      candidate.sql)};
  for (int number = 1;; ++number) {
    written.name = number == 1 ? stem : fmt::format("{}_{}", stem, number);
    written.file = (folders[0] / (written.name + ".sql")).lexically_normal().string();
    if (!drafts_.contains(written.file) && !fs::exists(project_.root / written.file) &&
        manifest_.Find(fmt::format("test.{}.{}", project_.name, written.name)) == nullptr) {
      break;
    }
  }
  written.paste = PasteInto(written.file, std::nullopt, written.text);
  drafts_.emplace(written.file, std::nullopt)
      .first->second.InsertLines(0, Split(Trim(written.text), '\n'));
  return written;
}

Written Patch::Add(const Candidate& candidate) {
  const std::optional<Written> generic =
      HasGenericFor(candidate) ? AddGeneric(candidate) : std::nullopt;
  return generic ? *generic : AddSingular(candidate);
}

Written Patch::AddUnitTest(const dbt::Node& model, const std::string& name,
                           const std::vector<std::string>& lines) {
  std::string file;
  for (int number = 1; file.empty() || fs::exists(project_.root / file); ++number) {
    file = fs::path(model.file)
               .replace_filename(fmt::format("{}_unit_tests{}.yml", model.name,
                                             number == 1 ? "" : fmt::format("_{}", number)));
  }
  Draft& draft = drafts_.try_emplace(file, std::nullopt).first->second;
  draft.InsertLines(draft.size(), {draft.size() == 0 ? "unit_tests:" : ""});
  draft.InsertLines(draft.size(), lines);
  return {name, file, Join(lines, "\n") + "\n"};
}

std::string Patch::Diff() const {
  std::string diff;
  for (const auto& [file, draft] : drafts_) diff += draft.Diff(file);
  return diff;
}

}  // namespace firedamp::suggest
