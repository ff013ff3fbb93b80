#include "sandbox/sandbox.hpp"

#include "core/hash.hpp"
#include "sandbox/dbt_build.hpp"

namespace firedamp::sandbox {

Sandbox::Sandbox(Host& host, Progress& progress, const dbt::Project& project,
                 const dbt::Profile& profile, const fs::path& state_dir, const fs::path& home,
                 const std::string& memory_limit, const Overlay& overlay, std::int64_t sample_rows)
    : project_(project),
      profile_(profile),
      lock_(home / "sandbox.lock", "hunt, mutate or diff"),
      parser_(host, warehouse::EngineFor(profile.adapter).dialect().grammar(),
              home / "sandbox-lineage.json"),
      run_folder_(home, "run"),
      files_(ListProjectFiles(host, project, state_dir, overlay)),
      containment_(ContainmentFor(
          host, project, profile,
          {progress, state_dir, run_folder_.path() / "spill", memory_limit, sample_rows})),
      copy_(host, parser_, project, profile, files_, MakeWorkFolder(home, "sandbox")) {
  containment_->Isolate(copy_);
}

std::optional<std::set<std::string>> Sandbox::Selected() {
  const dbt::Flags& flags = copy_.project().flags;
  if (!flags.HasSelection()) return std::nullopt;
  if (auto selection = containment_->Selection()) return selection;
  const std::string key = Dump({flags.select, flags.exclude}) +
                          (flags.state.empty() ? "" : DigestOfFile(flags.state / "manifest.json"));
  if (!Member(baseline_.notes, "selections").contains(key)) {
    const ScratchFolder artifacts(copy_.folder() / "dbt");
    baseline_.notes["selections"][key] = *copy_.MakeRunner().Selected(flags);
    SaveNotes(copy_, baseline_);
  }
  return baseline_.notes["selections"][key].get<std::set<std::string>>();
}

std::unique_ptr<ProjectCopy> Sandbox::CopyForTrials(const std::string& name) {
  auto copy = std::make_unique<ProjectCopy>(copy_.host(), parser_, project_, profile_, files_,
                                            run_folder_.path() / name);
  containment_->Isolate(*copy);
  PrepareCopy(*copy, *containment_, Purpose::kTrial);
  return copy;
}

}  // namespace firedamp::sandbox
