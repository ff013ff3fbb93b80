#include "sandbox/server_containment.hpp"

#include "core/hash.hpp"
#include "core/text.hpp"
#include "sandbox/dbt_build.hpp"
#include "sandbox/deferral.hpp"
#include "sandbox/relocate.hpp"
#include "sandbox/server_scratch.hpp"
#include "sandbox/server_writes.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::sandbox {
namespace {

std::string SchemaKey(const std::string& database, const std::string& schema) {
  return Lower(Dump({database, schema}));
}

bool IsBuiltNode(const dbt::Node& node) {
  return node.kind != dbt::Kind::kSource && !node.relation.empty();
}

// Where one copy of the project has its relations.
struct ScratchLayout {
  Locations locations;
  std::string fallback;  // The schema that stands for the target's own.
  /// Inputs that dbt is not to build here, by their name here, with what their view selects.
  std::map<std::string, std::string> views;
  std::set<std::string> replaced;  // The names that are tables of damaged rows for now.
};

class ServerContainment : public Containment {
 public:
  ServerContainment(const warehouse::Server& server, Host& host, const dbt::Profile& profile,
                    const ContainmentOptions& options)
      : server_(server),
        host_(host),
        writes_(host, server.dialect().grammar()),
        target_(profile.target),
        database_(warehouse::DatabaseOf(target_)),
        sample_rows_(options.sample_rows),
        schemas_(server, host, options.progress, profile.target, options.state_dir) {}

  std::string DigestOfData() const override { return ""; }
  void Isolate(ProjectCopy& copy) override {
    copy.profile().target = server_.Tagged(target_, TagOf(copy));
  }

  void CopyData(ProjectCopy& /*copy*/) override {}

  std::optional<dbt::Manifest> Confine(ProjectCopy& copy, Purpose purpose) override {
    if (purpose != Purpose::kTrial) {
      schemas_.WithConnection([](warehouse::Connection&) {});  // Better to fail before dbt starts.
      project_ = copy.MakeRunner().Parse();
      writes_.RefuseWritesWhileCompiling(project_, copy.project());
      if (purpose == Purpose::kBaseline) {
        writes_.RefuseWritesWhileBuilding(project_);
        Survey(copy);
      }
    }
    if (deferral_ && purpose != Purpose::kCompile) copy.RunOnly(SelectorsOfBuilt());
    RestrictHooksAndQueries(copy, project_, server_, writes_, schemas_.prefix());
    if (purpose == Purpose::kCompile) {
      // dbt compiles a project's hooks, and so runs the statements in their macros.
      if (!NodesWithSkippedHooks(writes_, project_).empty())
        VerifyRelocation(Reparse(copy), {}, "");
      return project_;
    }
    ScratchLayout& layout = LayoutOf(copy) = CreateLayout(copy, purpose);
    if (purpose == Purpose::kBaseline) baseline_ = &layout;
    Relocate(copy, project_, layout.locations, layout.fallback);
    dbt::Manifest edited = Reparse(copy);
    VerifyRelocation(edited, layout.locations, schemas_.prefix());
    schemas_.WithConnection([&](warehouse::Connection& connection) {
      for (const auto& [name, rows] : layout.views) CreateViewOf(connection, name, rows);
    });
    return edited;
  }

  void RestoreManifest(dbt::Manifest& manifest) const override {
    EraseSkippedHooks(writes_, manifest);
    if (!deferral_) return;
    std::erase_if(manifest.nodes, [&](const auto& node) {
      return !deferral_->built.contains(node.first) && !deferral_->relations.contains(node.first);
    });
    for (const auto& [id, relation] : deferral_->relations) manifest.nodes.at(id).parents.clear();
  }

  std::string OriginalOf(const std::string& id) const override {
    return originals_.contains(id) ? originals_.at(id) : "";
  }

  std::set<std::string> LargeInputs() const override { return large_; }

  void ReadSlices(const std::map<std::string, std::string>& slices) override { slices_ = slices; }

