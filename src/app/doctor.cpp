#include "app/doctor.hpp"

#include "app/target_manifest.hpp"
#include "core/engine_message.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "dbt/project_reader.hpp"
#include "dbt/runner.hpp"
#include "profile/self_test.hpp"
#include "report/text_table.hpp"
#include "sandbox/server_scratch.hpp"
#include "warehouse/deadline.hpp"

namespace firedamp::app {
namespace {

constexpr std::size_t kMostTablesTried = 10;

class Examination {
 public:
  explicit Examination(Session& session) : session_(session), engine_(session.engine()) {}

  Outcome Run() && {
    Try("dbt is installed", "check and hunt", [&] { dbt::FindDbt(session_.host()); });
    const bool is_connected = Try("the connection", "check and hunt", [&] {
      connection_ = engine_.Connect(session_.host(), session_.profile().target, {});
    });
    if (!is_connected) return std::move(*this).Finish();
    const warehouse::Deadline cancels_on_interrupt(*connection_);
    Try("reading the project's tables", "check and hunt", [&] { ReadTables(); });
    for (const profile::Feature& feature : profile::FeaturesOf(engine_))
      Try(feature.name, "check and hunt", [&] { feature.attempt(*connection_); });
    if (const warehouse::Server* server = AsServer(engine_)) TryScratch(*server);
    return std::move(*this).Finish();
  }

 private:
  void Note(const std::string& name, const char* status, const std::string& needed_by,
            const std::string& detail) {
    checks_.push_back(
        {{"name", name}, {"status", status}, {"needed_by", needed_by}, {"detail", detail}});
  }

  // One that is `optional` makes a run cheaper, and nothing fails without it.
  bool Try(const std::string& name, const std::string& needed_by,
           const std::function<void()>& attempt, bool optional = false) {
    try {
      attempt();
      Note(name, "works", needed_by, "");
      return true;
    } catch (const Error& error) {
      ThrowIfInterrupted();
      Note(name, optional ? "absent" : "fails", needed_by, OneLine(error.what(), 400));
      return false;
    }
  }

  // One source of each schema. No row is read.
  void ReadTables() {
    const dbt::Project& project = session_.project();
    const dbt::Manifest manifest =
        fs::exists(project.target_path / "manifest.json")
            ? ManifestForTarget(session_)
            : dbt::ProjectReader(session_.host(), project, session_.profile()).Parse();
    std::set<std::string> schemas;
    for (const dbt::Node* node : manifest.InOrder()) {
      if (!node->HoldsData()) continue;
      if (node->kind != dbt::Kind::kSource && database_.empty()) database_ = node->database;
      if (node->kind != dbt::Kind::kSource || schemas.size() == kMostTablesTried ||
          !schemas.insert(node->database + "." + node->schema).second)
        continue;
      try {
        connection_->Query("select 1 from " + engine_.WholeTable(*connection_, node->relation) +
                           " limit 0");
      } catch (const warehouse::SqlError& error) {
        Fail("{} cannot be read: {}", node->name, EngineMessage(error.what()));
      }
    }
  }

  void TryScratch(const warehouse::Server& server) {
    const Json& target = session_.profile().target;
    if (database_.empty()) database_ = engine_.SearchedSchema(*connection_, target).first;
    sandbox::ScratchSchemas schemas(server, session_.host(), session_.progress(), target,
                                    session_.MakeStateDir());
    std::unique_ptr<sandbox::Scratch> scratch;
    std::string table;
    const bool can_write =
        Try("making a scratch schema, table and view", "hunt, mutate and diff", [&] {
          scratch = MakeServerScratch(server,
                                      server.Connect(session_.host(), target, {.read_only = false}),
                                      schemas, database_);
          table = scratch->Put({0, "probe"}, "select 1 as id", false);
          const std::string view = scratch->Put({0, "probe_view"}, "select * from " + table, true);
          const warehouse::Columns columns = server.Describe(scratch->connection(), view);
          if (columns.size() != 1 || !IsNumber(columns[0].family))
            Fail("The view is described with other columns than it has.");
        });
    if (!can_write) return;
    const auto estimate = [&] {
      if (!server.BytesToScan(*connection_, "select max(id) from " + table))
        Fail("The engine gives no estimate.");
    };
    Try("estimating a scan", "max_bytes and --dry-run", estimate, true);
    const auto notice_change = [&] {
      warehouse::Connection& connection = scratch->connection();
      const std::string before = server.VersionOf(connection, table, nullptr, "").stamp;
      if (before.empty()) Fail("Its metadata does not show changes, so every table is scanned.");
      connection.Execute("insert into " + table + " select 2");
      if (server.VersionOf(connection, table, nullptr, "").stamp == before)
        Fail("Its metadata missed an insert. Run check with --scan-all.");
    };
    Try("seeing that a table has changed", "skipping unchanged tables", notice_change, true);
    Try("listing scratch schemas", "clean", [&] {
      const std::vector<std::string> names = server.Schemas(*connection_, database_);
      if (std::ranges::none_of(names, warehouse::IsScratchSchema))
        Fail("The one just made is not listed.");
    });
    Try("dropping a scratch schema", "hunt, mutate and diff", [&] { schemas.DropAll(); });
  }

  Outcome Finish() && {
    report::TextRows rows;
    std::string details;
    int failures = 0;
    for (const Json& check : checks_) {
      const std::string status = check["status"];
      failures += status == "fails" ? 1 : 0;
      rows.push_back({status == "fails" ? "FAILS" : status, check["name"]});
      if (status != "works")
        details += fmt::format("\n{}, for {}:\n  {}\n", TextOf(check, "name"),
                               TextOf(check, "needed_by"), TextOf(check, "detail"));
    }
    const std::string& target = session_.profile().target_name;
    return {
        failures == 0 ? kNothingFound : kCannotTell,
        {{"engine", engine_.name()}, {"target", target}, {"checks", checks_}},
        fmt::format(
            "The target {}, on {}:\n\n{}{}\n{}\n", target, engine_.name(), report::TextTable(rows),
            details,
            failures == 0
                ? "Everything that Firedamp needs works."
                : fmt::format(
                      "{} failed. docs/warehouses.md lists the privileges that each engine needs.",
                      Count(failures, "check")))};
  }

  Session& session_;
  const warehouse::Engine& engine_;
  std::unique_ptr<warehouse::Connection> connection_;
  std::string database_;
  Json checks_ = Json::array();
};

}  // namespace

Outcome Doctor(Session& session) { return Examination(session).Run(); }

}  // namespace firedamp::app
