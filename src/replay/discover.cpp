#include "replay/discover.hpp"

#include "core/hash.hpp"
#include "core/text.hpp"
#include "replay/later_run.hpp"
#include "replay/limits.hpp"
#include "replay/materialization.hpp"
#include "sql/references.hpp"
#include "warehouse/server.hpp"

namespace firedamp::replay {
namespace {

using dbt::Kind;
using dbt::Node;
using sql::Reference;
using Resolver = std::function<std::optional<UnitId>(const Reference&, const std::string& text)>;

// In a hole, the unit that is being discovered.
constexpr UnitId kThis = SIZE_MAX;

std::string KeyOf(const QualifiedName& name) {
  return Lower(Dump({name.database, name.schema, name.identifier}));
}

QualifiedName QualifiedNameOf(const Node& node) {
  return {node.database, node.schema, node.identifier};
}

// Adds the tokens that are outside the holes to `rest`.
SqlTemplate WithHoles(const sql::Script& script, const std::vector<std::string>& expressions,
                      const Resolver& resolve, sql::Tokens& rest,
                      std::span<const sql::Splice> splices = {}) {
  SqlTemplate result;
  std::size_t done = 0;
  const auto copy_until = [&](std::size_t end) {
    for (; !splices.empty() && splices[0].begin <= end; splices = splices.subspan(1)) {
      result.texts.back() += script.text.substr(done, splices[0].begin - done) + splices[0].text;
      done = splices[0].end;
    }
    if (done > end) return;
    result.texts.back() += script.text.substr(done, end - done);
    std::ranges::copy(script.Between(done, end), std::back_inserter(rest));
  };
  for (const Reference& reference : FindReferences(script, expressions)) {
    const auto unit =
        resolve(reference, script.text.substr(reference.begin, reference.end - reference.begin));
    if (!unit) continue;
    copy_until(reference.begin);
    if (done > reference.begin) continue;  // It was spliced out.
    if (reference.kind == Reference::Kind::kEphemeral) result.texts.back() += "select * from ";
    if (reference.kind == Reference::Kind::kName && reference.after_from && !reference.has_alias)
      result.unaliased.insert(result.holes.size());
    result.holes.push_back(*unit);
    result.texts.emplace_back();
    done = reference.end;
  }
  copy_until(script.text.size());
  return result;
}

class Discovery {
 public:
  Discovery(sql::Parser& parser, const sandbox::Baseline& baseline,
            const std::map<std::string, std::string>& built_sources, const Catalog& catalog)
      : parser_(parser), baseline_(baseline), built_sources_(built_sources), catalog_(catalog) {
    for (const Node* node : baseline.manifest.InOrder()) {
      if (node->IsEphemeral()) {
        for (const std::string& name : {node->identifier, node->name})
          ephemerals_.emplace(Lower(name), node);
      } else if (node->IsFileSource()) {
        file_sources_.emplace(node->relation, node);
      } else if (!node->relation.empty() && !built_sources.contains(node->id)) {
        named_.emplace(KeyOf(QualifiedNameOf(*node)), node);
      }
    }
    for (const auto& [expression, node] : file_sources_) expressions_.push_back(expression);
    std::ranges::reverse(expressions_);  // One may begin with another, and the longer must win.
  }

  Pipeline Run() && {
    const std::vector<const Node*> nodes = baseline_.manifest.InOrder();
    for (const Node* node : nodes) {
      if (node->kind != Kind::kSource && !node->IsEphemeral()) Need(*node);
    }
    for (const Node* node : nodes) NoteIfLeftOut(*node);
    for (const Node* node : nodes) {
      if (node->kind == Kind::kExposure) MarkExposed(*node);
    }
    NameInputs();
    return std::move(pipeline_);
  }

 private:
  std::optional<UnitId> Need(const Node& node) {
    if (const auto known = pipeline_.positions.find(node.id); known != pipeline_.positions.end())
      return known->second;
    if (!visited_.insert(node.id).second) return std::nullopt;  // It has no unit, or reads itself.
    const std::optional<UnitId> unit =
        node.kind == Kind::kSource ? AddSource(node) : AddBuilt(node);
    if (unit) pipeline_.positions[node.id] = *unit;
    return unit;
  }

  std::optional<UnitId> AddSource(const Node& source) {
    const auto built = built_sources_.find(source.id);
    const Node& first = built != built_sources_.end() ? *baseline_.manifest.Find(built->second)
                        : source.IsFileSource()       ? *file_sources_.at(source.relation)
                                                      : *named_.at(KeyOf(QualifiedNameOf(source)));
    if (first.kind == Kind::kTest) return std::nullopt;
    const std::optional<UnitId> unit = &first == &source ? AddInput(source) : Need(first);
    if (unit) pipeline_.nodes[*unit].sources.push_back(&source);
    return unit;
  }

