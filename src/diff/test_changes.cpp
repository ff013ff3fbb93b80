#include "diff/test_changes.hpp"

#include "core/text.hpp"
#include "diff/weakening.hpp"
#include "hunt/places.hpp"

namespace firedamp::diff {
namespace {

using Kind = TestChange::Kind;

bool IsAnyTest(const dbt::Node& node) {
  return node.kind == dbt::Kind::kTest || node.kind == dbt::Kind::kUnitTest;
}

std::string ColumnOf(const dbt::Node& test) {
  return Lower(ReplaceAll(TextOf(test.rest, "column_name"), "\"", ""));
}

std::string OwnerOf(const dbt::Node& test) {
  return TextOf(test.rest, "attached_node", test.parents.empty() ? "" : test.parents.back());
}

// Its id holds its name and arguments, so an edit of those looks like another test.
std::string SubjectOf(const dbt::Node& test) {
  const Json& generic = Member(test.rest, "test_metadata");
  if (test.kind == dbt::Kind::kUnitTest)
    return Dump({test.parents, Member(test.rest, "given"), Member(test.rest, "expect")});
  if (generic.is_null()) return OneLine(test.raw_code, test.raw_code.size());
  return Dump({TextOf(generic, "name"), OwnerOf(test), ColumnOf(test)});
}

std::string StatusIn(const sandbox::Baseline& baseline, const std::string& id) {
  const auto unit_test = baseline.unit_tests.find(id);
  return unit_test == baseline.unit_tests.end() ? baseline.StatusOf(id) : unit_test->second.status;
}

class TestComparer {
 public:
  TestComparer(replay::Replay& head, const Base& base)
      : head_(head),
        base_(base),
        before_(base.baseline().manifest),
        after_(head.baseline().manifest),
        places_(head.copy().host(), head.copy().project(), after_) {
    for (const auto& [id, node] : after_.nodes) {
      const dbt::Node* was = before_.Find(id);
      if (IsAnyTest(node) && (was == nullptr || (!was->enabled && node.enabled)))
        fresh_.push_back(&node);
    }
  }

  void Run(Report& report) && {
    for (const auto& [id, was] : before_.nodes) {
      if (!IsAnyTest(was) || !was.enabled) continue;
      const dbt::Node* now = after_.Find(id);
      if (now == nullptr) now = TakeSuccessor(was);
      if (now != nullptr && now->enabled) {
        Compare(was, *now);
      } else if (HasItsSubject(was)) {
        Add(now == nullptr ? was : *now, now == nullptr ? Kind::kDeleted : Kind::kDisabled,
            now == nullptr ? "it was deleted" : "it was disabled");
      }
    }
    const std::optional<std::set<std::string>> selected = head_.sandbox().Selected();
    for (const dbt::Node* now : fresh_) {
      if (!now->enabled) continue;
      CompareStatus("", *now);
      if (!selected || selected->contains(now->id)) report.new_tests.push_back(now->name);
    }
    std::ranges::stable_sort(changes_, {}, &TestChange::kind);
    report.tests = std::move(changes_);
  }

 private:
  // The new test that is most like one that is gone.
  const dbt::Node* TakeSuccessor(const dbt::Node& was) {
    const Json& generic = Member(was.rest, "test_metadata");
    const auto likeness = [&](const dbt::Node* now) {
      if (SubjectOf(*now) != SubjectOf(was)) return 0;
      return Member(now->rest, "test_metadata") == generic ? 2 : 1;
    };
    const auto best = std::ranges::max_element(fresh_, {}, likeness);
    if (best == fresh_.end() || likeness(*best) == 0) return nullptr;
    const dbt::Node* successor = *best;
    fresh_.erase(best);
    return successor;
  }

  bool HasItsSubject(const dbt::Node& test) const {
    const auto is_there = [&](const std::string& id) { return after_.Find(id) != nullptr; };
    if (Member(test.rest, "test_metadata").is_null())
      return test.parents.empty() || std::ranges::any_of(test.parents, is_there);
    const auto owner = head_.pipeline().positions.find(OwnerOf(test));
    if (owner == head_.pipeline().positions.end()) return is_there(OwnerOf(test));
    const std::string column = ColumnOf(test);
    const bool is_expression = column.empty() || column.find_first_of("( |.") != std::string::npos;
    return is_expression || head_.pipeline()[owner->second].ColumnAt(column).has_value();
  }

  void Compare(const dbt::Node& was, const dbt::Node& now) {
    if (was.id != now.id || base_.HasOtherCode(now.id) || was.kind == dbt::Kind::kUnitTest) {
      sql::Parser& parser = head_.copy().parser();
      for (const auto& [kind, text] : EditsOfTest(was, now, parser)) Add(now, kind, text);
    }
    if (base_.sandbox() != nullptr) CompareStatus(StatusIn(base_.baseline(), was.id), now);
  }

  void CompareStatus(const std::string& was, const dbt::Node& test) {
    const std::string now = StatusIn(head_.baseline(), test.id);
    const auto in_words = [](const std::string& status, bool is_past) -> std::string {
      static const std::map<std::string, std::array<const char*, 2>> kWords = {
          {"pass", {"passes", "passed"}},
          {"warn", {"warns", "warned"}},
          {"fail", {"fails", "failed"}},
          {"error", {"raises an error", "raised an error"}}};
      return kWords.contains(status) ? kWords.at(status)[is_past ? 1 : 0]
             : is_past               ? "did not run"
                                     : "does not run";
    };
    if (was.empty() ? now == "pass" || now.empty() : was == now) return;
    Add(test, Kind::kStatus,
        was.empty() ? "it is new, and " + in_words(now, false)
                    : fmt::format("it {}, and now {}", in_words(was, true), in_words(now, false)));
  }

  void Add(const dbt::Node& test, Kind kind, const std::string& text) {
    const int line =
        kind == Kind::kDeleted || test.kind == dbt::Kind::kUnitTest ? 0 : places_.LineOfTest(test);
    changes_.push_back({test.id, test.name, places_.FileOf(test), line, kind, text});
  }

  replay::Replay& head_;
  const Base& base_;
  const dbt::Manifest& before_;
  const dbt::Manifest& after_;
  hunt::Places places_;
  std::vector<const dbt::Node*> fresh_;  // Those that the base lacks, and that replace none of its.
  std::vector<TestChange> changes_;
};

}  // namespace

void FindTestChanges(replay::Replay& head, const Base& base, Report& report) {
  TestComparer(head, base).Run(report);
}

}  // namespace firedamp::diff
