#include "core/text.hpp"
#include "solve/binder.hpp"
#include "solve/operators.hpp"
#include "sql/functions.hpp"

namespace firedamp::solve {
namespace {

Type TypeOfTotal(const Type& type, const Rules& rules) {
  if (type.Is(Kind::kFloat))
    return {.kind = Kind::kFloat, .is_single = rules.is_postgres && type.is_single};
  if (type.Is(Kind::kDecimal))
    return {Kind::kDecimal, "", 38 - std::max(type.scale, 0), type.scale};
  if (!rules.is_postgres) return {Kind::kInteger, "", 38, 0};
  return type.digits <= 10 ? kInteger : Type{Kind::kDecimal, "", 38, 0};
}

// Gives the call the name of the one that stands for its kind, and returns its type.
Type Simplify(Aggregate& call, const Rules& rules) {
  const std::string name = std::exchange(call.name, "");
  const auto is = [&](std::initializer_list<const char*> names) { return Has(names, name); };
  const auto as = [&](std::string usual, Type type) {
    call.name = std::move(usual);
    return type;
  };
  if (is({"row_number", "rank", "dense_rank", "ntile"}))
    return as(name, name == "ntile" ? kSmallInteger : kInteger);
  if (is({"percent_rank", "cume_dist"})) return as("percent_rank", kDouble);
  if (name == "count") return as(call.args.size() <= 1 ? name : "", kInteger);
  if (call.args.empty()) return kUnknown;
  Term& value = call.args[0];
  const Type type = value->type;
  const Term is_present = Not(IsNull(value));
  if (is({"lag", "lead"}) && call.args.size() == 3) {
    // DuckDB casts the default, where others widen the result.
    if (rules.is_postgres || rules.is_unfamiliar) {
      const Terms both = Unify({value, call.args[2]}, rules);
      std::tie(value, call.args[2]) = std::pair(both[0], Retype(both[1], both[0]->type));
      return as(both[1]->is_constant && !Contains(both[0]->type.name, "char") ? name : "",
                both[0]->type);
    }
    call.args[2] = Cast(call.args[2], type, rules);
  }
  if (is({"lag", "lead"}))
    return as(call.args.size() < 3 || !rules.is_postgres || call.args[2]->is_constant ? name : "",
              type);
  // Engines differ in whether these pass over NULLs, in their frames, and in what no rows give.
  if (rules.is_unfamiliar &&
      is({"string_agg", "groupconcat", "listagg", "argmax", "argmin", "max_by", "min_by",
          "any_value", "mode", "last", "last_value", "array_agg", "median"}))
    return kUnknown;
  if (rules.is_lenient && is({"sum", "avg", "mean"})) return kUnknown;
  if (is({"string_agg", "groupconcat", "listagg"}) &&
      (call.args.size() == 1 || TextIn(call.args[1])))
    return as("string_agg", rules.text_is_collated ? kUnknown : kText);
  if (is({"argmax", "argmin", "max_by", "min_by"}) && call.args.size() == 2) {
    call.filter = And({call.filter, is_present, Not(IsNull(call.args[1]))});
    call.order = {{call.args[1], Contains(name, "max")}};
    return as("first", type);
  }
  if (call.args.size() != 1) return kUnknown;
  if (is({"any_value", "mode"})) call.filter = And({call.filter, is_present});
  if (is({"any_value", "arbitrary", "first", "first_value", "mode"})) return as("first", type);
  if (is({"last", "last_value"})) return as("last", type);
  if (is({"min", "max"})) return as(type.IsScalar() ? name : "", type);
  if (is({"bool_and", "bool_or", "every"}) && type.Is(Kind::kBoolean))
    return as(name == "bool_or" ? "max" : "min", type);
  if (is({"array_agg", "list"})) return as("list", kUnknown);
  if (type.Is(Kind::kBoolean) && name == "sum") value = Retype(value, kInteger);
  if (!value->type.IsNumber()) return kUnknown;
  const Type mean = rules.is_postgres && !type.Is(Kind::kFloat) ? kDecimal : kDouble;
  if (name == "sum") return as(name, TypeOfTotal(value->type, rules));
  if (is({"avg", "mean"})) return as("avg", mean);
  if (name == "median" && type.Is(Kind::kInteger)) return as("avg", mean);
  if (name.starts_with("stddev") || name.starts_with("var")) return as("variance", mean);
  return kUnknown;
}

std::optional<int> OffsetOf(const sql::Node& spec, const std::string& end, bool& is_known) {
  const sql::Node* bound = spec.Find(end);
  if (bound == nullptr || bound->text == "current row") return 0;
  if (bound->text == "unbounded") return std::nullopt;
  is_known &= bound->kind == "number" && spec.Word("kind") == "rows" && bound->text.size() < 6;
  return std::atoi(bound->text.c_str()) * (spec.Word(end + "_side") == "preceding" ? -1 : 1);
}

Frame FrameOf(const sql::Node* spec, bool is_ordered) {
  if (spec == nullptr) return is_ordered ? Frame{.last = 0, .has_peers = true} : Frame{};
  Frame frame{.has_peers = spec->Word("kind") != "rows",
              .is_known = spec->Find("exclude") == nullptr};
  frame.first = OffsetOf(*spec, "start", frame.is_known);
  frame.last = OffsetOf(*spec, "end", frame.is_known);
  return frame;
}

}  // namespace

std::vector<Ordering> Binder::OrderOf(const Node* order,
                                      const std::function<Term(const Node&)>& value) {
  std::vector<Ordering> keys;
  for (const Node* key :
       order != nullptr ? order->All("expressions") : std::vector<const Node*>()) {
    if (key->Get("this").kind == "word") return {};
    keys.push_back({value(key->Get("this")), key->Find("desc") != nullptr,
                    key->Find("nulls_first") != nullptr});
  }
  return keys;
}

std::pair<Aggregate, Type> Binder::AggregateCall(const Node& node, Scope& scope) {
  Aggregate call;
  const Node* function = &node;
  const auto value = [&](const Node& each) { return Value(each, scope); };
  bool ignores_nulls = false;
  for (; Has(std::array{"filter", "ignorenulls", "respectnulls"}, function->kind);
       function = &function->Get("this")) {
    if (function->kind == "filter")
      call.filter = Coerce(value(function->Get("expression").Get("this")), kBoolean, rules_);
    ignores_nulls |= function->kind == "ignorenulls";
  }
  const std::function<void(const Node&)> add = [&](const Node& arg) {
    if (arg.kind == "order") call.order = OrderOf(&arg, value);
    ignores_nulls |= arg.kind == "ignorenulls";
    call.is_distinct |= arg.kind == "distinct";
    if (Has(std::array{"order", "ignorenulls", "respectnulls"}, arg.kind))
      return add(arg.Get("this"));
    if (arg.kind == "distinct") {
      for (const Node* inner : arg.All("expressions")) add(*inner);
    } else if (arg.kind != "star" && arg.kind != "word") {
      call.args.push_back(value(arg));
    }
  };
  for (const Node& arg : function->children) add(arg);
  call.name = sql::FunctionName(*function);
  if (ignores_nulls && !call.args.empty())
    call.filter = And({call.filter, Not(IsNull(call.args[0]))});
  bool counts_truths = (call.name == "count_if" || call.name == "countif") && call.args.size() == 1;
  if (counts_truths && rules_.is_unfamiliar) {
    // Of no rows it is 0 on these engines, but on Snowflake it may be NULL.
    counts_truths = false;
    if (grammar_.name != "snowflake" && !call.is_distinct) {
      call.name = "count";
      call.filter = And({call.filter, Coerce(call.args[0], kBoolean, rules_)});
      call.args.clear();
    } else {
      call.name = "unknown";
    }
  }
  if (counts_truths) {
    call.name = "sum";
    call.args[0] = Coerce(call.args[0], kBoolean, rules_);
  }
  const Type type = Simplify(call, rules_);
  if (counts_truths) call.name = "count_if";
  const bool is_settled =
      Has(std::array{"count", "count_if", "min", "max", "rank", "dense_rank"}, call.name) ||
      (call.name == "sum" && !type.Is(Kind::kFloat));
  notes_.repeats &= is_settled;
  return {std::move(call), type};
}

Term Binder::Aggregated(const Node& node, Scope& scope) {
  // Inside an aggregate a name is a column before it is an alias.
  const bool was_after = std::exchange(scope.is_after_grouping, false);
  const bool preferred = std::exchange(scope.prefers_aliases, false);
  ++scope.unknown_calls;
  auto [call, type] = AggregateCall(node, scope);
  --scope.unknown_calls;
  std::tie(scope.is_after_grouping, scope.prefers_aliases) = std::pair(was_after, preferred);

  bool reads_outer = false;
  bool reads_own = false;
  Terms operands = call.args;
  operands.push_back(call.filter);
  for (const Term& arg : scope.outer != nullptr ? operands : Terms()) {
    ForEachPart(arg, [&](const Term& part) {
      if (part->op == Op::kColumn)
        (scope.source.plan->PositionOf(part) ? reads_own : reads_outer) = true;
    });
  }
  if (reads_outer && !reads_own) throw Entangled{"an aggregate of an outer query's columns"};
  // Over no values count_if is 0 or NULL, by the release.
  const bool counts_truths = call.name == "count_if";
  if (counts_truths) call.name = "sum";
  const auto is_same = [&](const Aggregate& other) {
    return !call.name.empty() && call.name != "variance" && call.name != "first" &&
           call.name != "last" && call.name != "avg" && call.name != "string_agg" &&
           call.name != "list" && other.name == call.name &&
           other.is_distinct == call.is_distinct && other.filter->hash == call.filter->hash &&
           other.args.size() == call.args.size() &&
           (call.args.empty() || other.args[0]->hash == call.args[0]->hash);
  };
  const std::size_t at = std::ranges::find_if(scope.aggregates, is_same) - scope.aggregates.begin();
  if (at == scope.aggregates.size()) {
    scope.aggregates.push_back(std::move(call));
    scope.aggregate_columns.push_back(NewColumn(type));
  }
  const Term column = scope.aggregate_columns[at];
  if (!counts_truths) return column;
  return If(IsNull(column), If(NewUnknownCall("count_if", kBoolean, {}), Null(), Number(0, type)),
            column);
}

Term Binder::Windowed(const Node& node, Scope& scope) {
  Window window;
  const Node* order = nullptr;
  const Node* spec = nullptr;
  const std::vector<const Node*> named =
      scope.select != nullptr ? scope.select->All("windows") : std::vector<const Node*>();
  const auto value = [&](const Node& each) { return Value(each, scope); };
  std::size_t steps = 0;
  for (const Node* part = &node; part != nullptr && steps++ <= named.size();) {
    for (const Node* key : part->All("partition_by")) window.partition.push_back(value(*key));
    if (order == nullptr) order = part->Find("order");
    if (spec == nullptr) spec = part->Find("spec");
    const Node* base = part->Find("alias");
    const auto found = std::ranges::find_if(named, [&](const Node* each) {
      return base != nullptr && NameOf(each->Get("this")) == NameOf(*base);
    });
    if (base != nullptr && found == named.end())
      throw sql::NotFollowed("a window of another query");
    part = base != nullptr ? *found : nullptr;
  }
  window.order = OrderOf(order, value);
  window.frame = FrameOf(spec, order != nullptr);
  auto [call, type] = AggregateCall(node.Get("this"), scope);
  if (call.name == "count_if" ||
      (!call.order.empty() && call.name != "first" && call.name != "last"))
    call.name.clear();
  notes_.repeats &= spec == nullptr;
  window.call = std::move(call);
  window.column = NewColumn(type);
  scope.windows.push_back(window);
  return window.column;
}

}  // namespace firedamp::solve
