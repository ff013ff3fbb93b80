#include "replay/local_replay.hpp"

#include "core/text.hpp"
#include "replay/paired_tables.hpp"
#include "replay/query_trial.hpp"
#include "warehouse/duckdb/dialect.hpp"
#include "warehouse/duckdb/engine.hpp"
#include "warehouse/refusal.hpp"

namespace firedamp::replay {
namespace {

using warehouse::Family;
using warehouse::kDuckDbSql;

constexpr int kMostRowsCopied = 200'000;
constexpr std::size_t kRowsInAnInsert = 1000;
constexpr std::string_view kHoleName = "firedamp_hole_";

class LocalScratch : public sandbox::Scratch {
 public:
  explicit LocalScratch(Host& host)
      : connection_(warehouse::DuckDb().Connect(host, {{"path", ":memory:"}},
                                                {.read_only = false, .threads = 1})) {}

  warehouse::Connection& connection() override { return *connection_; }

  void Recycle() override {
    for (const int slot : std::exchange(slots_, {}))
      connection_->Execute(fmt::format("drop schema trial_{} cascade", slot));
  }

  std::string Put(const Place& place, const std::string& select, bool as_view) override {
    if (slots_.insert(place.slot).second)
      connection_->Execute(fmt::format("create schema trial_{}", place.slot));
    std::string name = fmt::format("trial_{}.{}", place.slot, kDuckDbSql.Quote(place.identifier));
    connection_->Execute(
        fmt::format("create or replace {} {} as\n{}\n", as_view ? "view" : "table", name, select));
    return name;
  }

