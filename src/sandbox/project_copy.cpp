#include "sandbox/project_copy.hpp"

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/interrupt.hpp"
#include "core/state_folder.hpp"
#include "core/text.hpp"

namespace firedamp::sandbox {
namespace {

// Past this a named folder is more likely a shared one, such as /tmp, than the project's data.
constexpr std::size_t kMostImportedFiles = 20'000;

// The part of a path before any wildcard or template.
fs::path FixedPart(const std::string& path) {
  const std::size_t open = path.find_first_of("*?[{$%");
  return open == std::string::npos ? fs::path(path) : fs::path(path.substr(0, open)).parent_path();
}

std::string WithPathReplaced(std::string text, const std::string& path, const std::string& by) {
  for (std::size_t at = 0; (at = text.find(path, at)) != std::string::npos;) {
    const std::size_t end = at + path.size();
    const bool whole = PathMayBeginAt(text, at) &&
                       (end == text.size() || Contains("/'\" \r\n,}{", text.substr(end, 1)));
    if (whole) text.replace(at, path.size(), by);
    at += whole ? by.size() : path.size();
  }
  return text;
}

}  // namespace

void CopyFile(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  fs::remove(to);
  fs::copy_file(from, to);
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
}

ProjectCopy::ProjectCopy(Host& host, sql::Parser& parser, dbt::Project project,
                         dbt::Profile profile, const ProjectFiles& files, fs::path folder)
    : host_(host),
      parser_(parser),
      project_(std::move(project)),
      profile_(std::move(profile)),
      files_(files),
      folder_(std::move(folder)) {
  for (const std::string& name : files.variables) {
    if (const auto value = GetEnv(name)) variables_[name] = *value;
  }
}

void ProjectCopy::Fill() {
  EmptyWorkFolder(folder_);
  RefreshCode({});
}

void ProjectCopy::RefreshCode(const std::vector<std::string>& before) {
  for (const std::string& file : before) fs::remove(Mirror(file));
  CopyTree(files_.tree);
  fs::create_directories(Mirror(project_.target_path));
  std::string text = files_.own_text + Dump(profile_.target);
  for (const auto& [name, value] : variables_) text += "\n" + value;
  for (const char* start : {"../", "./../"}) {
    for (const std::string& path : PathsStartingWith(start, text)) Import(path);
  }
}

void ProjectCopy::CopyTree(const Tree& tree) const {
  for (const fs::path& folder : tree.folders) fs::create_directories(Mirror(folder));
  for (const fs::path& file : tree.files) {
    ThrowIfInterrupted();
    const fs::path& source = files_.Source(file);
    if (!source.empty() && !fs::exists(Mirror(file))) CopyFile(source, Mirror(file));
  }
}

Tree ProjectCopy::ListImport(const fs::path& path) const {
  if (!IsWithin(project_.root, path)) {
    return ListTree(path, files_.skipped, kMostImportedFiles).value_or(Tree{{path}, {}});
  }
  Tree beside;  // A folder above the project may hold anything, so take its own files alone.
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.') &&
        entry.path().filename() != "profiles.yml") {
      beside.files.push_back(entry);
    }
  }
  std::ranges::sort(beside.files);
  return beside;
}

void ProjectCopy::Import(const std::string& path) {
  const fs::path fixed = Unmirror(Mirror(FixedPart(Unmirror(path))).string());
  std::error_code unreadable;
  if (fs::is_directory(fixed.parent_path(), unreadable)) {
    fs::create_directories(Mirror(fixed.parent_path()));
  }
  if (Has(imports_, fixed.string()) || IsWithin(fixed, folder_)) return;
  const bool with_the_project =
      std::ranges::binary_search(files_.tree.files, fixed) || Has(files_.tree.folders, fixed);
  if (with_the_project) return;
  CopyTree(ListImport(fixed));
  imports_.push_back(fixed.string());
}

std::string ProjectCopy::DigestOfImports(const std::vector<std::string>& imports) const {
  std::string all;
  for (const std::string& path : imports) {
    for (const fs::path& file : ListImport(path).files) all += file.string() + DigestOfFile(file);
  }
  return Digest(all);
}

bool ProjectCopy::Redirect(const std::string& path) {
  bool named = false;
  const auto redirect = [&](std::string& text) {
    const std::string changed = WithPathReplaced(text, path, Mirror(path).string());
    if (changed == text) return false;
    for (const std::string& each : PathsStartingWith(path, text)) Import(each);
    text = changed;
    return named = true;
  };
  for (const fs::path& file : files_.code) {
    std::string text = ReadFile(Mirror(file));
    if (redirect(text)) WriteFile(Mirror(file), text);
  }
  redirect(project_.flags.vars);
  for (auto& [name, value] : variables_) redirect(value);
  return named;
}

fs::path ProjectCopy::Mirror(const fs::path& path) const {
  const std::string text = path.string();
  const fs::path expanded =
      text.starts_with("~/") ? GetEnv("HOME").value_or("") + text.substr(1) : text;
  const fs::path absolute = (project_.root / expanded / "").lexically_normal().parent_path();
  return folder_ / "files" / absolute.relative_path();
}

std::string ProjectCopy::Unmirror(const std::string& path) const {
  return ReplaceAll(path, (folder_ / "files").string(), "");
}

fs::path ProjectCopy::FileOf(const std::string& package, const std::string& file) const {
  return Mirror(package == project_.name ? fs::path(file)
                                         : project_.packages_path / package / file);
}

dbt::Runner ProjectCopy::MakeRunner() const {
  dbt::Profile limited = profile_;
  if (!limits_.disabled_filesystems.empty())
    limited.target["settings"]["disabled_filesystems"] = limits_.disabled_filesystems;
  dbt::Runner runner(host_, project_, limited, root(), folder_ / "dbt", folder_);
  runner.RunOnly(only_);
  if (limits_.offline) runner.KeepOffline();
  for (const auto& [name, value] : variables_) runner.SetVariable(name, value);
  return runner;
}

}  // namespace firedamp::sandbox
