#include "core/state_folder.hpp"

#include <array>

#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp {
namespace {

constexpr const char* kDefaultStateName = ".firedamp";
constexpr const char* kStateMark = ".firedamp-state";
constexpr const char* kIgnoreFile = ".gitignore";
constexpr std::string_view kWorkMark = "# Firedamp made this folder, and may remove it.\n*\n";

// A file that Firedamp replaces, and words that it holds in every version. A cache has none.
struct StateFile {
  const char* name;
  std::array<const char*, 2> signs = {};
  bool is_checked_up_front = true;
};

constexpr const char* kFormatKey = "\"format\":";
constexpr std::array kStateFiles = {
    StateFile{"alerts.json", {kFormatKey, "\"targets\":"}},
    StateFile{"check.json", {kFormatKey, "\"incidents\":"}},
    StateFile{"compiled.json", {kFormatKey, "\"models\":"}},
    StateFile{"diff.json", {kFormatKey, "\"changes\":"}, false},
    StateFile{"mutate.json", {kFormatKey, "\"mutants\":"}, false},
    StateFile{"failed-runs.json", {kFormatKey, "\"failed_at\":"}, false},
    StateFile{"state-store.json", {kFormatKey, "\"digests\":"}, false},
    StateFile{"eval.json", {kFormatKey, "\"faults\":"}},
    StateFile{"hunt.json", {kFormatKey, "\"dead_canaries\":"}}, StateFile{"hunt-results.log"},
    StateFile{"lineage.json"}, StateFile{"manifest-target.txt"}, StateFile{"sandbox-lineage.json"},
    StateFile{"scores.jsonl", {kFormatKey, "\"measured_at\":"}},
    StateFile{"suggest.json", {kFormatKey, "\"files_digest\":"}},
    // Many tools write one, and only `report` needs the name.
    StateFile{"report.html", {"Firedamp</title>", "<html"}, false}};

bool IsThere(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

bool FileHolds(const fs::path& file, std::string_view text) {
  return fs::is_regular_file(file) && Contains(ReadFile(file), text);
}

template <typename Predicate>
bool EveryEntry(const fs::path& folder, Predicate holds) {
  return fs::is_directory(fs::symlink_status(folder)) &&
         std::all_of(fs::directory_iterator(folder), fs::directory_iterator(), holds);
}

// Whether the folder was Firedamp's from the start, so that even a damaged file there is.
bool IsOnlyForState(const fs::path& state_dir) {
  return state_dir.filename() == kDefaultStateName || fs::exists(state_dir / kStateMark);
}

// A cache is empty, or begins with a digest.
bool IsCache(std::string_view text) {
  constexpr std::size_t kDigestLength = 32;
  text.remove_prefix(std::min(text.size(), text.find_first_not_of("\n{}\"")));
  return text.empty() ||
         std::min(text.size(), text.find_first_not_of("0123456789abcdef")) == kDigestLength;
}

bool IsUsersFile(const fs::path& state_dir, const StateFile& file) {
  const fs::path path = state_dir / file.name;
  if (IsOnlyForState(state_dir) || !IsThere(path)) return false;
  if (!fs::is_regular_file(path)) return true;
  const std::string text = ReadFile(path);
  if (file.signs[0] == nullptr) return !IsCache(text);
  return !std::ranges::all_of(file.signs, [&](const char* sign) { return Contains(text, sign); });
}

// The first releases marked nothing, so their folders are known by their layout. Outside a folder
// named .firedamp it takes a file that only Firedamp writes, too.
bool IsUnmarkedCopy(const fs::path& folder, bool layout_suffices) {
  const bool has_layout = EveryEntry(folder, [](const fs::path& entry) {
    const std::string name = entry.filename().string();
    return name == "files" || name == "dbt" || name.starts_with("baseline.json") ||
           name.starts_with("notes.json");
  });
  return has_layout && (layout_suffices || FileHolds(folder / "baseline.json", "\"code_files\":") ||
                        (fs::exists(folder / "files") && fs::exists(folder / "dbt" / "tmp") &&
                         fs::exists(folder / "dbt" / "profiles.yml")));
}

bool IsUnmarkedRun(const fs::path& folder, bool layout_suffices) {
  const auto is_spilled = [&](const fs::path& file) {
    return layout_suffices || file.filename().string().starts_with("duckdb_temp_");
  };
  const auto is_part = [&](const fs::path& entry) {
    const std::string name = entry.filename().string();
    if (name != "spill") return name.starts_with('w') && IsUnmarkedCopy(entry, layout_suffices);
    return EveryEntry(entry, is_spilled) && (layout_suffices || !fs::is_empty(entry));
  };
  return EveryEntry(folder, is_part) && (layout_suffices || !fs::is_empty(folder));
}

bool IsMarked(const fs::path& folder) {
  return !fs::is_symlink(folder) && FileHolds(folder / kIgnoreFile, kWorkMark);
}

fs::path SecondChoice(const fs::path& state_dir, const std::string& name) {
  return state_dir / ("firedamp-" + name);
}

// In a folder that is shared, a `*` would hide the user's files from git.
std::string IgnoreRules(const fs::path& state_dir) {
  if (IsOnlyForState(state_dir)) return "*\n";
  std::string rules =
      "# Firedamp's state\n/.gitignore\n/history-*.sqlite*\n/compile.lock\n/history.lock\n"
      "/sandbox.lock\n/state-store.lock\n";
  for (const StateFile& file : kStateFiles) {
    if (!IsUsersFile(state_dir, file)) rules += fmt::format("/{}\n", file.name);
  }
  return rules;
}

}  // namespace

void PrepareStateFolder(const fs::path& state_dir) {
  std::error_code error;
  fs::create_directories(state_dir, error);
  if (error) {
    Fail("Cannot create {}: {}. Pass --state-dir with a writable folder.", state_dir.string(),
         error.message());
  }
  if (!IsOnlyForState(state_dir) && fs::is_empty(state_dir)) {
    WriteFile(state_dir / kStateMark, "Firedamp keeps its state in this folder.\n");
  }
  for (const StateFile& file : kStateFiles) {
    if (file.is_checked_up_front) RefuseUsersFile(state_dir, file.name);
  }
  if (!IsThere(state_dir / kIgnoreFile)) WriteFile(state_dir / kIgnoreFile, IgnoreRules(state_dir));
}

void RefuseUsersFile(const fs::path& state_dir, const std::string& name) {
  for (const StateFile& file : kStateFiles) {
    if (file.name != name || !IsUsersFile(state_dir, file)) continue;
    Fail(
        "{} does not look like Firedamp's own, and would be replaced. Move it, or pass --state-dir "
        "with a folder that holds nothing else.",
        (state_dir / name).string());
  }
}

std::optional<fs::path> FindWorkFolder(const fs::path& state_dir, const std::string& name) {
  if (IsMarked(SecondChoice(state_dir, name))) return SecondChoice(state_dir, name);
  const fs::path folder = state_dir / name;
  const bool layout_suffices = state_dir.filename() == kDefaultStateName;
  const bool is_own = IsMarked(folder) || (name == "run" ? IsUnmarkedRun(folder, layout_suffices)
                                                         : IsUnmarkedCopy(folder, layout_suffices));
  return is_own ? std::optional(folder) : std::nullopt;
}

std::vector<fs::path> StatePaths(const fs::path& state_dir) {
  if (IsOnlyForState(state_dir)) return {state_dir};
  std::vector<fs::path> paths;
  for (const char* name : {"sandbox", "run", "compile", "base"}) {
    if (const auto folder = FindWorkFolder(state_dir, name)) paths.push_back(*folder);
  }
  for (const StateFile& file : kStateFiles) paths.push_back(state_dir / file.name);
  return paths;
}

fs::path MakeWorkFolder(const fs::path& state_dir, const std::string& name) {
  const std::optional<fs::path> found = FindWorkFolder(state_dir, name);
  fs::path folder =
      found.value_or(IsThere(state_dir / name) ? SecondChoice(state_dir, name) : state_dir / name);
  // An empty one is left by a run that was killed just before it wrote the mark.
  if (!found && IsThere(folder) && !EveryEntry(folder, [](const fs::path&) { return false; })) {
    Fail("Firedamp needs the folder {} or {}, and did not make either. Pass another --state-dir.",
         (state_dir / name).string(), folder.string());
  }
  if (!IsMarked(folder)) WriteFile(folder / kIgnoreFile, kWorkMark);
  return folder;
}

void EmptyWorkFolder(const fs::path& folder) {
  fs::create_directories(folder);
  const std::vector<fs::path> entries(fs::directory_iterator(folder), fs::directory_iterator{});
  for (const fs::path& entry : entries) {
    if (entry.filename() != kIgnoreFile) fs::remove_all(entry);
  }
}

void RemoveWorkFolder(const fs::path& folder) {
  EmptyWorkFolder(folder);
  fs::remove_all(folder);
}

TemporaryWorkFolder::TemporaryWorkFolder(const fs::path& state_dir, const std::string& name)
    : path_(MakeWorkFolder(state_dir, name)) {
  EmptyWorkFolder(path_);
}

TemporaryWorkFolder::~TemporaryWorkFolder() {
  try {
    RemoveWorkFolder(path_);
  } catch (const fs::filesystem_error&) {  // NOLINT(bugprone-empty-catch)
    // The next run, or `clean`, tries again.
  }
}

}  // namespace firedamp
