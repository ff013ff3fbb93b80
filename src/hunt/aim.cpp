#include "hunt/aim.hpp"

#include "core/text.hpp"
#include "warehouse/tokens.hpp"

namespace firedamp::hunt {
namespace {

constexpr std::size_t kMostConstants = 8;

template <typename Value>
void AddOnce(std::vector<Value>& values, const Value& value) {
  if (values.size() < kMostConstants && !Has(values, value)) values.push_back(value);
}

void AimThrough(const sandbox::Pipeline& pipeline, const sandbox::Unit& unit,
                const std::map<std::size_t, Bearing>& own, Aim& aim) {
  const bool sees_all = !unit.lineage.unparsed_because.empty() || !unit.needs_dbt.empty();
  for (const sandbox::Edge& edge : unit.edges) {
    std::map<std::size_t, Bearing>& parent = aim[edge.parent];
    for (const auto& [column, outputs] : edge.feeds) {
      for (const std::size_t output : outputs) {
        const auto fed = own.find(output);
        if (fed == own.end()) continue;
        parent[column].is_tested |= fed->second.is_tested;
        parent[column].constants.Add(fed->second.constants);
      }
    }
    for (const std::size_t column : edge.shaping) {
      parent[column].is_tested |= unit.IsTest() || sees_all;
      if (unit.IsTest() || sees_all)
        parent[column].constants.Add(ConstantsIn(Join(unit.sql.texts, " ")));
      for (const auto& [output, bearing] : own) {
        if (sees_all) parent[column].constants.Add(bearing.constants);
      }
    }
  }
  for (const lineage::Guard& guard : unit.lineage.guards) {
    for (const lineage::ColumnRef& read : guard.reads) {
      const sandbox::UnitId parent = pipeline.by_id.at(read.node);
      const auto column = pipeline[parent].ColumnAt(read.column);
      if (column && aim[parent].contains(*column))
        aim[parent][*column].constants.Add(ConstantsIn(guard.text));
    }
  }
}

}  // namespace

void Constants::Add(const Constants& others) {
  for (const double number : others.numbers) AddOnce(numbers, number);
  for (const std::string& text : others.texts) AddOnce(texts, text);
}

Constants ConstantsIn(std::string_view sql) {
  Constants constants;
  const warehouse::Tokens tokens = warehouse::Tokenize(sql);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const warehouse::Token& token = tokens[at];
    if (token.kind == warehouse::Token::Kind::kString) AddOnce(constants.texts, token.text);
    if (token.kind != warehouse::Token::Kind::kString &&
        token.kind != warehouse::Token::Kind::kNumber)
      continue;
    const Json number = Json::parse(token.text, nullptr, false);
    if (number.is_number())
      AddOnce(constants.numbers,
              number.get<double>() * (at > 0 && tokens[at - 1].Is("-") ? -1 : 1));
  }
  return constants;
}

Aim AimAt(const sandbox::Pipeline& pipeline, sandbox::UnitId test) {
  Aim aim;
  const std::set<sandbox::UnitId> upstream = pipeline.Upstream({test});
  for (auto id = upstream.rbegin(); id != upstream.rend(); ++id)
    AimThrough(pipeline, pipeline[*id], aim[*id], aim);
  aim.erase(test);
  return aim;
}

std::int64_t ToleranceOf(const dbt::Node& test) {
  double most = 0;
  for (const double number :
       ConstantsIn(TextOf(test.config, "warn_if") + " " + TextOf(test.config, "error_if"))
           .numbers) {
    most = std::max(most, std::min(number, 1e12));
  }
  return static_cast<std::int64_t>(most);
}

}  // namespace firedamp::hunt
