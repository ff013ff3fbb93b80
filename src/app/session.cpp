#include "app/session.hpp"

#include "config/config.hpp"
#include "core/engine_message.hpp"
#include "core/platform.hpp"
#include "core/redaction.hpp"
#include "core/state_folder.hpp"
#include "dbt/secrets.hpp"

namespace firedamp::app {
namespace {

// A file that cannot be read may mask anything. The commands that need it say what is wrong.
bool MayMaskColumns(Host& host, const fs::path& root) {
  try {
    return config::Load(host, root).MasksAnything();
  } catch (const Error&) {
    return true;
  }
}

}  // namespace

fs::path StateFolderOf(const ProjectOptions& options) {
  return fs::weakly_canonical(options.state_dir.empty()
                                  ? dbt::FindProjectRoot(options.project) / ".firedamp"
                                  : options.state_dir);
}

Session::Session(const Context& context, const ProjectOptions& options)
    : context_(context),
      project_(
          dbt::LoadProject(context.host, dbt::FindProjectRoot(options.project), options.flags)),
      state_dir_(StateFolderOf(options)),
      threads_(options.threads > 0 ? options.threads : AvailableCores()),
      in_project_(project_.root) {
  if (const fs::path& state = options.flags.state;
      !state.empty() && !fs::is_regular_file(state / "manifest.json")) {
    Fail(
        "There is no manifest.json in {}. Give --state the folder of an earlier dbt run's "
        "artifacts; Firedamp's own state is under --state-dir.",
        state.string());
  }
  HideSecretVariables();  // Again, as the project's .env has been loaded since.
  NotePublicName(project_.name);
  dbt::HideVariablesOf(project_);
  WithholdEngineMessages(MayMaskColumns(host(), project_.root));
}

const dbt::Profile& Session::profile() {
  if (!profile_) {
    const WorkingDirectory where_the_user_is(started_in_);
    profile_ = dbt::ResolveProfile(host(), project_);
  }
  return *profile_;
}

sql::Parser& Session::parser() {
  if (!parser_)
    parser_.emplace(host(), engine().dialect().grammar(), MakeStateDir() / "lineage.json");
  return *parser_;
}

const fs::path& Session::MakeStateDir() const {
  if (IsWithin(project_.root, state_dir_)) {
    Fail("--state-dir {} holds the project itself. Give the state a folder of its own.",
         state_dir_.string());
  }
  PrepareStateFolder(state_dir_);
  return state_dir_;
}

}  // namespace firedamp::app
