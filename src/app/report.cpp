#include "app/report.hpp"

#include "app/failed_runs.hpp"
#include "app/hunt.hpp"
#include "app/proof.hpp"
#include "app/report_of_check.hpp"
#include "app/score_history.hpp"
#include "core/engine_message.hpp"
#include "core/hash.hpp"
#include "core/redaction.hpp"
#include "core/state_folder.hpp"
#include "core/text.hpp"
#include "report/html_gaps.hpp"
#include "report/html_hunt.hpp"
#include "report/hunt_summary.hpp"
#include "suggest/suggest.hpp"

namespace firedamp::app {
namespace {

constexpr int kSavedFormat = 1;

// A mask may be newer than the saved result.
void WithholdSavedErrors(Json& saved) {
  for (const char* list : {"not_measured", "left_out", "tests", "broken_models"}) {
    if (!saved.contains(list)) continue;
    for (Json& entry : saved[list]) {
      const std::string why = TextOf(entry, "why");
      entry["why"] =
          list == std::string_view("broken_models") ? EngineMessage(why) : SavedReason(why);
    }
  }
}

// Null if the command has not been run.
Json ReadSaved(const Session& session, const std::string& command) {
  const fs::path file = session.state_dir() / (command + ".json");
  if (!fs::exists(file)) return nullptr;
  Json saved = Json::parse(ReadFile(file), nullptr, /*allow_exceptions=*/false);
  if (!Member(saved, "format").is_number())
    Fail("{} is damaged. Run `firedamp {}` again.", file.string(), command);
  if (saved["format"] != kSavedFormat)
    Fail("{} was written by a newer Firedamp. Upgrade this one.", file.string());
  if (TextOf(saved, "project", session.project().name) != session.project().name) {
    Fail("{} is of the project {}, not {}. Pass that project's folder, or another --state-dir.",
         file.string(), TextOf(saved, "project"), session.project().name);
  }
  WithholdSavedErrors(saved);
  return saved;
}

// Null unless they answer this hunt. A suggested test quotes values, which a later edit of the
// configuration may have masked.
Json SuggestionsFor(const Session& session, const hunt::Report& hunt) {
  Json suggestions = ReadSaved(session, "suggest");
  if (suggestions.is_null() || !suggest::BelongsTo(suggestions, hunt)) return nullptr;
  const fs::path config = session.project().root / config::kFileName;
  const fs::path saved = session.state_dir() / suggest::kFileName;
  const bool is_outdated =
      fs::exists(config) && fs::last_write_time(config) > fs::last_write_time(saved);
  return is_outdated ? Json() : suggestions;
}

bool MayHaveNewerMasks(const Session& session, const std::string& settings_digest) {
  const config::Config config = config::Load(session.host(), session.project().root);
  return config.MasksAnything() && settings_digest != Digest(Dump(config::ToJson(config)));
}

// A witness may quote a column that has been masked since the hunt.
hunt::Report WithCurrentMasks(const Session& session, hunt::Report report) {
  if (MayHaveNewerMasks(session, report.settings_digest)) {
    for (hunt::JudgedTest& test : report.tests) test.finding.witness.sql.clear();
  }
  return report;
}

void NoteEdit(const std::string& command, report::PageContent& page) {
  page.caveats[command].push_back(
      {report::Caveat::Kind::kNote,
       fmt::format("The project has been edited since the {0}. Run firedamp {0} again.", command)});
}

void AddHunt(const Session& session, const std::optional<hunt::Report>& hunt,
             report::PageContent& page) {
  page.data["scores"] = report::ScoresView(ReadScores(session.state_dir()));
  page.has_charts |= !page.data["scores"]["chart"].is_null();
  if (!hunt) return;
  const bool has_changed = hunt->files_digest != FilesDigest(session);
  const Json suggestions = has_changed ? Json() : SuggestionsFor(session, *hunt);
  page.data["hunt"] = report::HuntView(*hunt, suggestions);
  page.summary += report::HuntSummary(*hunt) + "\n";
  page.caveats["hunt"] = report::CaveatsOf(*hunt);
  if (has_changed) NoteEdit("hunt", page);
}

// As they were saved, but for values that a newer mask may cover.
void AddReview(const Session& session, report::PageContent& page) {
  for (const char* command : {"diff", "mutate"}) {
    Json& saved = page.data[command] = ReadSaved(session, command);
    if (saved.is_null()) continue;
    page.caveats[command] =
        saved.contains("changes") ? report::CaveatsOfDiff(saved) : report::CaveatsOfMutants(saved);
    if (TextOf(saved, "files_digest") != FilesDigest(session)) NoteEdit(command, page);
    if (!saved.contains("changes") || !MayHaveNewerMasks(session, TextOf(saved, "settings_digest")))
      continue;
    for (Json& change : saved["changes"]) {
      change["diagnosis"] = nullptr;
      if (!change["key"].is_null()) change["key"]["examples"] = Json::array();
    }
  }
  if (!page.data["diff"].is_null()) page.summary += TextOf(page.data["diff"], "headline") + "\n";
  if (!page.data["mutate"].is_null())
    page.summary +=
        Count(std::ssize(page.data["mutate"]["survivors"]), "wrong edit") + " went unnoticed.\n";
}

report::PageContent Gather(const Context& context, const ProjectOptions& project,
                           fs::path& state_dir) {
  report::PageContent page{
      .data = {{"hunt", nullptr}, {"check", nullptr}, {"watched", Json::array()}}};
  std::optional<hunt::Report> hunt;
  Json saved_hunt;
  Json check;
  {  // The check's half opens a session of its own.
    const Session session(context, project);
    state_dir = session.state_dir();
    saved_hunt = ReadSaved(session, "hunt");
    if (!saved_hunt.is_null()) hunt = WithCurrentMasks(session, hunt::ReportFrom(saved_hunt));
    check = ReadSaved(session, "check");
    AddReview(session, page);
    if (!hunt && check.is_null() && page.summary.empty()) {
      Fail("There is nothing to report in {}. Run `firedamp hunt` or `firedamp check` first.",
           state_dir.string());
    }
    page.project = session.project().name;
    AddHunt(session, hunt, page);
  }
  if (!check.is_null()) AddCheck(context, project, check, page);
  page.data["caveats"] = Json::object();
  for (auto& [command, caveats] : page.caveats) {
    const Json& saved = command == "hunt"    ? saved_hunt
                        : command == "check" ? check
                                             : page.data[command];
    if (const std::string failure = FailedRunAfter(state_dir, command, saved); !failure.empty()) {
      caveats.insert(caveats.begin(), {report::Caveat::Kind::kPartial, failure});
      page.summary.insert(0, failure + "\n\n");
    }
    page.data["caveats"][command] = report::ToJson(caveats);
  }
  page.data["gaps"] = report::GapsView(hunt, check, page.caveats);
  page.data = RedactJson(std::move(page.data));
  page.summary = Redact(page.summary);
  return page;
}

}  // namespace

Outcome WriteReport(const Context& context, const ProjectOptions& project,
                    const ReportOptions& options) {
  if (fs::is_directory(options.output)) {
    Fail("{} is a folder. Give -o the name of a file, such as {}.", options.output.string(),
         (options.output / "report.html").string());
  }
  fs::path state_dir;
  report::PageContent page;
  try {
    page = Gather(context, project, state_dir);
  } catch (const Json::exception& error) {
    Fail("A saved result in {} is damaged ({}). Run `firedamp hunt` and `firedamp check` again.",
         state_dir.string(), error.what());
  }
  const fs::path file = options.output.empty() ? state_dir / "report.html" : options.output;
  if (options.output.empty()) RefuseUsersFile(state_dir, "report.html");
  WriteFile(file, report::HtmlPage(page));
  Outcome outcome{.document = {{"path", file.string()}},
                  .text = fmt::format("Wrote {}\n", file.string())};
  for (const char* half : {"hunt", "check"}) {
    outcome.document[half] = !page.data[half].is_null();
    if (page.data[half].is_null())
      outcome.text += fmt::format("`firedamp {}` has not been run, so its half is empty.\n", half);
  }
  for (const char* command : {"diff", "mutate"})
    outcome.document[command] = !page.data[command].is_null();
  if (options.open && context.host.Call("web.open_file", {{"path", file.string()}}) == false)
    context.progress.Warn("No browser could be started. Open the file by hand.");
  return outcome;
}

}  // namespace firedamp::app