  std::optional<std::set<std::string>> Selection() const override {
    return deferral_ ? selected_ : std::nullopt;
  }

  std::vector<std::string> Notes() const override {
    std::vector<std::string> notes;
    if (const auto names = NodesWithSkippedHooks(writes_, project_); !names.empty()) {
      notes.push_back(
          fmt::format("Hooks that could write outside the scratch schemas were skipped, so the "
                      "verdicts are for the project without them: {}.",
                      ListSome(names, 8)));
    }
    if (!deferral_ || deferral_->relations.empty()) return notes;
    std::vector<std::string> names;
    for (const auto& [id, relation] : deferral_->relations)
      names.push_back(project_.Find(id)->name);
    notes.push_back(fmt::format(
        "Deferred, and so taken as raw inputs: {}. A test is alive here if bad rows in those can "
        "fire it, though their own SQL might never give such rows.",
        ListSome(names, 8)));
    return notes;
  }

  QualifiedName Relocated(const QualifiedName& name) const override {
    for (const auto& [id, location] : baseline_->locations) {
      const dbt::Node& node = *project_.Find(id);
      if (Lower(node.identifier) == Lower(name.identifier) &&
          SchemaKey(node.database, node.schema) == SchemaKey(name.database, name.schema)) {
        return location;
      }
    }
    return name;
  }

  void RefuseOutage(const dbt::Run& run) const override {
    const auto refuse = [&](const std::string& what, const std::string& message) {
      if (!server_.IsOutage(message)) return;
      throw warehouse::SqlError(
          warehouse::SqlError::Kind::kUnavailable,
          fmt::format("The server would not run {}: {}\nMend that, and hunt again.", what,
                      OneLine(message, 400)));
    };
    for (const auto& [id, result] : run.results) {
      if (result.status == "error") refuse(id, result.message);
    }
    if (run.results.empty() && run.exit_code != 0) refuse("dbt", run.Complaint());
  }

  void DropRelations(const ProjectCopy& copy, const std::vector<const dbt::Node*>& nodes) override {
    const Locations& locations = LayoutOf(copy).locations;
    schemas_.WithConnection([&](warehouse::Connection& connection) {
      for (const dbt::Node* node : nodes) {
        if (deferral_ && !deferral_->built.contains(node->id)) continue;
        DropScratchRelation(server_, connection, SqlName(server_, locations.at(node->id)), false);
      }
    });
  }

  std::unique_ptr<Scratch> Open(const ProjectCopy& /*built*/,
                                const std::string& /*name*/) override {
    return MakeServerScratch(server_, Connect(), schemas_, database_);
  }

  std::unique_ptr<warehouse::Connection> Connect() override {
    return server_.Connect(host_, server_.Tagged(target_, schemas_.prefix()), {.read_only = false});
  }

  std::string DigestOfRoutines(warehouse::Connection& connection) const override {
    return Digest(server_.Routines(connection));
  }

  std::vector<std::string> ReplaceInputs(const ProjectCopy& /*built*/, const ProjectCopy& trial,
                                         warehouse::Connection& connection,
                                         const std::vector<Replacement>& replacements) override {
    server_.EndSessions(connection, TagOf(trial));  // Those of a dbt that ran out of time.
    ScratchLayout& layout = LayoutOf(trial);
    while (!layout.replaced.empty()) {
      const std::string& name = *layout.replaced.begin();
      DropScratchRelation(server_, connection, name, false);
      if (layout.views.contains(name)) CreateViewOf(connection, name, layout.views[name]);
      layout.replaced.erase(layout.replaced.begin());
    }
    std::vector<std::string> names;
    for (const Replacement& input : replacements) {
      const std::string name = ReplacementName(layout, input);
      DropScratchRelation(server_, connection, name, true);
      layout.replaced.insert(name);
      connection.Execute(
          fmt::format("create table {}{} as {}", name, server_.TableOptions(false), input.select));
      names.push_back(layout.locations.contains(input.id) ? "" : name);
    }
    return names;
  }