  UnitId AddInput(const Node& node) {
    Unit input{.role = Unit::Role::kInput,
               .id = node.id,
               .name = node.name,
               .node = &node,
               .built = node.relation,
               .original = catalog_.original_of(node.id)};
    if (!node.IsFileSource()) input.location = QualifiedNameOf(node);
    return Add(std::move(input), node.IsFileSource()
                                     ? ImplicitAlias(parser_.Parse(node.relation).tokens)
                                     : node.identifier);
  }

  std::optional<UnitId> AddBuilt(const Node& node) {
    if (!catalog_.original_of(node.id).empty()) return AddInput(node);  // It is deferred.
    const std::string status = baseline_.StatusOf(node.id);
    const bool is_test = node.kind == Kind::kTest;
    const bool ran = is_test ? status == "pass" || status == "warn" || status == "fail"
                             : node.HoldsData() && (status == "success" || node.IsEphemeral());
    if (!ran) return std::nullopt;
    if (node.kind == Kind::kSeed) return AddInput(node);
    Unit unit{.role = is_test ? Unit::Role::kTest : Unit::Role::kModel,
              .id = node.id,
              .name = node.name,
              .node = &node};
    std::set<UnitId> parents;
    for (const std::string& id : node.parents) {
      const Node* parent = baseline_.manifest.Find(id);
      if (parent == nullptr || !parent->HoldsData()) continue;
      const std::optional<UnitId> needed = Need(*parent);
      if (needed) parents.insert(*needed);
      if (!needed && !built_sources_.contains(id)) return std::nullopt;  // It ran on a stale table.
    }
    const auto with_holes = [&](const std::string& code, sql::Tokens& rest) {
      const sql::Script script = parser_.Parse(code);
      if (!script.problem.empty()) unit.code.unparsed_because = script.problem;
      const auto resolve = [&](const Reference& reference, const std::string& text) {
        return Resolve(node, reference, text);
      };
      return WithHoles(script, expressions_, resolve, rest);
    };
    if (node.compiled_code && !node.is_python)
      unit.code.sql = with_holes(*node.compiled_code, unit.code.tokens);
    if (!node.IsEphemeral() && baseline_.results.at(node.id).compile_queries) {
      unit.limits.compile_queries.emplace();
      for (const std::string& sql : *baseline_.results.at(node.id).compile_queries) {
        sql::Tokens rest;
        SqlTemplate query = with_holes(sql, rest);
        parents.insert(query.holes.begin(), query.holes.end());
        if (!query.holes.empty()) unit.limits.compile_queries->push_back({std::move(query)});
      }
    }
    parents.insert(unit.code.sql.holes.begin(), unit.code.sql.holes.end());
    unit.code.later_run = LaterRunOf(unit);
    if (unit.code.later_run) {
      // Nothing more is added before the unit itself.
      for (UnitId& hole : unit.code.later_run->sql.holes) {
        if (hole != kThis) parents.insert(hole);
        if (hole == kThis) hole = pipeline_.nodes.size();
      }
    }
    unit.parents.assign(parents.begin(), parents.end());
    if (is_test) {
      LimitTestRows(node, unit.code.sql);
      return Add(std::move(unit), fmt::format("failures_{:x}", Hash64(node.id)));
    }
    if (node.kind == Kind::kSnapshot)
      AddSnapshotColumns(catalog_.engine->dialect(), node, unit.code.sql);
    unit.built = node.relation;
    if (!node.IsEphemeral()) unit.location = QualifiedNameOf(node);
    unit.code.is_view = node.IsEphemeral() || node.materialized == "view";
    unit.code.constraints = ConstraintsOf(catalog_.engine->dialect(), node);
    if (CreatesIndexes())
      std::ranges::copy(UniqueIndexesOf(node), std::back_inserter(unit.code.constraints));
    return Add(std::move(unit), node.identifier);
  }

  std::optional<LaterRun> LaterRunOf(const Unit& unit) {
    const Node& node = *unit.node;
    std::optional<LaterRun> run = ConfiguredLaterRun(node, catalog_.engine->name());
    if (!run) return run;
    const auto compiled = baseline_.later_runs.find(node.id);
    if (node.kind == Kind::kSnapshot) {
      run->sql = unit.code.sql;
      run->are_queries_known = unit.limits.compile_queries.has_value();
      if (node.compiled_code) LaterTemplate(node, *node.compiled_code, *run);
    } else if (compiled == baseline_.later_runs.end()) {
      run->GiveUp(node.is_python ? "it is a Python model"
                                 : "dbt could not compile its is_incremental() branch");
    } else {
      const auto& queries = compiled->second.compile_queries;
      run->are_queries_known = queries.has_value();
      for (const std::string& query : queries.value_or(std::vector<std::string>())) {
        const SqlTemplate asked = LaterTemplate(node, query, *run);
        run->asks_for_columns |= asked.OnlyDescribes();
        if (asked.holes.empty() || asked.OnlyDescribes()) continue;
        if (std::ranges::count(asked.holes, kThis) < std::ssize(asked.holes))
          run->GiveUp(kQueriesData);
        if (run->strategy == LaterRun::Strategy::kOther) continue;
        run->strategy = LaterRun::Strategy::kOther;
        run->unknown_because = kQueriesData;
      }
      run->sql = LaterTemplate(node, compiled->second.sql, *run);
    }
    return run;
  }

