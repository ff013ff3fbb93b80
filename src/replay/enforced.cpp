#include "replay/enforced.hpp"

#include "core/text.hpp"
#include "dbt/jinja_calls.hpp"
#include "warehouse/refusal.hpp"
#include "warehouse/server.hpp"

namespace firedamp::replay {
namespace {

// A row of the catalog queries below.
struct Declared {
  std::string kind;  // not null, unique, check, domain or foreign key.
  std::string items;
  std::string expression;     // A check, the condition of a partial index, or a domain.
  bool holds_always = false;  // For every row that a query can read, and as SQL compares values.
  std::string parent;         // The table that a foreign key names, as IdentityOf gives it.
  std::string parent_items;
};

// A key's index compares bytes, where a query follows the column's collation.
constexpr const char* kDuckDbConstraints = R"sql(
with here as (
  select table_oid, database_name, schema_name, sql ilike '% collate %' as collates
  from duckdb_tables() join duckdb_databases() d using (database_name)
  where d.type = 'duckdb' and lower(database_name || '.' || schema_name || '.' || table_name) = {0})
select replace(lower(constraint_type), 'primary key', 'unique'),
  array_to_string(['"' || replace(c, '"', '""') || '"' for c in constraint_column_names], ', '),
  expression, constraint_type = 'NOT NULL' or not collates,
  lower(here.database_name || '.' || here.schema_name || '.' || referenced_table),
  array_to_string(['"' || replace(c, '"', '""') || '"' for c in referenced_column_names], ', ')
from duckdb_constraints() join here using (table_oid, database_name)
union all
select 'unique', regexp_extract(sql, '(?s) ON (?:"[^"]*"|[^"(])+\((.*)\);', 1), null, not collates,
  null, null
from duckdb_indexes() join here using (table_oid, database_name) where is_unique
order by 1, 2, 3)sql";

// A source may stand behind a view in a scratch schema.
constexpr const char* kPostgresTable = R"sql(
select cast(coalesce((
  select min(refobjid) from pg_rewrite
  join pg_depend on classid = cast('pg_rewrite' as regclass) and objid = pg_rewrite.oid
  where ev_class = named.oid and refclassid = cast('pg_class' as regclass)
    and refobjid <> named.oid and starts_with(nspname, {1})), named.oid) as text)
from pg_class named join pg_namespace on pg_namespace.oid = relnamespace
where named.oid = cast({0} as regclass))sql";

// A foreign table enforces nothing, and the tables that inherit from one need not obey it.
constexpr const char* kPostgresConstraints = R"sql(
with here as (
  select oid, relkind = 'p' or not relhassubclass as is_whole from pg_class
  where oid = cast({0} as oid) and relkind in ('r', 'p')),
fields as (
  select pg_attribute.*, is_whole from pg_attribute join here on attrelid = here.oid
  where attnum > 0 and not attisdropped)
select 'not null', quote_ident(attname), null, is_whole and not exists (
    select from pg_constraint
    where conrelid = attrelid and contype = 'n' and not convalidated and attnum = any(conkey)),
  null, null
from fields where attnotnull
union all
select 'domain', quote_ident(attname), format_type(atttypid, null), false, null, null
from fields join pg_type on pg_type.oid = atttypid where typtype = 'd'
union all
select 'unique', (select string_agg(pg_get_indexdef(indexrelid, n, true), ', ' order by n)
                  from generate_series(1, indnkeyatts) n),
  pg_get_expr(indpred, indrelid), is_whole and indisvalid and not exists (
    select from fields join pg_collation on pg_collation.oid = attcollation
    where attnum = any(indkey) and not collisdeterministic),
  null, null
from pg_index join here on indrelid = here.oid where indisunique
union all
select case contype when 'c' then 'check' else 'foreign key' end,
  (select string_agg(quote_ident(attname), ', ' order by array_position(conkey, attnum))
   from fields where attnum = any(conkey)),
  pg_get_expr(conbin, conrelid), is_whole and convalidated, cast(confrelid as text),
  (select string_agg(quote_ident(attname), ', ' order by array_position(confkey, attnum))
   from pg_attribute where attrelid = confrelid and attnum = any(confkey))