  // Every source of a trial's copy is in a scratch schema already, and is replaced in place.
  void PointSourceAt(Json& /*table*/, const std::string& /*relation*/) const override {}

  void Reread(const ProjectCopy& trial, warehouse::Connection& /*connection*/,
              const Replacement& input,
              const std::function<void(const std::string&)>& read) override {
    read(ReplacementName(LayoutOf(trial), input));
  }

 private:
  std::string TagOf(const ProjectCopy& copy) const {
    return fmt::format("{}_{:016x}", schemas_.prefix(), Hash64(copy.folder().string()));
  }

  ScratchLayout& LayoutOf(const ProjectCopy& copy) {
    const std::lock_guard lock(mutex_);
    return layouts_[copy.folder()];
  }

  static dbt::Manifest Reparse(const ProjectCopy& copy) {
    fs::remove_all(copy.folder() / "dbt");  // Partial parsing might keep a node's old schema.
    return copy.MakeRunner().Parse();
  }

  std::string ReplacementName(const ScratchLayout& layout, const Replacement& input) const {
    const auto location = layout.locations.find(input.id);
    return SqlName(server_,
                   location != layout.locations.end()
                       ? location->second
                       : QualifiedName{database_, layout.fallback, "planted_" + Digest(input.id)});
  }

  static void CreateViewOf(warehouse::Connection& connection, const std::string& name,
                           const std::string& rows) {
    // A table that is missing is missing here too, and dbt reports it on the nodes that read it.
    warehouse::Refusal(
        [&] { connection.Execute(fmt::format("create view {} as select * from {}", name, rows)); });
  }

  // Finds the inputs that the copy reads but does not build, and which of those are large.
  void Survey(const ProjectCopy& copy) {
    const std::vector<const dbt::Node*> nodes = project_.InOrder();
    // The profile may leave its database to the adapter, or give one that the adapter ignores.
    const auto first =
        std::ranges::find_if(nodes, [](const auto* node) { return IsBuiltNode(*node); });
    if (first != nodes.end() && (database_.empty() || (*first)->database.empty()))
      database_ = (*first)->database;
    const dbt::Flags& flags = copy.project().flags;
    if (flags.defer && !flags.state.empty() && !selected_)
      selected_ = copy.MakeRunner().Selected(flags);
    if (selected_ && !selected_->empty()) {
      deferral_ = Defer(project_, *selected_, dbt::ReadManifest(flags.state / "manifest.json"));
      originals_ = deferral_->relations;
    }
    const std::map<std::string, std::string> built = BuiltSources(project_, copy);
    for (const dbt::Node* node : nodes) {
      if (deferral_ && !deferral_->built.contains(node->id)) continue;
      for (const std::string& id : node->parents) {
        const dbt::Node* parent = project_.Find(id);
        if (parent != nullptr && parent->kind == dbt::Kind::kSource && !built.contains(id))
          originals_[id] = parent->relation;
      }
    }
    if (sample_rows_ == 0 || slices_ || originals_.empty()) return;
    std::vector<warehouse::Question> counts;
    for (const auto& [id, relation] : originals_) {
      counts.push_back(warehouse::CountOf(fmt::format("(select 1 as one from {} limit {}) counted",
                                                      Whole(relation), sample_rows_ + 1)));
    }
    schemas_.WithConnection([&](warehouse::Connection& connection) {
      auto input = originals_.begin();
      for (const warehouse::Answer& answer : connection.AskAll(counts)) {
        warehouse::Refusal([&] {
          if (answer.Count() > sample_rows_) large_.insert(input->first);
        });
        ++input;
      }
    });
  }

  std::string Whole(std::string relation) {
    schemas_.WithConnection([&](warehouse::Connection& connection) {
      warehouse::Refusal([&] { relation = server_.WholeTable(connection, relation); });
    });
    return relation;
  }