  // Leaves the tokens in `run`.
  SqlTemplate LaterTemplate(const Node& node, const std::string& code, LaterRun& run) {
    const sql::Script script = parser_.Parse(code);
    if (!script.problem.empty()) run.GiveUp("its SQL cannot be parsed, because " + script.problem);
    run.tokens.clear();
    const auto resolve = [&](const Reference& reference,
                             const std::string& text) -> std::optional<UnitId> {
      const Node* named = reference.kind == Reference::Kind::kName ? Named(reference) : nullptr;
      if (named == &node) {
        if (node.kind == Kind::kSnapshot) run.GiveUp("it reads its own table");
        return kThis;
      }
      if (named == nullptr || named->kind <= Kind::kSeed || pipeline_.positions.contains(named->id))
        return Resolve(node, reference, text);
      // That one may be built from this one.
      if (reference.after_from) run.GiveUp(fmt::format("it reads {} without ref()", named->name));
      return std::nullopt;
    };
    return WithHoles(script, expressions_, resolve, run.tokens);
  }

  QualifiedName NameIn(const Reference& reference) const {
    const std::vector<std::string>& parts = reference.parts;
    return {parts.size() == 3 ? parts[0] : catalog_.database,
            parts.size() > 1 ? parts[parts.size() - 2] : catalog_.schema, parts.back()};
  }

  const Node* Named(const Reference& reference) const {
    auto node = named_.find(KeyOf(NameIn(reference)));
    if (node == named_.end() && reference.after_from)
      node = named_.find(KeyOf(catalog_.relocated(NameIn(reference))));
    return node == named_.end() ? nullptr : node->second;
  }

  // An adapter without this macro passes over the `indexes` config.
  bool CreatesIndexes() const {
    return baseline_.manifest.macros.contains(
        fmt::format("macro.dbt_{0}.{0}__get_create_index_sql", catalog_.engine->name()));
  }

  std::optional<UnitId> Resolve(const Node& reader, const Reference& reference,
                                const std::string& text) {
    if (reference.kind == Reference::Kind::kEphemeral) {
      const auto model = ephemerals_.find(Lower(reference.parts[0]));
      return model == ephemerals_.end() ? std::nullopt : Need(*model->second);
    }
    if (reference.kind == Reference::Kind::kReader) {
      const auto source = file_sources_.find(text);
      if (source != file_sources_.end()) return Need(*source->second);
      return Undeclared(
          text, {.role = Unit::Role::kInput, .name = reader.name, .node = &reader, .built = text},
          ImplicitAlias(parser_.Parse(text).tokens));
    }
    if (const Node* node = Named(reference))
      return node->kind == Kind::kTest ? std::nullopt : Need(*node);
    const QualifiedName name = NameIn(reference);
    const bool is_system =
        Lower(name.schema) == "information_schema" || Lower(name.schema) == "pg_catalog" ||
        name.identifier.starts_with("pg_") || name.identifier.starts_with("duckdb_");
    if (is_system || !reference.after_from) return std::nullopt;
    return Undeclared(
        KeyOf(name),
        {.role = Unit::Role::kInput, .name = name.identifier, .built = text, .location = name},
        name.identifier);
  }

  // A table or file that SQL reads without telling dbt.
  std::optional<UnitId> Undeclared(const std::string& key, Unit input,
                                   const std::string& identifier) {
    const auto [known, is_new] = undeclared_.try_emplace(key);
    if (!is_new || !catalog_.is_readable(input.built)) return known->second;
    input.id = input.location
                   ? Lower(fmt::format("table.{}.{}.{}", input.location->database,
                                       input.location->schema, identifier))
                   : fmt::format("file.{}.{}", input.node->id, ++readers_[input.node->id]);

    return known->second = Add(std::move(input), identifier);
  }

