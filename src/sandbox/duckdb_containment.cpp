#include "sandbox/duckdb_containment.hpp"

#include <mutex>

#include "core/hash.hpp"
#include "core/platform.hpp"
#include "core/text.hpp"
#include "sandbox/remote_access.hpp"
#include "warehouse/duckdb/dialect.hpp"
#include "warehouse/duckdb/engine.hpp"

namespace firedamp::sandbox {
namespace {

using warehouse::Connection;
using warehouse::kDuckDbSql;

constexpr const char* kReplacementSchema = "firedamp_planted";

class MemoryScratch : public Scratch {
 public:
  MemoryScratch(std::shared_ptr<Connection> first, const Json& target, const std::string& name)
      : first_(std::move(first)),
        connection_(warehouse::ConnectDuckDbBeside(*first_, target)),
        catalog_(kDuckDbSql.Quote("firedamp_" + name)) {
    connection_->Execute(fmt::format("attach ':memory:' as {} (read_write)", catalog_));
  }

  Connection& connection() override { return *connection_; }

  void Recycle() override {}  // Each relation is replaced when its name is next needed.

  std::string Put(const Place& place, const std::string& select, bool as_view) override {
    const std::string schema = fmt::format("{}.s{}", catalog_, place.slot);
    if (!schemas_.contains(place.slot))
      connection_->Execute("create schema if not exists " + schema);
    schemas_.insert(place.slot);
    const std::string relation = schema + "." + kDuckDbSql.Quote(place.identifier);
    const auto held = held_.find(relation);
    if (held != held_.end()) {
      // A view is bound afresh by each query, so one with the same text is still good.
      if (as_view && held->second == select) return relation;
      if (as_view != held->second.has_value()) {
        connection_->Execute(
            fmt::format("drop {} if exists {}", as_view ? "table" : "view", relation));
      }
    }
    held_[relation] = as_view ? std::optional<std::string>("") : std::nullopt;
    connection_->Execute(fmt::format("create or replace {} {} as (\n{}\n)",
                                     as_view ? "view" : "table", relation, select));
    if (as_view) held_[relation] = select;
    return relation;
  }

 private:
  std::shared_ptr<Connection> first_;  // The database is open while any scratch is, and no longer.
  std::unique_ptr<Connection> connection_;
  std::string catalog_;
  std::set<int> schemas_;
  std::map<std::string, std::optional<std::string>> held_;  // A view's text; nullopt for a table.
};

// A database file, attached to a connection for a while.
class Attachment {
 public:
  Attachment(Connection& connection, const fs::path& file)
      : connection_(connection), alias_("firedamp_" + Digest(file.string())) {
    connection.Execute(
        fmt::format("attach {} as {} (read_write)", kDuckDbSql.Literal(file.string()), alias_));
  }
  Attachment(const Attachment&) = delete;
  Attachment& operator=(const Attachment&) = delete;
  ~Attachment() {
    try {
      connection_.Execute("detach " + alias_);
    } catch (const warehouse::SqlError&) {  // NOLINT(bugprone-empty-catch)
      // The next attach reports it.
    }
  }

  const std::string& alias() const { return alias_; }

 private:
  Connection& connection_;
  std::string alias_;
};

void CopyDatabase(const fs::path& from, const fs::path& to) {
  fs::create_directories(to.parent_path());
  for (const char* suffix : {"", ".wal"}) {
    fs::remove(to.string() + suffix);
    if (fs::exists(from.string() + suffix)) CopyFile(from.string() + suffix, to.string() + suffix);
  }
}

void DropRelation(Connection& connection, const std::string& database, const std::string& schema,
                  const std::string& name) {
  for (const warehouse::Row& row : connection.Query(fmt::format(
           "select table_type from information_schema.tables where "
           "lower(table_catalog) = lower({}) "
           "and lower(table_schema) = lower({}) and lower(table_name) = lower({})",
           kDuckDbSql.Literal(database), kDuckDbSql.Literal(schema), kDuckDbSql.Literal(name)))) {
    connection.Execute(fmt::format("drop {} {}.{}.{}", row[0] == "VIEW" ? "view" : "table",
                                   kDuckDbSql.Quote(database), kDuckDbSql.Quote(schema),
                                   kDuckDbSql.Quote(name)));
  }
}

struct DatabaseFile {
  std::string catalog;
  fs::path path;  // The user's.
  bool is_duckdb = true;
};

class DuckDbContainment : public Containment {
 public:
  DuckDbContainment(Host& host, const dbt::Project& project, const dbt::Profile& profile,
                    ContainmentOptions options)
      : host_(host), target_(profile.target), options_(std::move(options)) {
    const std::string path = TextOf(target_, "path", ":memory:");
    const bool in_memory = path.starts_with(":memory:");
    if (!in_memory && !warehouse::LocalDatabaseFile(path)) {
      Fail(
          "The target '{}' is a remote database, which cannot be copied for a hunt. Pass --target "
          "with one that uses a local file.",
          profile.target_name);
    }
    // dbt runs more than once, so what was in memory goes in a file of the same catalog name.
    const fs::path main =
        in_memory ? project.target_path / "firedamp" / "memory.duckdb" : Local(project, path);
    files_.push_back({main.stem().string(), main});
    for (const Json& attachment : Member(target_, "attach")) {
      const std::string attached = TextOf(attachment, "path");
      const std::string type = AttachmentType(attachment);
      const bool is_file =
          warehouse::LocalDatabaseFile(attached) && (type == "duckdb" || type == "sqlite");
      const fs::path file = is_file ? Local(project, attached) : fs::path();
      files_.push_back(
          {TextOf(attachment, "alias", file.stem().string()), file, is_file && type == "duckdb"});
    }
  }

