#include "proof/phrases.hpp"

#include <algorithm>

namespace firedamp::proof {
namespace {

constexpr std::string_view kTestNouns =
    "test tests check checks suite suites assertions validations testing";
constexpr std::string_view kDataKinds =
    "dbt data schema generic singular dq not_null null unique uniqueness relationship "
    "relationships accepted_values freshness source model column warehouse dbt_utils "
    "dbt_expectations referential";
constexpr std::string_view kOtherKinds =
    "unit pytest python integration e2e smoke regression frontend backend ui api jest go rust java "
    "js cargo npm yarn type lint style mypy sqlfluff security load browser acceptance";
constexpr std::string_view kOtherSubjects =
    "pytest unittest jest lint linter linters linting sqlfluff mypy ruff flake8 tox typecheck "
    "formatter compiler review reviews migration migrations deploy deployment";
constexpr std::string_view kOtherCommands =
    "clean compile debug deps docs init ls list parse run seed snapshot show";
constexpr std::string_view kFillers =
    "a again all already also am an are back be been being both came come comes completed "
    "completes currently did do does each every everything existing finally finished got had has "
    "have indeed is it just my new not now of one ones our out outcome ran remain remains result "
    "results run running runs single status stay stayed stays still that the their them these they "
    "this those turned was went were whole entire full";
constexpr std::string_view kLinkingVerbs =
    "all are be been back being both came completed everything finished fully go goes gone is it "
    "now not out ran remain remains run runs stay stayed stays still them turned was went were";

// "the tests in the dbt project", "tests for my dbt models"
bool IsPlacedInDbt(const Words& words, int end) {
  if (!words.Is(end, "in on for of under from with")) return false;
  return words.Is(end + 1, "dbt") ||
         (words.Is(end + 2, "dbt") && words.OnlyFillers(end + 1, end + 2));
}

// The noun at `at`, with the words before it that say which kind of test it is.
Subject TestsAt(const Words& words, int at, int floor) {
  Subject subject{Subject::Kind::kUnnamed, at, at + 1};
  while (words.Is(subject.end, "suite suites run runs step job results")) ++subject.end;
  for (int before = at - 1; before >= std::max(floor, at - 4); --before) {
    if (words.Is(before, kOtherKinds)) return {Subject::Kind::kOther, before, subject.end};
    if (words.Is(before, kDataKinds) || (words.Is(before, "not") && words.Is(before + 1, "null"))) {
      subject = {Subject::Kind::kData, before, subject.end};
    } else if (subject.kind == Subject::Kind::kData ||
               (!words.Is(before, "quality integrity values project is level new custom") &&
                !IsNumber(words[before]))) {
      break;
    }
  }
  if (words.Is(subject.end, "in under") && words.Is(subject.end + 1, "pytest jest unittest tox")) {
    subject.kind = Subject::Kind::kOther;
  } else if (subject.kind == Subject::Kind::kUnnamed && IsPlacedInDbt(words, subject.end)) {
    subject.kind = Subject::Kind::kData;
  }
  return subject;
}

std::optional<Subject> SubjectAt(const Words& words, int at, int floor) {
  if (words.Is(at, "dbt")) {
    if (words.Is(at + 1, kOtherCommands)) return Subject{Subject::Kind::kOther, at, at + 2};
    // "everything passes in dbt"
    if (words.Is(at - 1, "in") && words.Is(at - 2, "pass passes passed passing green") &&
        !words.Is(at + 1, kTestNouns) && floor == 0) {
      return Subject{Subject::Kind::kData, at - 1, at + 1};
    }
    if (words.Is(at + 1, "build builds ci")) return Subject{Subject::Kind::kData, at, at + 2};
    // "dbt is green", but not "dbt is fine" or "passes in dbt".
    const int verb = at + (words.Is(at + 1, "project pipeline") ? 2 : 1);
    const int result =
        verb + (words.Is(verb, "is was") ? 1 : 0) + (words.Is(verb + 1, "all") ? 1 : 0);
    const bool is_subject =
        words.OnlyFillers(0, at) &&
        (at + 1 == words.size() || words.Is(result, "green passes passed passing"));
    if (is_subject) return Subject{Subject::Kind::kData, at, verb};
  }
  if (words.Is(at, kTestNouns)) {
    const Subject tests = TestsAt(words, at, floor);
    // With nothing to say of what, "check" and "testing" are usually verbs.
    if (tests.kind != Subject::Kind::kUnnamed || !words.Is(at, "check testing")) return tests;
  }
  if (words.Is(at, kOtherSubjects) && !words.Is(at + 1, kTestNouns) &&
      !words.Is(at - 1, "for in on of after") && !words.Is(at - 2, "for in on of after")) {
    return Subject{Subject::Kind::kOther, at, at + 1};
  }
  return std::nullopt;
}

}  // namespace

std::string_view Words::operator[](int at) const {
  return at < 0 || at >= size() ? std::string_view() : words_[at].text;
}

bool Words::Any(int begin, int end, std::string_view choices) const {
  for (int at = std::max(begin, 0); at < std::min(end, size()); ++at) {
    if (Is(at, choices)) return true;
  }
  return false;
}

bool Words::OnlyFillers(int begin, int end) const {
  for (int at = begin; at < end; ++at) {
    if (!Is(at, kFillers) && !IsNumber((*this)[at])) return false;
  }
  return true;
}

bool IsNumber(std::string_view word) {
  return !word.empty() && word.find_first_not_of("0123456789/") == std::string_view::npos;
}

std::vector<Subject> FindSubjects(const Words& words) {
  std::vector<Subject> subjects;
  for (int at = 0; at < words.size(); ++at) {
    const auto subject = SubjectAt(words, at, subjects.empty() ? 0 : subjects.back().end);
    if (!subject) continue;
    subjects.push_back(*subject);
    at = subject->end - 1;
  }
  return subjects;
}

bool EndsAPredicate(const Words& words, int at) {
  constexpr std::string_view kMayFollow =
      "across end after again against all already anymore as at before both checkmark clean except "
      "every fine for green here i if in just like now ok on once per since still then this today "
      "too under unless until upon we when where with without yesterday yet";
  return at >= words.size() || words.Get(at).starts_line || words.Is(at, kMayFollow) ||
         words[at].ends_with("ly") || IsNumber(words[at]);
}

std::optional<Result> ResultAt(const Words& words, int at) {
  const auto is_said_of_something = [&] {
    return at == 0 || words.Is(at - 1, kLinkingVerbs) || words.Is(at - 1, kTestNouns) ||
           words.Is(at - 1, "build") || IsNumber(words[at - 1]);
  };
  if (words.Is(at, "pass")) {
    if (words.Is(at - 1, "a another first second final next one quick last")) return std::nullopt;
    return Result{Result::Kind::kPassed, at};
  }
  if (words.Is(at, "passes passed passing green checkmark"))
    return Result{Result::Kind::kPassed, at};
  const bool exits_zero = words.Is(at, "0 zero") && words.Any(at - 3, at, "exit exits exited") &&
                          at + 1 == words.size();
  if (exits_zero || words.Is(at, "succeed succeeds succeeded succeeding") ||
      (words.Is(at, "clean cleanly ok okay fine success successful successfully") &&
       is_said_of_something()) ||
      (words.Is(at, "good clear") && words.Is(at - 1, "all"))) {
    return Result{Result::Kind::kFine, at};
  }
  if (words.Is(at, "fail fails failed failing failure failures error errors errored red broken")) {
    return Result{Result::Kind::kFailed, at};
  }
  return std::nullopt;
}

}  // namespace firedamp::proof