  UnitId Add(Unit unit, const std::string& identifier) {
    // SQL may qualify a column with the name, and with or without quotes, as dbt gave it.
    const warehouse::Dialect& dialect = catalog_.engine->dialect();
    const bool is_folded =
        dialect.grammar().names != sql::Grammar::Names::kAnyCase && unit.location;
    unit.place = {slots_[Lower(identifier)]++,
                  is_folded ? dialect.PartsOf(unit.built).back() : identifier};
    return pipeline_.Add(std::move(unit));
  }

  void MarkExposed(const Node& exposure) {
    for (const std::string& id : exposure.parents) {
      const auto unit = pipeline_.positions.find(id);
      if (unit != pipeline_.positions.end()) pipeline_.nodes[unit->second].is_exposed = true;
    }
  }

  void NoteIfLeftOut(const Node& node) {
    std::string why;
    const auto built = built_sources_.find(node.id);
    if (built != built_sources_.end() && !built->second.starts_with("seed.")) {
      why = "it is a source over " + baseline_.manifest.Find(built->second)->name +
            ", which dbt builds";
    } else if (node.kind == Kind::kSource && !visited_.contains(node.id)) {
      why = kUnread;
    } else if (node.kind == Kind::kUnitTest) {
      why = "unit tests run on fixtures, not on data, so they are out of scope";
    } else if (node.kind == Kind::kSnapshot || (node.kind == Kind::kModel && !node.IsEphemeral()) ||
               (node.kind == Kind::kTest && StoresFailures(node))) {
      why = kBuiltByDbt;
    }
    if (why == kBuiltByDbt && !catalog_.original_of(node.id).empty()) return;
    if (!why.empty()) pipeline_.left_out.push_back({node.id, node.name, why});
  }

  // Inputs that share a name take a longer one.
  void NameInputs() {
    const std::vector<UnitId> inputs = pipeline_.With(Unit::Role::kInput);
    for (const bool last_resort : {false, true}) {
      std::map<std::string, int> uses;
      for (const UnitId id : inputs) ++uses[pipeline_[id].name];
      for (const UnitId id : inputs) {
        Unit& input = pipeline_.nodes[id];
        if (uses[input.name] == 1) continue;
        if (last_resort) {
          input.name = input.id;
        } else if (input.node != nullptr && input.node->kind == Kind::kSource) {
          input.name = TextOf(input.node->rest, "source_name") + "." + input.name;
        } else if (input.location && warehouse::IsScratchSchema(input.location->schema)) {
          input.name = "seed." + input.name;
        } else if (input.location) {
          input.name = input.location->schema + "." + input.name;
        } else {
          input.name +=
              "." + fs::path(PathOfReader(parser_.Parse(input.built).tokens)).stem().string();
        }
      }
    }
  }

  sql::Parser& parser_;
  const sandbox::Baseline& baseline_;
  const std::map<std::string, std::string>& built_sources_;
  const Catalog& catalog_;
  std::map<std::string, const Node*> named_;
  std::map<std::string, const Node*> ephemerals_;
  std::map<std::string, const Node*> file_sources_;
  std::vector<std::string> expressions_;
  std::map<std::string, std::optional<UnitId>> undeclared_;
  std::map<std::string, int> readers_;
  std::map<std::string, int> slots_;
  std::set<std::string> visited_;
  Pipeline pipeline_;
};

}  // namespace

Pipeline Discover(sql::Parser& parser, const sandbox::Baseline& baseline,
                  const std::map<std::string, std::string>& built_sources, const Catalog& catalog) {
  return Discovery(parser, baseline, built_sources, catalog).Run();
}

Templates::Templates(const Pipeline& pipeline) {
  for (UnitId id = 0; id < pipeline.nodes.size(); ++id) {
    const Unit& unit = pipeline[id];
    if (unit.IsTest()) continue;
    known_[unit.location    ? KeyOf(*unit.location)
           : unit.IsInput() ? unit.built
                            : Lower(unit.place.identifier)] = id;
    if (!unit.location && unit.IsInput()) expressions_.push_back(unit.built);
  }
}

std::optional<UnitId> Templates::Resolve(const Reference& reference,
                                         const std::string& text) const {
  const std::vector<std::string>& parts = reference.parts;
  const auto found = known_.find(parts.size() == 3   ? KeyOf({parts[0], parts[1], parts[2]})
                                 : parts.size() == 2 ? KeyOf({"", parts[0], parts[1]})
                                 : reference.kind == Reference::Kind::kEphemeral ? parts[0]
                                                                                 : text);
  return found == known_.end() ? std::nullopt : std::optional(found->second);
}

SqlTemplate Templates::Of(const sql::Script& script,
                          const std::vector<sql::Splice>& splices) const {
  sql::Tokens rest;
  return WithHoles(script, expressions_, std::bind_front(&Templates::Resolve, this), rest, splices);
}

}  // namespace firedamp::replay
