#include "sandbox/leftovers.hpp"

#include "core/clock.hpp"
#include "core/text.hpp"
#include "profile/calendar.hpp"
#include "sandbox/scratch_schemas.hpp"

namespace firedamp::sandbox {
namespace {

bool IsLockedByAnother(const fs::path& file) {
  try {
    const FileLock lock(file, "hunt");
    return false;
  } catch (const Error&) {
    return true;
  }
}

RunEvidence AskLocks(const warehouse::Server& server, warehouse::Connection& connection,
                     const fs::path& state_dir, const std::string& run) {
  RunEvidence evidence{.is_journalled = fs::exists(JournalFile(state_dir, run))};
  if (evidence.is_journalled) evidence.is_running = IsLockedByAnother(JournalFile(state_dir, run));
  const auto taken = server.TryLock(connection, std::string(warehouse::kScratchPrefix) + run);
  if (taken) evidence.is_running = !*taken || evidence.is_running == true;
  return evidence;
}

std::optional<double> HoursSinceMarked(const warehouse::Server& server,
                                       warehouse::Connection& connection, const Leftover& schema) {
  warehouse::Rows marks;
  try {
    marks = connection.Query(fmt::format("select started from {}.{} where run = {}",
                                         server.SchemaName(schema.database, schema.schema),
                                         kMarkTable, server.dialect().Literal(schema.run)));
  } catch (const warehouse::SqlError&) {
    connection.Execute("select 1");  // A lost connection is not a missing mark.
  }
  const auto started =
      marks.empty() ? std::nullopt : profile::ParseMoment(marks[0][0].value_or(""));
  if (!started) return std::nullopt;
  return static_cast<double>(profile::ParseMoment(UtcNow())->seconds - started->seconds) /
         profile::kHour;
}

}  // namespace

std::string WhyKeep(const RunEvidence& run, double most_hours) {
  if (run.is_running == true) return "its hunt is still running";
  // A run can be killed between creating a schema and marking it.
  if (!run.hours_old && !run.is_journalled) return "it does not carry Firedamp's mark";
  if (run.is_running == false || run.hours_old >= most_hours) return "";
  return "it is from another state folder, and its hunt may still be running. If it is not, pass "
         "--older-than 0";
}

std::optional<std::string> RunOfSchema(std::string_view schema) {
  if (!warehouse::IsScratchSchema(schema)) return std::nullopt;
  const std::vector<std::string> parts =
      Split(Lower(schema.substr(warehouse::kScratchPrefix.size())), '_');
  const bool fits = parts.size() == 2 && parts[0].size() == warehouse::kRunIdLength &&
                    parts[0].find_first_not_of("0123456789abcdef") == std::string::npos &&
                    !parts[1].empty() &&
                    parts[1].find_first_not_of("0123456789") == std::string::npos;
  return fits ? std::optional(parts[0]) : std::nullopt;
}

std::vector<Leftover> FindLeftovers(const warehouse::Server& server,
                                    warehouse::Connection& connection, const fs::path& state_dir,
                                    double most_hours) {
  std::vector<Leftover> found;
  std::map<std::string, RunEvidence> runs;
  const std::vector<std::string> databases = server.Databases(connection);
  for (const std::string& database : databases) {
    std::vector<std::string> schemas;
    try {
      schemas = server.Schemas(connection, database);
    } catch (const warehouse::SqlError&) {
      if (database == databases[0]) throw;  // Another may be out of order, or out of bounds.
    }
    for (const std::string& schema : schemas) {
      const std::optional<std::string> run = RunOfSchema(schema);
      if (!run) continue;
      if (!runs.contains(*run)) runs[*run] = AskLocks(server, connection, state_dir, *run);
      Leftover& leftover = found.emplace_back(Leftover{database, schema, "", *run});
      runs[*run].hours_old = HoursSinceMarked(server, connection, leftover);
      leftover.kept_because = WhyKeep(runs[*run], most_hours);
    }
  }
  return found;
}

}  // namespace firedamp::sandbox