  // What follows FROM in the view through which dbt reads an input. Until the slices are chosen,
  // which takes the models' columns, a large one is empty.
  std::string RowsFor(const std::string& id) {
    if (slices_ && slices_->contains(id)) return slices_->at(id);
    return Whole(originals_.at(id)) + (large_.contains(id) && !slices_ ? " limit 0" : "");
  }

  std::vector<std::string> SelectorsOfBuilt() const {
    std::vector<std::string> selectors;
    for (const std::string& id : deferral_.value_or(Deferral()).built) {
      const dbt::Node& node = *project_.Find(id);
      if (node.kind != dbt::Kind::kSource)
        selectors.push_back("fqn:" + Join(Strings(Member(node.rest, "fqn")), "."));
    }
    return selectors;
  }

  // Creates a scratch schema for each of the project's. Sources move too if their schema is one of
  // those in which they name what dbt builds or what is sampled, and in a trial always, so that
  // they can be replaced.
  ScratchLayout CreateLayout(const ProjectCopy& copy, Purpose purpose) {
    ScratchLayout layout{.fallback = schemas_.Create(database_)};
    std::map<std::string, QualifiedName> scratch = {
        {SchemaKey(database_, warehouse::SchemaOf(target_)), {database_, layout.fallback}}};
    const auto move = [&](const dbt::Node& node, const std::string& database) {
      const std::string key = SchemaKey(node.database, node.schema);
      if (!scratch.contains(key)) scratch[key] = {database, schemas_.Create(database)};
      return SqlName(server_,
                     layout.locations[node.id] = {
                         node.kind == dbt::Kind::kSource ? scratch[key].database : node.database,
                         scratch[key].schema, StoredName(node)});
    };
    for (const dbt::Node* node : project_.InOrder()) {
      if (!IsBuiltNode(*node)) continue;
      const std::string name = move(*node, node->database);
      if (originals_.contains(node->id)) {
        layout.views[name] = RowsFor(node->id);
      } else if (purpose == Purpose::kTrial && node->kind == dbt::Kind::kSeed) {
        layout.views[name] = SqlName(server_, baseline_->locations.at(node->id));
      }
    }
    const std::map<std::string, std::string> built = BuiltSources(project_, copy);
    std::set<std::string> moving;
    for (const auto& [id, node] : project_.nodes) {
      const bool must_move = node.kind == dbt::Kind::kSource &&
                             (built.contains(id) || large_.contains(id) ||
                              (purpose == Purpose::kTrial && originals_.contains(id)));
      if (must_move) moving.insert(SchemaKey(node.database, node.schema));
    }
    for (const auto& [id, node] : project_.nodes) {
      if (node.kind != dbt::Kind::kSource ||
          !moving.contains(SchemaKey(node.database, node.schema)))
        continue;
      const std::string name = move(node, database_);
      if (originals_.contains(id)) layout.views[name] = RowsFor(id);
    }
    return layout;
  }

  // As the engine has it: a name that dbt does not quote is folded.
  std::string StoredName(const dbt::Node& node) const {
    return server_.dialect().PartsOf(node.relation).back();
  }

  const warehouse::Server& server_;
  Host& host_;
  WriteFinder writes_;
  Json target_;
  std::string database_;
  std::int64_t sample_rows_;
  ScratchSchemas schemas_;
  std::optional<std::set<std::string>> selected_;
  std::optional<Deferral> deferral_;
  std::map<std::string, std::string> originals_;  // The user's relation for each input, by id.
  std::set<std::string> large_;
  std::optional<std::map<std::string, std::string>> slices_;
  dbt::Manifest project_;  // As the user has it.
  std::mutex mutex_;
  std::map<fs::path, ScratchLayout> layouts_;
  const ScratchLayout* baseline_ = nullptr;
};

}  // namespace

std::unique_ptr<Containment> MakeServerContainment(const warehouse::Server& server, Host& host,
                                                   const dbt::Profile& profile,
                                                   const ContainmentOptions& options) {
  return std::make_unique<ServerContainment>(server, host, profile, options);
}

}  // namespace firedamp::sandbox