  std::string DigestOfData() const override {
    std::string all = "duckdb";
    for (const DatabaseFile& file : files_) {
      for (const std::string& path : {file.path.string(), file.path.string() + ".wal"}) {
        all += !file.path.empty() && fs::exists(path) ? DigestOfFile(path) : "-";
      }
    }
    return Digest(all);
  }

  void Isolate(ProjectCopy& copy) override {
    Json& target = copy.profile().target;
    target["path"] = copy.Mirror(files_[0].path).string();
    for (std::size_t at = 1; at < files_.size(); ++at) {
      Json& attachment = target["attach"][at - 1];
      if (!files_[at].path.empty()) {
        attachment["path"] = copy.Mirror(files_[at].path).string();
      } else if (!TextOf(attachment, "path").starts_with(":memory:")) {
        if (Member(attachment, "options").is_object()) attachment["options"].erase("read_only");
        attachment["read_only"] = true;
      }
    }
    if (const std::string root = TextOf(target, "external_root"); !root.empty()) {
      target["external_root"] = copy.Mirror(ReplaceAll(root, "://", "/")).string();
    }
    for (const char* section : {"settings", "config_options"}) {
      if (!Member(target, section).is_object()) continue;
      for (const char* key : {"temp_directory", "log_query_path", "profiling_output"})
        target[section].erase(key);
    }
    if (Member(target, "secrets").is_array()) {
      for (Json& secret : target["secrets"]) secret.erase("persistent");
    }
  }

  void CopyData(ProjectCopy& copy) override {
    // dbt is let into the folder of extensions, but could not create it from behind its fence.
    const std::optional<std::string> home = GetEnv("HOME");
    if (home && (!Member(target_, "extensions").empty() ||
                 Contains(Lower(copy.files().own_text), "install "))) {
      std::error_code read_only;
      fs::create_directory(fs::path(*home) / ".duckdb", read_only);
    }
    if (const std::string root = TextOf(target_, "external_root"); !root.empty()) {
      if (root.starts_with('/')) copy.Redirect((fs::path(root) / "").parent_path().string());
      fs::create_directories(TextOf(copy.profile().target, "external_root"));
    }
    for (const DatabaseFile& file : files_) {
      if (file.path.empty()) continue;
      // A reader keeps writers out, so the file is whole while it is copied.
      std::unique_ptr<Connection> reader;
      if (file.is_duckdb && fs::exists(file.path)) {
        reader = warehouse::DuckDb().Connect(host_, {{"path", file.path.string()}}, {});
        ImportFilesBehindViews(*reader, copy);
      }
      CopyDatabase(file.path, copy.Mirror(file.path));
    }
  }

  std::vector<std::string> Notes() const override {
    if (WriteFence::StopsWrites()) return {};
    return {
        "Landlock is not available here (it takes Linux 5.19 or later), so nothing stopped a hook "
        "or a Python model from writing outside the private copy, to a path that it computes."};
  }

  void RefuseOutage(const dbt::Run& run) const override {
    const std::string how = run.exit_code == 0 ? "" : StoppedRemoteAccess(run.output);
    if (how.empty()) return;
    throw warehouse::SqlError(
        warehouse::SqlError::Kind::kUnavailable,
        fmt::format(
            "A hook or macro was stopped from reaching a remote store, which a private copy "
            "cannot contain: {}. If it writes there, make it depend on a variable, and turn "
            "it off with --vars. If it only reads, declare the store as a source, or under "
            "`attach` in the profile.",
            how));
  }

