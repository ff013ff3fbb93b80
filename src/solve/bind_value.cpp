#include "core/text.hpp"
#include "solve/binder.hpp"
#include "solve/functions.hpp"
#include "solve/operators.hpp"
#include "solve/values.hpp"
#include "sql/functions.hpp"

namespace firedamp::solve {
namespace {

const std::map<std::string, std::string>& Comparisons() {
  static const std::map<std::string, std::string> kAll = {
      {"eq", "="}, {"neq", "<>"}, {"lt", "<"}, {"lte", "<="}, {"gt", ">"}, {"gte", ">="}};
  return kAll;
}

const sql::Node& Unbracketed(const sql::Node& node) {
  const sql::Node* inner = &node;
  while (inner->kind == "paren") inner = &inner->Get("this");
  return *inner;
}

std::string QuotedText(const std::string& text) { return "'" + ReplaceAll(text, "'", "''") + "'"; }

// For an operand that the engine may compute more than once.
void RefuseRandom(const Terms& operands) {
  for (const Term& operand : operands) {
    ForEachPart(operand, [](const Term& part) {
      if (part->op == Op::kCall && part->text == "random")
        throw sql::NotFollowed("a random operand");
    });
  }
}

Term FieldOf(const Term& value, const std::string& name, const Rules& rules) {
  return Call("field", {value, Text(name)}, rules, {"struct_extract(", ", ", ")"});
}

}  // namespace

Term Binder::Condition(const Node& node, Scope& scope, Clause::Role role) {
  const Node& inner = Unbracketed(node);
  if (inner.kind == "and")
    return And({Condition(inner.Get("this"), scope, role),
                Condition(inner.Get("expression"), scope, role)});
  return Cite(Coerce(Value(node, scope), kBoolean, rules_), ClauseOf(role, node));
}

Terms Binder::Arguments(const Node& node, Scope& scope, std::initializer_list<const char*> roles) {
  Terms args;
  for (const char* role : roles) {
    for (const Node* child : node.All(role)) args.push_back(Value(*child, scope));
  }
  return args;
}

Term Binder::Value(const Node& node, Scope& scope) {
  try {
    Term value = ValueOrThrow(node, scope);
    if (value->op == Op::kCall && (value->id != 0 || ReadsClock(value))) notes_.repeats = false;
    return value;
  } catch (const sql::NotFollowed&) {
    return Unmodelled(node, scope);
  }
}

// The engine can still compute it: its text is kept, with a hole for each column that it reads.
Term Binder::Unmodelled(const Node& node, Scope& scope) {
  notes_.repeats = false;
  std::map<std::size_t, std::pair<std::size_t, Term>> holes;
  bool can_be_spelled = node.end > 0;
  const std::function<void(const Node&)> visit = [&](const Node& part) {
    const bool is_column = part.kind == "column" && part.Get("this").IsName();
    const bool is_call = part.IsCall() || part.kind == "window" || sql::IsAggregate(part);
    if (part.IsQuery()) {
      can_be_spelled = false;
    } else if (&part != &node && (is_column || (is_call && part.end > 0))) {
      holes[part.begin] = {part.end, Value(part, scope)};
    } else {
      for (const Node& child : part.children) visit(child);
    }
  };
  // A form that is not modelled may be an aggregate.
  const bool is_operator = node.IsCall() ? catalog_.IsScalarFunction(node.text)
                                         : node.Find("expression") != nullptr &&
                                               node.Find("this") != nullptr &&
                                               node.begin == node.Get("this").begin;
  scope.may_aggregate |= !is_operator && !node.children.empty() && node.kind != "column";
  scope.may_return_rows |=
      node.kind == "dot" || node.kind == "explode" || Contains(node.kind, "series");
  scope.unknown_calls += is_operator ? 0 : 1;
  visit(node);
  scope.unknown_calls -= is_operator ? 0 : 1;
  Terms args;
  std::vector<std::string> form;
  std::size_t done = node.begin;
  for (const auto& [begin, hole] : holes) {
    can_be_spelled &= begin >= done;
    form.push_back(can_be_spelled ? script_.text.substr(done, begin - done) : "");
    args.push_back(hole.second);
    done = hole.first;
  }
  if (!can_be_spelled || done > node.end)
    return NewUnknownCall(sql::FunctionName(node), kUnknown, std::move(args));
  form.push_back(script_.text.substr(done, node.end - done) + ")");
  form.front().insert(0, "(");
  return NewUnknownCall(sql::FunctionName(node), kUnknown, std::move(args), std::move(form));
}

Term Binder::Column(const Node& node, Scope& scope) {
  std::vector<std::string> parts;
  for (const char* role : {"catalog", "db", "table", "this"}) {
    if (const Node* part = node.Find(role)) parts.push_back(NameOf(*part));
  }
  const bool is_keyword =
      parts.size() == 1 && node.Get("this").kind == "bare" && sql::IsValueKeyword(Lower(parts[0]));
  if (is_keyword && rules_.is_postgres) {
    if (!Has(std::array{"user", "session_user", "current_role"}, parts[0]))
      throw sql::NotFollowed("a keyword");
    return Cite(Call("current_user", {}, rules_, {"current_user"}),
                ClauseOf(Clause::Role::kKeyword, node));
  }
  const auto with_fields = [&](Term value, std::size_t used) {
    for (; used < parts.size(); ++used) value = FieldOf(value, parts[used], rules_);
    return value;
  };
  for (const Scope* level = &scope; level != nullptr; level = level->outer) {
    const std::vector<Field>& fields = level->source.fields;
    const auto found = [&](const Field& field, std::size_t used) {
      scope.reads_a_row |= level == &scope && scope.unknown_calls == 0;
      return with_fields(field.value, used);
    };
    for (std::size_t table = 0; table + 1 < parts.size(); ++table) {
      for (const Field& field : fields) {
        if (field.table == parts[table] && field.name == parts[table + 1])
          return found(field, table + 2);
      }
    }
    const auto field = std::ranges::find_if(
        fields, [&](const Field& each) { return each.name == parts[0] && !each.needs_table; });
    const bool sees_aliases =
        level->is_bare_key || (!rules_.is_postgres && !rules_.is_unfamiliar && parts[0] != "rowid");
    const auto alias = sees_aliases ? level->aliases.find(parts[0]) : level->aliases.end();
    const bool has_alias = alias != level->aliases.end() && parts.size() == 1 && level == &scope;
    if (field != fields.end() && (parts.size() == 1 || !field->value->type.IsScalar())) {
      const bool is_key = std::ranges::any_of(level->keys, [&](const Term& key) {
        return key->uncited_hash == field->value->uncited_hash;
      });
      // Engines differ on a name that is also part of a key's expression.
      const auto holds_field = [&](const Term& key) {
        bool holds = false;
        ForEachPart(key, [&](const Term& part) { holds |= part->hash == field->value->hash; });
        return holds;
      };
      if (has_alias && !level->prefers_aliases && level->is_after_grouping && !is_key &&
          std::ranges::any_of(level->keys, holds_field))
        break;
      if (has_alias && (level->prefers_aliases || (level->is_after_grouping && !is_key)))
        return alias->second;
      return found(*field, 1);
    }
    if (has_alias && level->prefers_aliases) return alias->second;
    // It may be a column whose name is not known.
    if (level->source.is_open || std::ranges::count(fields, "", &Field::name) > 0) break;
    if (has_alias) return alias->second;
    if (alias != level->aliases.end() || std::ranges::count(fields, parts[0], &Field::table) > 0)
      break;
  }
  notes_.repeats = false;
  scope.reads_a_row |= scope.outer == nullptr && scope.unknown_calls == 0 && !is_keyword;
  return NewUnknownCall("", kUnknown, {});
}

Term Binder::Literal(const Node& node) const {
  if (node.kind == "number") {
    const std::string written = script_.text.substr(node.begin, node.end - node.begin);
    const auto number = ParseNumber(ReplaceAll(written, "_", ""), rules_);
    if (!number) throw sql::NotFollowed("a number with many digits");
    return (*number)->type.Is(Kind::kFloat) ? Coerce(Retype(*number, kDecimal), kDouble, rules_)
                                            : *number;
  }
  // One with a prefix, such as E'\n', has escapes.
  const std::string_view written =
      std::string_view(script_.text).substr(node.begin, node.end - node.begin);
  // Where a backslash escapes, two quotes may join two texts.
  const bool has_escapes = grammar_.backslashes_escape && ContainsAny(node.text, {"\\", "'"});
  const bool is_in_double_quotes =
      grammar_.backslashes_escape && written == '"' + node.text + '"' && !Contains(node.text, "\"");
  if (has_escapes || (written != QuotedText(node.text) && !is_in_double_quotes))
    throw sql::NotFollowed("a text with escapes");
  return Text(node.text);
}

// The parser rewrites an interval's text, so it is read from its tokens.
Term Binder::IntervalOf(const Node& node, Scope& scope) {
  const Node& amount = node.Get("this");
  if (amount.kind != "string") return Interval(Value(amount, scope), node.Word("unit"));
  std::vector<std::string> words;
  for (const sql::Token& token : script_.TokensOf(node)) {
    if (!token.Is("interval"))
      std::ranges::copy(Split(Trim(token.text), ' '), std::back_inserter(words));
    if (words.size() >= 2 && token.kind == sql::Token::Kind::kWord) break;
    if (words.size() == 2 && node.Find("unit") != nullptr) break;
  }
  const auto number = words.size() == 2 ? ParseValue(words[0], kInteger) : std::nullopt;
  if (!number || !SecondsIn(words[1]) || SecondsIn(words[1]) != SecondsIn(node.Word("unit")))
    throw sql::NotFollowed("an interval");
  return Interval(*number, words[1]);
}

Term Binder::Case(const Node& node, Scope& scope) {
  const Terms subject = Arguments(node, scope, {"this"});
  RefuseRandom(subject);
  Terms conditions;
  Terms results;
  for (const Node* branch : node.All("ifs")) {
    const Term when = Value(branch->Get("this"), scope);
    conditions.push_back(subject.empty() ? Coerce(when, kBoolean, rules_)
                                         : Compare("=", subject[0], when, rules_));
    results.push_back(Value(branch->Get("true"), scope));
  }
  results.push_back(node.Find("default") != nullptr ? Value(node.Get("default"), scope) : Null());
  results = Unify(std::move(results), rules_);
  Term value = results.back();
  for (std::size_t at = conditions.size(); at-- > 0;)
    value = If(conditions[at], results[at], value);
  return value;
}

// `left op any (query)`, or the same with all.
Term Binder::Quantified(const Node& left, std::string_view op, bool is_all, const Node& query,
                        Scope& scope) {
  const Terms values =
      left.kind == "tuple" ? Arguments(left, scope, {"expressions"}) : Terms{Value(left, scope)};
  const Relation rows = Query(query, &scope);
  if (rows.is_open || rows.names.size() != values.size() ||
      (values.size() > 1 && (op != "=" || !rules_.is_postgres)))
    throw sql::NotFollowed("a comparison of rows");
  Terms pairs;
  for (std::size_t at = 0; at < values.size(); ++at)
    pairs.push_back(Compare(op, values[at], rows.plan->columns[at], rules_));
  const Term holds = is_all ? Not(And(pairs)) : And(pairs);
  const Term any = If(Exists(Filter(rows.plan, holds)), Boolean(true),
                      If(Exists(Filter(rows.plan, IsNull(holds))), Null(), Boolean(false)));
  return is_all ? Not(any) : any;
}

Term Binder::Comparison(const Node& node, Scope& scope) {
  const Node& left = node.Get("this");
  if (node.kind == "in" && node.Find("query") != nullptr)
    return Quantified(left, "=", false, node.Get("query"), scope);
  if (const Node* right = node.Find("expression");
      right != nullptr && (right->kind == "any" || right->kind == "all")) {
    const Node& rows = Unbracketed(right->Get("this"));
    const std::string& op = Comparisons().at(node.kind);
    if (rows.kind != "array") return Quantified(left, op, right->kind == "all", rows, scope);
    const Term value = Value(left, scope);
    Terms each;
    for (const Term& item : Arguments(rows, scope, {"expressions"}))
      each.push_back(Compare(op, value, item, rules_));
    return right->kind == "all" ? And(each) : Or(each);
  }
  if (node.kind == "in") node.Expect({"this", "expressions"});
  if (node.kind == "between") node.Expect({"this", "low", "high"});
  Terms args = Arguments(node, scope, {"this", "expression", "expressions", "low", "high"});
  if (args.size() > 2) RefuseRandom(args);
  if (rules_.is_postgres && node.kind == "in" &&
      std::ranges::any_of(args, [](const Term& arg) { return arg->type.is_single; }))
    throw sql::NotFollowed("IN over reals");
  // All the operands take one type, which matters if it rounds them or changes their kind.
  const auto is_exact = [](const Term& arg) {
    return arg->type.IsExactNumber() || arg->op == Op::kNull;
  };
  const auto is_like_first = [&](const Term& arg) {
    return arg->type.kind == args[0]->type.kind || arg->op == Op::kNull || TextIn(arg) ||
           (args[0]->type.IsWallClock() && arg->type.IsWallClock());
  };
  const bool is_widened =
      args[0]->type.Is(Kind::kFloat) && !args[0]->type.is_single &&
      std::ranges::all_of(args, [](const Term& arg) { return arg->type.IsNumber(); });
  if (args.size() > 2 && (node.kind == "in" || !rules_.is_postgres) &&
      !std::ranges::all_of(args, is_exact) && !is_widened && !args[0]->type.Is(Kind::kOther) &&
      (!std::ranges::all_of(args, is_like_first) || args[0]->type.is_single))
    args = Unify(std::move(args), rules_);
  if (node.kind == "between")
    return And({Compare(">=", args[0], args[1], rules_), Compare("<=", args[0], args[2], rules_)});
  if (node.kind != "in") return Compare(Comparisons().at(node.kind), args[0], args.at(1), rules_);
  Terms matches;
  for (std::size_t at = 1; at < args.size(); ++at)
    matches.push_back(Compare("=", args[0], args[at], rules_));
  return Or(matches);
}

Term Binder::Match(const Node& node, Scope& scope, const Node* escape) {
  static const std::map<std::string, std::pair<std::string, std::string>> kOperators = {
      {"like", {"like", "like"}},
      {"ilike", {"ilike", "ilike"}},
      {"regexplike", {"~", "~"}},
      {"regexpilike", {"~*", "~*"}},
      {"glob", {"glob", "glob"}},
      {"regexpfullmatch", {"similar_to", "similar to"}},
      {"similarto", {"similar_to", "similar to"}},
      {"startswith", {"starts_with", "^@"}}};
  const auto found = kOperators.find(node.kind);
  if (found == kOperators.end() || Has(std::array{"any", "all"}, node.Get("expression").kind))
    throw sql::NotFollowed("a match");
  node.Expect({"this", "expression", "negate"});
  Terms args = Arguments(node, scope, {"this", "expression"});
  std::vector<std::string> form = {"(", " " + found->second.second + " ", ")"};
  if (escape != nullptr) {
    args.push_back(Value(*escape, scope));
    form.insert(form.end() - 1, " escape ");
  }
  const Term match = Call(found->second.first, std::move(args), rules_, std::move(form));
  return node.Find("negate") != nullptr ? Not(match) : match;
}

// One call for each step of the path, which is how PostgreSQL takes it too.
Term Binder::JsonPath(const Node& node, Scope& scope) {
  Term value = Value(node.Get("this"), scope);
  const std::vector<const Node*> steps = node.Get("expression").All("expressions");
  if (node.Get("expression").kind != "jsonpath" || steps.size() < 2)
    throw sql::NotFollowed("a JSON path");
  for (std::size_t at = 1; at < steps.size(); ++at) {
    const std::string index = steps[at]->Find("this") != nullptr ? steps[at]->Word("this") : "0";
    const auto position =
        steps[at]->kind == "jsonpathsubscript" ? ParseValue(index, kInteger) : std::nullopt;
    if (!position && (steps[at]->kind != "jsonpathkey" || steps[at]->text.empty()))
      throw sql::NotFollowed("a JSON path");
    const bool gives_text = node.kind == "jsonextractscalar" && at + 1 == steps.size();
    value = Call(gives_text ? "json_extract_string" : "json_extract",
                 {value, position ? *position : Text(steps[at]->text)}, rules_,
                 {"(", gives_text ? " ->> " : " -> ", ")"});
  }
  return value;
}

Term Binder::Function(const Node& node, Scope& scope) {
  const std::vector<const Node*> written = node.All("expressions");
  if (node.text == "unnest" && written.size() == 1 && scope.select != nullptr) {
    scope.lists.push_back(Value(*written[0], scope));
    return scope.elements.emplace_back(
        NewColumn(Call("element", {scope.lists.back(), Number(1)}, rules_)->type));
  }
  if (!IsKnownFunction(node.text, rules_)) {
    if (!catalog_.IsScalarFunction(node.text) && sql::MayReturnRows(node, grammar_)) {
      scope.may_return_rows = true;
      notes_.obstacles.insert(node.text);
    }
    throw sql::NotFollowed("a function");
  }
  if (std::ranges::any_of(written, [](const Node* arg) {
        return Has(std::array{"lambda", "kwarg", "propertyeq", "star"}, arg->kind);
      }))
    throw sql::NotFollowed("a function");
  const Terms args = Arguments(node, scope, {"expressions"});
  if (node.text == "nullif") RefuseRandom(args);
  return Call(node.text, args, rules_);
}

Term Binder::ValueOrThrow(const Node& node, Scope& scope) {
  static const std::map<std::string, std::string> kArithmetic = {
      {"add", "+"},     {"sub", "-"}, {"mul", "*"},   {"div", "/"},
      {"intdiv", "//"}, {"mod", "%"}, {"dpipe", "||"}};
  const std::string& kind = node.kind;
  const auto arguments = [&](std::initializer_list<const char*> roles) {
    return Arguments(node, scope, roles);
  };
  const auto first = [&] { return Value(node.Get("this"), scope); };
  const auto truth = [&](const char* role) {
    return Coerce(Value(node.Get(role), scope), kBoolean, rules_);
  };
  if (kind == "column") return Column(node, scope);
  if (kind == "number" || kind == "string") return Literal(node);
  if (kind == "null") return Null();
  if (kind == "boolean") return Boolean(node.Find("this") != nullptr);
  if (kind == "paren") return first();
  if (kind == "not") return Not(truth("this"));
  if (kind == "and") return And({truth("this"), truth("expression")});
  if (kind == "or") return Or({truth("this"), truth("expression")});
  if (kind == "case") return Case(node, scope);
  if (kind == "window") return Windowed(node, scope);
  if (sql::IsAggregate(node) || (node.IsCall() && Has(std::array{"max_by", "min_by"}, node.text)))
    return Aggregated(node, scope);
  if (node.IsCall()) return Function(node, scope);
  if (kind == "in" || kind == "between" || Comparisons().contains(kind))
    return Comparison(node, scope);
  if (kArithmetic.contains(kind)) {
    const Terms args = arguments({"this", "expression"});
    return Arithmetic(kArithmetic.at(kind), args[0], args.at(1), rules_);
  }
  if (kind == "nullsafeeq" || kind == "nullsafeneq") {
    const Terms args = arguments({"this", "expression"});
    const Term is_same = IsNotDistinct(args[0], args.at(1), rules_);
    return kind == "nullsafeeq" ? is_same : Not(is_same);
  }
  if (kind == "is") {
    const Node& what = node.Get("expression");
    if ((what.kind != "null" && what.kind != "boolean") ||
        Unbracketed(node.Get("this")).kind == "tuple")
      throw sql::NotFollowed("IS");
    const Term holds =
        what.kind == "null"
            ? IsNull(first())
            : IsTrue(what.Find("this") != nullptr ? truth("this") : Not(truth("this")));
    if (node.Find("negate") == nullptr) return holds;
    // PostgreSQL's row with some fields NULL is neither NULL nor not NULL.
    const bool may_be_row = rules_.is_postgres && holds->op == Op::kIsNull &&
                            !holds[0]->type.IsScalar() && !Contains(holds[0]->type.name, "json");
    return And({Not(holds), may_be_row ? IsTrue(NewUnknownCall("is not null", kBoolean, {holds[0]},
                                                               {"(", " is not null)"}))
                                       : Boolean(true)});
  }
  if (kind == "cast" || kind == "trycast") {
    const Type type = TypeNamed(node.Get("to").Get("spelled").text, rules_);
    return (kind == "cast" ? Cast : TryCast)(first(), type, rules_);
  }
  if (kind == "exists") return Exists(Query(node.Get("this"), &scope).plan);
  if (node.IsQuery()) {
    const Relation rows = Query(node, &scope);
    if (rows.is_open || rows.names.size() != 1) throw sql::NotFollowed("a subquery");
    notes_.repeats &= HasOneRow(*rows.plan);
    return Term({.op = Op::kSubquery,
                 .type = rows.plan->columns[0]->type,
                 .id = NewId(),
                 .plan = rows.plan});
  }
  if (kind == "interval") return IntervalOf(node, scope);
  if (kind == "jsonextract" || kind == "jsonextractscalar") return JsonPath(node, scope);
  if (kind == "escape") return Match(node.Get("this"), scope, &node.Get("expression"));
  if (kind == "neg") return Call("negate", {first()}, rules_, {"(- ", ")"});
  if (kind == "pow") return Call("power", arguments({"this", "expression"}), rules_);
  if (kind == "if") return Call("if", arguments({"this", "true", "false"}), rules_);
  if (kind == "decodecase" && rules_.is_unfamiliar)
    return Call(kind, arguments({"expressions"}), rules_);
  if (kind == "dayofweek" && rules_.is_unfamiliar)
    return Call(kind, {first()}, rules_, {"extract(dayofweek from ", ")"});
  if (kind == "floor" || kind == "ceil") return Call(kind, arguments({"this", "decimals"}), rules_);
  if (kind == "strposition" && node.children.size() == 2)
    return Call("strpos", arguments({"this", "substr"}), rules_);
  if (kind == "substring" && node.Find("start") != nullptr)
    return Call(kind, arguments({"this", "start", "length"}), rules_);
  if (kind == "attimezone") return Call("timezone", arguments({"zone", "this"}), rules_);
  if (kind == "currentdate") return Call("today", {}, rules_);
  if (kind == "currenttimestamp" && node.children.empty()) return Call("now", {}, rules_);
  if (kind == "localtimestamp")
    return Cast(Call("now", {}, rules_), TypeNamed("timestamp", rules_), rules_);
  if (kind == "currentuser") return Call("current_user", {}, rules_, {"current_user"});
  if (kind == "trim") {
    const std::string end = node.Word("position");
    return Call(end == "leading"    ? "ltrim"
                : end == "trailing" ? "rtrim"
                                    : "trim",
                arguments({"this", "expression"}), rules_);
  }
  if (kind == "extract" && node.Get("this").kind != "column") {
    const Terms args = {Text(Lower(node.Word("this"))), Value(node.Get("expression"), scope)};
    return Call(node.Find("date_part") != nullptr ? "date_part" : "extract", args, rules_,
                {"date_part(", ", ", ")"});
  }
  if (kind == "bracket" && node.All("expressions").size() == 1 &&
      node.Get("expressions").kind != "slice")
    return Call("element", arguments({"this", "expressions"}), rules_, {"(", ")[", "]"});
  if (kind == "dot" && node.Get("expression").IsName())
    return FieldOf(first(), NameOf(node.Get("expression")), rules_);
  if (kind == "array" && !rules_.is_postgres)
    return Call("list_value", arguments({"expressions"}), rules_);
  return Match(node, scope, nullptr);
}

}  // namespace firedamp::solve
