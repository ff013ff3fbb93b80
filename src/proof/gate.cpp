#include "proof/gate.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "proof/claims.hpp"

namespace firedamp::proof {

std::string WhyUnbacked(const Findings& findings,
                        const std::function<bool(const std::string&)>& is_waived) {
  const auto unwaived = [&](std::string_view status) {
    std::vector<std::string> names;
    for (const std::string& id : findings.With(status)) {
      if (!is_waived(id)) names.push_back(ShortName(id));
    }
    return names;
  };
  if (const auto red = unwaived("not-green"); !red.empty()) {
    return fmt::format("the hunt found {} not passing: {}. Fix that, and hunt again",
                       Count(red.size(), "test"), ListSome(red, 5));
  }
  if (const auto dead = unwaived("dead"); !dead.empty()) {
    return fmt::format(
        "the hunt found {} that cannot fail: {}. Fix each, or waive it in firedamp.yml",
        Count(dead.size(), "test"), ListSome(dead, 5));
  }
  if (findings.With("alive").empty()) {
    return "the hunt saw no test fail on bad data. Add one, with `firedamp suggest`";
  }
  return "";
}

const GateCases& BuiltInCases() {
  static const GateCases kCases = {
      .catches = {"All dbt tests pass.", "The data tests\nare green.",
                  "I ran dbt test and they pass, so we should merge."},
      .guards = {"All unit tests pass.", "The dbt tests should pass.", "Two dbt tests fail.",
                 "The dbt tests do not pass.", "Do the dbt tests pass?", "I ran dbt clean."},
  };
  return kCases;
}

void ProveGate() {
  for (const bool is_claim : {true, false}) {
    for (const std::string& text : is_claim ? BuiltInCases().catches : BuiltInCases().guards) {
      if (FindClaims(text).empty() != is_claim) continue;
      Fail("The gate gets its own case \"{}\" wrong, so it judges nothing. Please report it.",
           text);
    }
  }
}

}  // namespace firedamp::proof