  void DropRelations(const ProjectCopy& copy, const std::vector<const dbt::Node*>& nodes) override {
    if (nodes.empty() || !fs::exists(copy.Mirror(files_[0].path))) return;
    const auto writer =
        warehouse::DuckDb().Connect(host_, copy.profile().target, {.read_only = false});
    for (const dbt::Node* node : nodes)
      DropRelation(*writer, node->database, node->schema, node->identifier);
  }

  std::unique_ptr<Scratch> Open(const ProjectCopy& built, const std::string& name) override {
    Json target = built.profile().target;
    // One engine thread for each worker makes float sums and tie-breaks repeat.
    if (Member(target, "settings").is_object()) {
      for (const char* key : {"threads", "worker_threads"}) target["settings"].erase(key);
      if (!options_.memory_limit.empty()) target["settings"].erase("memory_limit");
    }
    const std::lock_guard lock(mutex_);
    std::shared_ptr<Connection> first = first_.lock();
    if (!first) {
      first_ = first = warehouse::DuckDb().Connect(host_, target,
                                                   {.threads = 1,
                                                    .memory_limit = options_.memory_limit,
                                                    .spill_folder = options_.spill_folder});
    }
    return std::make_unique<MemoryScratch>(first, target, name);
  }

  std::string DigestOfRoutines(Connection& connection) const override {
    const warehouse::Rows macros = connection.Query(
        "select string_agg(function_name || macro_definition, ';' order by function_name, "
        "macro_definition) from duckdb_functions() where not internal");
    return Digest(macros[0][0].value_or(""));
  }

  std::vector<std::string> ReplaceInputs(const ProjectCopy& built, const ProjectCopy& trial,
                                         Connection& connection,
                                         const std::vector<Replacement>& replacements) override {
    for (const DatabaseFile& file : files_) {
      if (!file.path.empty()) CopyDatabase(built.Mirror(file.path), trial.Mirror(file.path));
    }
    std::vector<std::string> names;
    for (const Replacement& input : replacements) {
      const TableInFile stored = TableFor(input);
      const Attachment attached(connection, trial.Mirror(stored.file->path));
      const std::string table =
          kDuckDbSql.Quote(stored.schema) + "." + kDuckDbSql.Quote(stored.name);
      connection.Execute(fmt::format("create schema if not exists {}.{}", attached.alias(),
                                     kDuckDbSql.Quote(stored.schema)));
      DropRelation(connection, attached.alias(), stored.schema, stored.name);
      connection.Execute(
          fmt::format("create table {}.{} as {}", attached.alias(), table, input.select));
      names.push_back(stored.schema == kReplacementSchema
                          ? kDuckDbSql.Quote(stored.file->catalog) + "." + table
                          : "");
    }
    return names;
  }

  void PointSourceAt(Json& table, const std::string& relation) const override {
    table["config"]["external_location"] = "(select * from " + relation + ")";
  }

  void Reread(const ProjectCopy& trial, Connection& connection, const Replacement& input,
              const std::function<void(const std::string&)>& read) override {
    const TableInFile stored = TableFor(input);
    const Attachment attached(connection, trial.Mirror(stored.file->path));
    read(fmt::format("{}.{}.{}", attached.alias(), kDuckDbSql.Quote(stored.schema),
                     kDuckDbSql.Quote(stored.name)));
  }

 private:
  struct TableInFile {
    const DatabaseFile* file;
    std::string schema;
    std::string name;
  };

  static fs::path Local(const dbt::Project& project, const std::string& path) {
    if (path.starts_with("~/")) return GetEnv("HOME").value_or("") + path.substr(1);
    return (project.root / path).lexically_normal();
  }

  static void ImportFilesBehindViews(Connection& connection, ProjectCopy& copy) {
    for (const warehouse::Row& row :
         connection.Query("select sql from duckdb_views() where not internal")) {
      for (const std::string& path : PathsStartingWith("../", row[0].value_or("")))
        copy.Import(path);
    }
  }

  TableInFile TableFor(const Replacement& input) const {
    for (const DatabaseFile& file : files_) {
      if (input.location && file.is_duckdb &&
          Lower(file.catalog) == Lower(input.location->database)) {
        return {&file, input.location->schema, input.location->identifier};
      }
    }
    return {files_.data(), kReplacementSchema, Digest(input.id)};
  }

  Host& host_;
  Json target_;
  ContainmentOptions options_;
  std::vector<DatabaseFile> files_;  // The main one, then one for each attachment.
  std::mutex mutex_;
  std::weak_ptr<Connection> first_;
};

}  // namespace

std::unique_ptr<Containment> MakeDuckDbContainment(Host& host, const dbt::Project& project,
                                                   const dbt::Profile& profile,
                                                   const ContainmentOptions& options) {
  return std::make_unique<DuckDbContainment>(host, project, profile, options);
}

}  // namespace firedamp::sandbox