from pg_constraint join here on conrelid = here.oid where contype in ('c', 'f')
order by 1, 2, 3)sql";

// The columns that these items are, or none if one of them is an expression.
std::vector<std::string> ColumnsNamed(const Unit& input, const std::vector<std::string>& items) {
  std::vector<std::string> names;
  for (const std::string& item : items) {
    const auto column = std::ranges::find_if(input.clean.columns, [&](const auto& each) {
      return each.name == item || each.Quoted() == item;
    });
    if (column == input.clean.columns.end()) return {};
    names.push_back(column->name);
  }
  return names;
}

// Such a check held when each row was written, and need not now.
bool ReadsClock(const std::string& check) {
  return std::ranges::any_of(dbt::WordsOf(check), [](const std::string& word) {
    return word.starts_with("current_") || word.starts_with("localtime") ||
           word.ends_with("_timestamp") || Has(std::array{"now", "today", "age", "random"}, word);
  });
}

class ConstraintReader {
 public:
  ConstraintReader(Pipeline& pipeline, const warehouse::Engine& engine,
                   warehouse::Connection& connection)
      : pipeline_(pipeline),
        dialect_(engine.dialect()),
        connection_(connection),
        is_duckdb_(engine.name() == "duckdb") {}

  void Run() {
    for (const UnitId id : pipeline_.With(Unit::Role::kInput)) {
      const Unit& input = pipeline_[id];
      if (input.location && !input.clean.numbered.empty()) inputs_.emplace(IdentityOf(input), id);
    }
    for (const auto& [identity, id] : inputs_) {
      const char* query = is_duckdb_ ? kDuckDbConstraints : kPostgresConstraints;
      for (const warehouse::Row& row :
           connection_.Query(fmt::format(fmt::runtime(query), dialect_.Literal(identity)))) {
        const auto text = [&](std::size_t at) { return row[at].value_or(""); };
        Add(id, {text(0), text(1), text(2), row[3] == "true", text(4), text(5)});
      }
    }
  }

 private:
  std::string IdentityOf(const Unit& input) {
    const QualifiedName& name = *input.location;
    if (is_duckdb_) return Lower(name.database + "." + name.schema + "." + name.identifier);
    return *connection_
                .Query(fmt::format(fmt::runtime(kPostgresTable), dialect_.Literal(input.built),
                                   dialect_.Literal(warehouse::kScratchPrefix)))
                .at(0)
                .at(0);
  }

  void Add(UnitId id, const Declared& declared) {
    if (declared.kind == "foreign key") return AddForeignKey(id, declared);
    const std::vector<std::string> items = SplitSqlList(declared.items);
    const std::string& expression = declared.expression;
    std::string breach = fmt::format("where {} is null", declared.items);
    if (declared.kind == "check") breach = fmt::format("where not ({})", expression);
    if (declared.kind == "domain")  // The cast raises an error.
      breach = fmt::format("having count(cast({} as {})) < 0", declared.items, expression);
    if (declared.kind == "unique") {
      breach = fmt::format("where ({}) and ({}) is not null group by {} having count(*) > 1",
                           expression.empty() ? "true" : expression,
                           Join(items, ") is not null and ("), declared.items);
    }
    const bool is_kept =
        Keep({id}, Describe(id, declared), {{"select 1 from ", " " + breach + " limit 1"}, {id}});
    if (!is_kept || !declared.holds_always) return;
    EnforcedConstraints& enforced = pipeline_.nodes[id].enforced;
    const std::vector<std::string> columns = ColumnsNamed(pipeline_[id], items);
    if (declared.kind == "check" && !ReadsClock(expression)) enforced.checks.push_back(expression);
    if (columns.empty() || !expression.empty()) return;
    if (declared.kind == "not null") enforced.not_null.push_back(columns[0]);
    if (declared.kind == "unique") enforced.unique.push_back(columns);
  }

