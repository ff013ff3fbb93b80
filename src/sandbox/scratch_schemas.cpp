#include "sandbox/scratch_schemas.hpp"

#include <random>

#include "core/clock.hpp"
#include "core/text.hpp"

namespace firedamp::sandbox {
namespace {

std::string NewRunId() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random()).substr(0, warehouse::kRunIdLength);
}

}  // namespace

fs::path JournalFile(const fs::path& state_dir, const std::string& run) {
  return state_dir / "scratch" / run;
}

ScratchSchemas::ScratchSchemas(const warehouse::Server& server, Host& host, Progress& progress,
                               Json target, const fs::path& state_dir)
    : server_(server),
      host_(host),
      progress_(progress),
      target_(std::move(target)),
      run_(NewRunId()),
      journal_(JournalFile(state_dir, run_)) {}

ScratchSchemas::~ScratchSchemas() {
  try {
    try {
      DropAll();
    } catch (const warehouse::SqlError&) {
      connection_.reset();  // The server may have restarted, or hung up on an idle session.
      DropAll();
    }
    std::error_code ignored;
    fs::remove(journal_, ignored);
  } catch (const std::exception& error) {
    progress_.Warn(
        fmt::format("The scratch schemas {}_* are still there ({}). Run `firedamp clean`.",
                    prefix(), OneLine(Split(error.what(), '\n')[0], 200)));
  }
}

void ScratchSchemas::DropAll() {
  if (created_.empty()) return;
  WithConnection(
      [&](warehouse::Connection& connection) { server_.EndSessions(connection, prefix()); });
  for (; !created_.empty(); created_.pop_back()) {
    WithConnection([&](warehouse::Connection& connection) {
      server_.DropSchema(connection, created_.back().first, created_.back().second);
    });
  }
}

void ScratchSchemas::WithConnection(const std::function<void(warehouse::Connection&)>& use) {
  const std::lock_guard lock(mutex_);
  if (!connection_) connection_ = server_.Connect(host_, target_, {.read_only = false});
  use(*connection_);
}

std::string ScratchSchemas::Create(const std::string& database) {
  std::string schema;
  WithConnection([&](warehouse::Connection& connection) {
    if (!alive_) {
      lock_holder_ = server_.HoldLock(host_, target_, prefix());
      fs::create_directories(journal_.parent_path());
      alive_.emplace(journal_, "hunt");
    }
    // In the case that the engine folds to, so that dbt finds it with or without quotes.
    schema = server_.dialect().grammar().Stored(fmt::format("{}_{}", prefix(), created_.size()));
    const std::string name = server_.SchemaName(database, schema);
    try {
      connection.Execute(server_.CreateSchema(name));
      created_.emplace_back(database, schema);
      connection.Execute(
          fmt::format("create table {}.{}{} as select 1 as format, {} as run, {} as started", name,
                      kMarkTable, server_.TableOptions(true), server_.dialect().Literal(run_),
                      server_.dialect().Literal(UtcNow())));
    } catch (const warehouse::SqlError& error) {
      throw warehouse::SqlError(
          warehouse::SqlError::Kind::kUnavailable,
          fmt::format("Cannot create a scratch schema{}: {}\nA hunt needs the right to create "
                      "schemas there. Have it granted, or pass another --target.",
                      database.empty() ? "" : " in " + database, OneLine(error.what(), 300)));
    }
  });
  return schema;
}

}  // namespace firedamp::sandbox
