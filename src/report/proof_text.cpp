#include "report/proof_text.hpp"

#include <fmt/core.h>

#include "core/text.hpp"

namespace firedamp::report {
namespace {

constexpr std::size_t kMostChangesShown = 40;

// "14 of 21 tests can fail, and 7 cannot: a, b, ..."
std::string WhatIsProved(const Json& document) {
  std::size_t alive = 0;
  std::vector<std::string> dead;
  std::vector<std::string> others;
  for (const Json& test : document.at("tests")) {
    const std::string status = TextOf(test, "status");
    if (status == "alive") {
      ++alive;
    } else if (status == "dead") {
      dead.push_back(TextOf(test, "name"));
    } else {
      others.push_back(fmt::format("{} ({})", TextOf(test, "name"), status));
    }
  }
  std::string text =
      fmt::format("{} of {} can fail.\n", alive, Count(document.at("tests").size(), "test"));
  if (!dead.empty()) {
    text += fmt::format("It records {}: {}.\n", Count(dead.size(), "dead test"), ListSome(dead, 8));
  }
  if (!others.empty()) text += fmt::format("It says nothing of {}.\n", ListSome(others, 8));
  return text;
}

}  // namespace

std::string AttestText(const Json& document) {
  return fmt::format(
      "Wrote the proof to {}: {}Commit it, and check it with `firedamp hunt --recheck`.\n",
      TextOf(document, "claims"), WhatIsProved(document));
}

std::string RecheckText(const Json& document) {
  if (IsTrue(document, "holds")) return "The proof holds: " + WhatIsProved(document);
  const Json& changes = document.at("changes");
  std::string text = "The proof is out of date:\n";
  for (std::size_t at = 0; at < std::min(changes.size(), kMostChangesShown); ++at) {
    text += fmt::format("  {}\n", TextOf(changes[at], "text"));
  }
  if (changes.size() > kMostChangesShown) {
    text += fmt::format("  and {} more, which --json lists\n", changes.size() - kMostChangesShown);
  }
  return text + "Measure again with `firedamp hunt --attest`, and commit the new proof.\n";
}

std::string GateText(const Json& document) {
  if (document.at("claims").empty()) return "The text makes no claim that data tests pass.\n";
  const Json& findings = document.at("findings");
  if (findings.empty()) return "The text says that data tests pass, and a current hunt backs it.\n";
  std::string text;
  for (const Json& finding : findings) {
    text += fmt::format("Refused, line {}: {}\n", TextOf(finding, "line"), TextOf(finding, "text"));
  }
  text += TextOf(findings[0], "why") + "\n";
  return document.contains("error") ? text + TextOf(document, "error") + "\n" : text;
}

}  // namespace firedamp::report
