#include "dbt/runner.hpp"

#include <array>

#include "core/engine_message.hpp"
#include "core/error.hpp"
#include "core/redaction.hpp"
#include "core/text.hpp"
#include "dbt/query_log.hpp"
#include "warehouse/engine.hpp"

namespace firedamp::dbt {
namespace {

// Inherited variables that would change what dbt runs, or where it writes.
Environment NeutralEnvironment() {
  Environment environment;
  for (const char* flag : {"DEFER",
                           "DEFER_STATE",
                           "STATE",
                           "FAVOR_STATE",
                           "EMPTY",
                           "SAMPLE",
                           "FAIL_FAST",
                           "FULL_REFRESH",
                           "PROJECT_DIR",
                           "PROFILES_DIR",
                           "DEFER_TO_STATE",
                           "FAVOR_STATE_MODE",
                           "ARTIFACT_STATE_PATH",
                           "PARTIAL_PARSE_FILE_PATH",
                           "INTROSPECT",
                           "LOG_FILE_MAX_BYTES",
                           "USE_COLORS",
                           "TARGET_PATH",
                           "LOG_PATH",
                           "LOG_FORMAT",
                           "LOG_LEVEL",
                           "DEBUG",
                           "QUIET",
                           "WRITE_JSON",
                           "STORE_FAILURES",
                           "WARN_ERROR",
                           "WARN_ERROR_OPTIONS",
                           "RESOURCE_TYPES",
                           "EXCLUDE_RESOURCE_TYPES",
                           "EVENT_TIME_START",
                           "EVENT_TIME_END",
                           "UPLOAD_TO_ARTIFACTS_INGEST_API",
                           "SEND_ANONYMOUS_USAGE_STATS"}) {
    environment[fmt::format("DBT_{}", flag)] = std::nullopt;
    environment[fmt::format("DBT_ENGINE_{}", flag)] = std::nullopt;
  }
  environment["DBT_SEND_ANONYMOUS_USAGE_STATS"] = "false";
  environment["DO_NOT_TRACK"] = "1";
  environment["PYTHON_DOTENV_DISABLED"] = "1";  // It is loaded already, and would undo the above.
  // These outrank the project's own `flags`.
  environment["DBT_FAIL_FAST"] = "false";
  environment["DBT_DEBUG"] = "false";
  environment["DBT_LOG_FORMAT"] = "text";
  environment["DBT_LOG_LEVEL"] = "info";
  environment["DBT_WRITE_JSON"] = "true";
  environment["DBT_USE_COLORS"] = "false";
  environment["NO_COLOR"] = "1";
  environment["TZ"] = "UTC";
  return environment;
}

// Each selector after --select, limited to these nodes.
std::vector<std::string> Intersected(const std::vector<std::string>& arguments,
                                     const std::vector<std::string>& nodes) {
  std::vector<std::string> limited;
  bool is_selector = false;
  for (const std::string& argument : arguments) {
    if (argument.starts_with("--")) is_selector = false;
    const bool is_one_node = argument.starts_with("fqn:") && argument != "fqn:*";
    if (!is_selector || is_one_node) limited.push_back(argument);
    for (std::size_t at = 0; is_selector && !is_one_node && at < nodes.size(); ++at)
      limited.push_back(argument + "," + nodes[at]);
    is_selector |= argument == "--select";
  }
  if (!Has(limited, "--indirect-selection"))
    limited.insert(limited.end(), {"--indirect-selection", "empty"});
  return limited;
}

}  // namespace

std::string Run::Complaint() const {
  constexpr std::size_t kLines = 15;
  // Only an error in running a node can quote data.
  if (EngineMessagesAreWithheld() && (!results.empty() || Contains(output, "Database Error in ") ||
                                      Contains(output, "Runtime Error in ")))
    return "  " + EngineMessage("") + ". Run dbt itself to see it.";
  std::vector<std::string> lines;
  for (const std::string& line : Split(output, '\n')) {
    if (!Trim(line).empty()) lines.push_back("  " + line);
  }
  if (lines.size() > kLines) lines.erase(lines.begin(), lines.end() - kLines);
  return lines.empty() ? fmt::format("  (no output, exit code {})", exit_code) : Join(lines, "\n");
}

fs::path FindDbt(Host& host) {
  return host.Call("environment.dbt_program", Json::object()).get<std::string>();
}

RunResults ParseRunResults(const Json& document) {
  RunResults results;
  for (const Json& entry : Member(document, "results")) {
    const Json& seconds = Member(entry, "execution_time");
    results[TextOf(entry, "unique_id")] = {TextOf(entry, "status"), TextOf(entry, "message"),
                                           seconds.is_number() ? seconds.get<double>() : 0};
  }
  return results;
}

Runner::Runner(Host& host, const Project& project, const Profile& profile, fs::path directory,
               fs::path work, const fs::path& writable)
    : work_(std::move(work)) {
  process_.arguments = {FindDbt(host).string()};
  process_.directory = std::move(directory);
  process_.environment = NeutralEnvironment();
  process_.environment.merge(WriteProfile(profile, work_));
  for (const warehouse::Engine* engine : warehouse::Engines()) {
    if (engine->name() == profile.adapter)
      process_.environment.merge(engine->QuietEnvironment(profile.target));
  }
  fs::create_directories(work_ / "tmp");
  process_.environment["TMPDIR"] = (work_ / "tmp").string();
  const fs::path home = GetEnv("HOME").value_or("");
  // Locks and null devices, and the folders where DuckDB and dbt keep extensions, drivers and
  // tokens.
  process_.writable = {writable, "/dev", home / ".duckdb", home / ".cache",
                       home / ".config/databricks-sdk-py"};
  common_arguments_ = {"--profiles-dir",          work_.string(), "--log-path",
                       (work_ / "logs").string(), "--target",     profile.target_name};
  if (!project.vars.empty()) {
    common_arguments_.insert(common_arguments_.end(), {"--vars", project.flags.vars});
  }
}

ProcessSpec Runner::Command(const std::vector<std::string>& arguments) const {
  ProcessSpec spec = process_;
  spec.arguments.insert(spec.arguments.end(), arguments.begin(), arguments.end());
  // Or a default selector would leave part of the project out.
  const bool runs_nodes = Has(std::array{"build", "test", "compile"}, arguments.front());
  if (runs_nodes && !Has(arguments, "--select")) {
    spec.arguments.insert(spec.arguments.end(), {"--select", "fqn:*"});
  }
  if (runs_nodes && !only_.empty()) spec.arguments = Intersected(spec.arguments, only_);
  spec.arguments.insert(spec.arguments.end(), common_arguments_.begin(), common_arguments_.end());
  if (arguments.front() != "deps")
    spec.arguments.insert(spec.arguments.end(), {"--target-path", target_folder().string()});
  spec.arguments.insert(spec.arguments.end(),
                        {"--log-level-file", query_parser_ != nullptr ? "debug" : "error"});
  if (query_parser_ != nullptr) {
    spec.arguments.insert(spec.arguments.end(), {"--log-format-file", "json"});
    spec.environment["DBT_LOG_FILE_MAX_BYTES"] = "0";
  }
  return spec;
}

Run Runner::Invoke(const std::vector<std::string>& arguments, double timeout_seconds) const {
  const fs::path results_file = target_folder() / "run_results.json";
  fs::remove(results_file);
  fs::remove(manifest_file());
  ProcessSpec spec = Command(arguments);
  spec.timeout_seconds = timeout_seconds;
  const ScratchFolder logs(work_ / "logs");
  const ProcessResult process = RunProcess(spec);
  Run run{process.exit_code, process.timed_out, Redact(process.output)};
  if (!run.timed_out && fs::exists(results_file)) {
    run.results = ParseRunResults(ReadJsonFile(results_file));
  }
  for (auto& [id, result] : run.results) result.message = Redact(result.message);
  if (query_parser_ != nullptr && fs::exists(logs.path() / "dbt.log")) {
    for (auto& [id, queries] :
         CompileQueriesIn(*query_parser_, ReadFile(logs.path() / "dbt.log"))) {
      if (run.results.contains(id)) run.results[id].compile_queries = std::move(queries);
    }
  }
  return run;
}

Manifest Runner::Parse() const {
  const Run run = Invoke({"parse"});
  if (run.exit_code != 0 || !fs::exists(manifest_file())) {
    Fail("dbt cannot parse the project. Fix what it reports, and try again:\n{}", run.Complaint());
  }
  Manifest manifest = ReadManifest(manifest_file());
  manifest.variables_read = EnvironmentRead();
  return manifest;
}

VariablesRead Runner::EnvironmentRead() const {
  const fs::path file = target_folder() / "partial_parse.msgpack";
  return fs::exists(file) ? VariablesReadIn(ReadFile(file)) : VariablesRead();
}

std::optional<std::set<std::string>> Runner::Selected(const Flags& flags) const {
  if (!flags.HasSelection()) return std::nullopt;
  std::vector<std::string> arguments = {"ls",   "--quiet",       "--output",
                                        "json", "--output-keys", "unique_id"};
  if (!flags.select.empty())
    arguments.insert(arguments.end(), {"--select", Join(flags.select, " ")});
  if (!flags.exclude.empty()) {
    arguments.insert(arguments.end(), {"--exclude", Join(flags.exclude, " ")});
  }
  if (!flags.state.empty()) arguments.insert(arguments.end(), {"--state", flags.state.string()});
  // dbt would star out of the ids whatever is also a secret, such as the password `shop`. The
  // profile that it reads here takes nothing from these variables.
  ProcessSpec spec = Command(arguments);
  for (const auto& [name, value] : CurrentEnvironment()) spec.environment.emplace(name, value);
  for (auto& [name, value] : spec.environment) {
    if (name.starts_with("DBT_ENV_SECRET")) value = "withheld by Firedamp";
  }
  const ScratchFolder logs(work_ / "logs");
  const ProcessResult listing = RunProcess(spec);
  if (listing.exit_code != 0) {
    const Run run{listing.exit_code, false, Redact(listing.output)};
    Fail("dbt cannot resolve the selection:\n{}", run.Complaint());
  }
  std::set<std::string> ids;
  for (const std::string& line : Split(listing.output, '\n')) {
    if (line.starts_with('{')) ids.insert(TextOf(ParseJson(line, "dbt ls"), "unique_id"));
  }
  // A pull request may well modify nothing.
  if (ids.empty() && flags.state.empty())
    Fail("--select and --exclude match nothing. Try them with `dbt ls`.");
  return ids;
}

}  // namespace firedamp::dbt