  void AddForeignKey(UnitId id, const Declared& declared) {
    const std::vector<std::string> own = SplitSqlList(declared.items);
    const std::vector<std::string> theirs = SplitSqlList(declared.parent_items);
    std::vector<std::string> matches;
    for (std::size_t at = 0; at < own.size(); ++at)
      matches.push_back(fmt::format("named.{} = naming.{}", theirs.at(at), own[at]));
    SqlTemplate breach{{"select 1 from ",
                        fmt::format(" naming where {} is not null and not exists (select 1 from ",
                                    Join(own, " is not null and ")),
                        fmt::format(" named where {}) limit 1", Join(matches, " and "))},
                       {id}};
    const auto parent = inputs_.find(declared.parent);
    if (parent == inputs_.end()) {
      breach.texts = {breach.texts[0], breach.texts[1] + NameOf(declared.parent) + breach.texts[2]};
      Keep({id}, Describe(id, declared), breach);
      return;
    }
    breach.holes.push_back(parent->second);
    if (!Keep({id, parent->second}, Describe(id, declared), breach) || !declared.holds_always)
      return;
    pipeline_.nodes[id].enforced.foreign_keys.push_back(
        {ColumnsNamed(pipeline_[id], own), parent->second,
         ColumnsNamed(pipeline_[parent->second], theirs)});
  }

  // Of a table that the project does not read.
  std::string NameOf(const std::string& identity) {
    const char* query = is_duckdb_
                            ? R"(select format('"{{}}"."{{}}"."{{}}"', database_name, schema_name,
                        table_name) from duckdb_tables()
                        where lower(database_name || '.' || schema_name || '.' || table_name) = {})"
                            : "select cast(cast(cast({} as oid) as regclass) as text)";
    const warehouse::Rows rows =
        connection_.Query(fmt::format(fmt::runtime(query), dialect_.Literal(identity)));
    return rows.empty() ? identity : rows[0][0].value_or(identity);
  }

  // A check may quote values, so only its columns are named.
  std::string Describe(UnitId id, const Declared& declared) const {
    return fmt::format("{} has a {} constraint on {}", pipeline_[id].name, declared.kind,
                       ReplaceAll(declared.items, "\"", ""));
  }

  // A rule that the clean rows break, or that cannot be run, would refuse every edit.
  bool Keep(const std::set<UnitId>& owners, const std::string& failure, const SqlTemplate& breach) {
    bool holds = false;
    try {
      const auto clean = [&](UnitId id) { return pipeline_[id].clean.relation; };
      warehouse::Refusal([&] { holds = connection_.Query(breach.Render(clean)).empty(); });
    } catch (const warehouse::SqlError& error) {
      if (!Contains(error.what(), "permission denied")) throw;  // On the table that a key names.
    }
    if (!holds) return false;
    for (const UnitId id : owners) pipeline_.nodes[id].enforced.rules.push_back({failure, breach});
    return true;
  }

  Pipeline& pipeline_;
  const warehouse::Dialect& dialect_;
  warehouse::Connection& connection_;
  bool is_duckdb_;
  std::multimap<std::string, UnitId> inputs_;  // By what the catalog knows each as.
};

}  // namespace

std::vector<std::string> SplitSqlList(std::string_view list) {
  std::vector<std::string> items(1);
  int depth = 0;
  char quote = 0;
  for (const char c : list) {
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (c == ',' && depth == 0) {
      items.emplace_back();
      continue;
    } else {
      depth += static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
    }
    items.back() += c;
  }
  for (std::string& item : items) item = std::string(Trim(item));
  return items;
}

void ReadEnforcedConstraints(Pipeline& pipeline, const warehouse::Engine& engine,
                             warehouse::Connection& connection) {
  if (Has(std::array{"duckdb", "postgres"}, engine.name()))
    return ConstraintReader(pipeline, engine, connection).Run();
  for (const UnitId id : pipeline.With(Unit::Role::kInput)) {
    Unit& input = pipeline.nodes[id];
    for (const warehouse::Column& column : input.clean.columns) {
      if (!column.is_required || input.clean.numbered.empty()) continue;
      input.enforced.not_null.push_back(column.name);
      input.enforced.rules.push_back(
          {fmt::format("NOT NULL on {}.{}", input.name, column.name),
           {{"select 1 from ", " where " + column.Quoted() + " is null limit 1"}, {id}}});
    }
  }
}

}  // namespace firedamp::replay
