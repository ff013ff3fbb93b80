#include "cli/report_files.hpp"

#include "app/failed_runs.hpp"
#include "report/ci_formats.hpp"

namespace firedamp::cli {
namespace {

struct ReportFiles {
  std::string command;
  fs::path junit;
  fs::path sarif;
  fs::path markdown;
};

// CI services resolve a file's name from the root of the repository.
fs::path PlaceInRepository(const fs::path& project) {
  for (fs::path folder = project; folder != folder.root_path(); folder = folder.parent_path()) {
    if (fs::exists(folder / ".git")) return project.lexically_relative(folder);
  }
  return {};
}

void WriteReportFiles(const ReportFiles& files, const app::Outcome& outcome,
                      const fs::path& project) {
  report::CiSummary summary =
      outcome.summary ? *outcome.summary
      : outcome.hunt  ? report::SummariseHunt(files.command, outcome.exit_code, *outcome.hunt,
                                              TextOf(outcome.document, "error"))
                      : report::Summarise(files.command, outcome.exit_code, outcome.document);
  report::AddCaveats(outcome.document, summary);
  if (!files.junit.empty()) WriteFile(files.junit, report::Junit(summary, project));
  if (!files.sarif.empty()) WriteFile(files.sarif, report::Sarif(summary, project));
  if (!files.markdown.empty()) WriteFile(files.markdown, report::Markdown(summary, project));
}

}  // namespace

Action WithReportFiles(CLI::App& parser, const app::ProjectOptions& options, Action action) {
  const auto files = std::make_shared<ReportFiles>();
  files->command = parser.get_name();
  for (CLI::Option* option : {
           AddPath(parser, "--junit", files->junit, "Write JUnit XML here"),
           AddPath(parser, "--sarif", files->sarif, "Write SARIF here, for code scanning"),
           AddPath(parser, "--markdown", files->markdown, "Write a pull request comment here"),
       }) {
    option->group("Reports");
  }
  return [files, &options, action = std::move(action)](const app::Context& context) {
    if (files->junit.empty() && files->sarif.empty() && files->markdown.empty())
      return action(context);
    app::Outcome outcome;
    fs::path project = PlaceInRepository(options.project);
    try {
      project = PlaceInRepository(dbt::FindProjectRoot(options.project));
      outcome = action(context);
    } catch (const std::exception& error) {
      WriteReportFiles(*files, {app::kCannotTell, {{"error", error.what()}}}, project);
      throw;
    }
    WriteReportFiles(*files, outcome, project);
    return outcome;
  };
}

Action NotingFailure(std::string command, const app::ProjectOptions& options, Action action) {
  return [command = std::move(command), &options,
          action = std::move(action)](const app::Context& context) {
    try {
      return action(context);
    } catch (const std::exception& error) {
      app::NoteFailedRun(options, command, error.what());
      throw;
    }
  };
}

}  // namespace firedamp::cli