 private:
  std::unique_ptr<warehouse::Connection> connection_;
  std::set<int> slots_;
};

// DuckDB's type for the same values, or empty.
std::string LocalType(const warehouse::Column& column) {
  std::string standard = column.dialect->StandardType(column.type);
  if (column.family == Family::kOther || column.is_collated || standard.starts_with("char(") ||
      standard.starts_with("character("))
    return "";
  if (!IsNumber(column.family)) return kDuckDbSql.TypeOf(column.family);
  return standard == "numeric" ? "decimal(38, 18)" : standard;
}

void InsertRows(warehouse::Connection& local, const std::string& table,
                const warehouse::Rows& rows) {
  for (std::size_t first = 0; first < rows.size(); first += kRowsInAnInsert) {
    std::vector<std::string> tuples;
    for (std::size_t at = first; at < std::min(first + kRowsInAnInsert, rows.size()); ++at) {
      std::vector<std::string> values;
      for (const auto& value : rows[at])
        values.push_back(value ? kDuckDbSql.Literal(*value) : "null");
      tuples.push_back("(" + Join(values, ", ") + ")");
    }
    local.Execute(fmt::format("insert into {} values {}", table, Join(tuples, ", ")));
  }
}

SqlTemplate WithHolesAgain(std::string_view sql) {
  SqlTemplate result;
  for (std::size_t at = 0; (at = sql.find(kHoleName)) != std::string_view::npos;) {
    result.texts.back() = sql.substr(0, at);
    sql.remove_prefix(at + kHoleName.size());
    result.holes.push_back(std::stoul(std::string(sql.substr(0, sql.find('_')))));
    sql.remove_prefix(sql.find('_') + 1);
    result.texts.emplace_back();
  }
  result.texts.back() = sql;
  return result;
}

std::string HoleFor(UnitId id) { return fmt::format("{}{}_", kHoleName, id); }

}  // namespace

LocalReplay::LocalReplay(Host& host, const Pipeline& pipeline, const warehouse::Engine& engine,
                         warehouse::Connection& server, double least_seconds)
    : host_(host),
      remote_(pipeline),
      engine_(engine),
      local_(pipeline),
      replayer_(local_, warehouse::DuckDb(), std::make_unique<LocalScratch>(host), prints_,
                least_seconds) {
  CopyRows(server);
  Translate();
  for (UnitId id = 0; id < local_.nodes.size(); ++id) {
    bool matches = false;
    if (CanBeInlined(remote_[id])) warehouse::Refusal([&] { matches = Matches(id); });
    if (matches) trusted_.insert(id);
  }
}

std::vector<std::optional<std::string>> LocalReplay::Translated(
    const std::vector<std::string>& texts) const {
  std::vector<std::optional<std::string>> all;
  for (const Json& text :
       host_.Call("translation.to_duckdb",
                  {{"dialect", engine_.dialect().grammar().name}, {"texts", texts}}))
    all.push_back(text.is_string() ? std::optional(text.get<std::string>()) : std::nullopt);
  return all;
}

void LocalReplay::CopyRows(warehouse::Connection& server) {
  std::vector<UnitId> copied;
  std::vector<warehouse::Question> questions;
  for (UnitId id = 0; id < local_.nodes.size(); ++id) {
    const CleanBuild& clean = remote_[id].clean;
    local_.nodes[id].clean.relation.clear();
    const auto is_copied = [](const auto& column) { return !LocalType(column).empty(); };
    if (clean.columns.empty() || clean.rows >= kMostRowsCopied ||
        !std::ranges::all_of(clean.columns, is_copied))
      continue;
    warehouse::Question& question = questions.emplace_back(
        warehouse::Question{.from = clean.numbered.empty() ? clean.relation : clean.numbered,
                            .limit = kMostRowsCopied});
    for (const warehouse::Column& column : clean.columns)
      question.items.push_back(engine_.dialect().Text(column));
    if (!clean.numbered.empty()) question.items.emplace_back(kRowNumber);
    copied.push_back(id);
  }
  const std::vector<warehouse::Answer> answers = server.AskAll(questions);
  warehouse::Connection& local = replayer_.connection();
  for (std::size_t at = 0; at < copied.size(); ++at) {
    Unit& unit = local_.nodes[copied[at]];
    std::vector<std::string> declared;
    for (warehouse::Column& column : unit.clean.columns) {
      column = kDuckDbSql.ColumnOf(column.name, LocalType(column));
      declared.push_back(column.Quoted() + " " + column.type);
    }
    if (!unit.clean.numbered.empty()) declared.push_back(std::string(kRowNumber) + " bigint");
    const std::string schema = fmt::format("clean_{}", copied[at]);
    const std::string rows = schema + ".firedamp_rows";
    warehouse::Refusal([&] {
      if (answers[at].Get().size() == kMostRowsCopied) return;
      local.Execute("create schema " + schema);
      local.Execute(fmt::format("create table {} ({})", rows, Join(declared, ", ")));
      InsertRows(local, rows, answers[at].rows);
      const std::string name = schema + "." + kDuckDbSql.Quote(unit.place.identifier);
      local.Execute(fmt::format("create view {} as select {} from {}", name,
                                Join(QuotedNames(unit.clean.columns), ", "), rows));
      unit.clean.relation = name;
      if (!unit.clean.numbered.empty()) unit.clean.numbered = rows;
    });
  }
}

void LocalReplay::Translate() {
  std::vector<std::string> texts;
  for (const Unit& unit : remote_.nodes) texts.push_back(unit.code.sql.Render(HoleFor));
  const auto translated = Translated(texts);
  for (UnitId id = 0; id < local_.nodes.size(); ++id)
    local_.nodes[id].code.sql = WithHolesAgain(translated[id].value_or(""));
}

bool LocalReplay::Matches(UnitId id) {
  const Unit& unit = local_[id];
  if (unit.IsTest())
    return unit.clean.is_green && replayer_.Test(id, Request().seed) == TestStatus::kPass;
  if (unit.IsInput() || unit.clean.relation.empty()) return !unit.clean.relation.empty();
  warehouse::Connection& local = replayer_.connection();
  const std::string built = replayer_.Build(id, Request().seed);
  const warehouse::Columns columns = warehouse::DuckDb().Describe(local, built);
  const auto name = [](const warehouse::Column& column) { return Lower(column.name); };
  if (!std::ranges::equal(columns, unit.clean.columns, {}, name, name) ||
      PairedTables(kDuckDbSql, local, {unit.clean.relation, unit.clean.columns}, {built, columns},
                   {})
          .Compare()
          .differs)
    return false;
  // A trial is compared with these rows, so they must have the types that DuckDB gives them.
  const std::string own = fmt::format("clean_{}.firedamp_built", id);
  local.Execute(fmt::format("create table {} as select * from {}", own, built));
  local.Execute(
      fmt::format("create or replace view {} as select * from {}", unit.clean.relation, own));
  local_.nodes[id].clean.columns = columns;
  return true;
}

std::optional<Trial> LocalReplay::Run(Request request) {
  if (request.on_warehouse || request.second_run || request.edits.empty() ||
      !request.new_sql.empty())
    return std::nullopt;
  for (const auto& [id, damage] : remote_.Spread(request.MostDamage())) {
    const bool is_run = remote_[id].IsTest() ? remote_[id].clean.is_green && request.InScope(id)
                                             : request.find_repaired || request.InScope(id);
    if (is_run && !trusted_.contains(id)) return std::nullopt;
  }
  for (Edit& edit : request.edits) {
    if (!remote_[edit.unit].IsInput() || !edit.select.holes.empty() || !request.prune)
      return std::nullopt;
    const auto select = Translated(
        {ReplaceAll(edit.select.texts[0], remote_[edit.unit].clean.numbered, HoleFor(0))})[0];
    if (!select) return std::nullopt;
    edit.select = {{ReplaceAll(*select, HoleFor(0), local_[edit.unit].clean.numbered)}};
    edit.few_rows.reset();
  }
  const std::lock_guard lock(mutex_);
  Trial trial = replayer_.Run(request);
  const bool has_failed = !trial.refused.empty() || !trial.errors.empty() || trial.timed_out ||
                          trial.ran_out_of_time || trial.needs_dbt;
  return has_failed ? std::nullopt : std::optional(std::move(trial));
}

std::vector<std::string> LocalReplay::Untrusted() const {
  std::vector<std::string> names;
  for (UnitId id = 0; id < remote_.nodes.size(); ++id) {
    const Unit& unit = remote_[id];
    if (!trusted_.contains(id) && (!unit.IsTest() || unit.clean.is_green))
      names.push_back(unit.name);
  }
  return names;
}

}  // namespace firedamp::replay
