#include "store/history.hpp"

#include <unistd.h>

#include "../cause/shop.hpp"
#include "core/error.hpp"
#include "store/incidents.hpp"

namespace firedamp::store {
namespace {

using namespace fixtures;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Runs checks as the command does, with the real history between them.
class Checks : public testing::Test {
 protected:
  // The incidents, as "state root(columns) cause diagnosis".
  std::vector<std::string> Check(const Shop& shop, int day) {
    History history(file_);
    Transaction transaction(history.database());
    const cause::Graph graph = shop.Graph();
    const store::Run run = history.AddRun(profile::Timestamp(Day(day)));
    cause::IncidentLog ledger = LoadIncidentLog(history.database(), run.number);
    cause::Observations observations;
    for (const auto& [id, profile] : shop.Profiles(Day(day))) {
      history.NoteColumns(graph[id], {});
      observations[id] = history.Record(run.number, graph[id], profile, ledger.HoldOn(id));
    }
    if (retention_days_ > 0)
      history.Prune(profile::Timestamp(Day(day - retention_days_)), graph, ledger);
    cause::Findings findings = cause::Investigate(graph, observations, {}, ledger);
    std::vector<cause::Headline> all = cause::Advance(ledger, findings, observations, {run.number});
    all.insert(all.end(), findings.incidents.begin(), findings.incidents.end());
    SaveIncidentLog(history.database(), run.number, ledger);
    transaction.Commit();
    std::vector<std::string> lines;
    for (const cause::Headline& incident : all) {
      lines.push_back(cause::kStateNames[static_cast<int>(incident.state)] + " " +
                      Summary(incident));
      ids_.insert(incident.id);
    }
    return lines;
  }

  void AcceptAll() {
    History history(file_);
    const RunNumber run = history.LatestRun()->number;
    cause::IncidentLog ledger = LoadIncidentLog(history.database(), run);
    for (const std::string& id : ids_) cause::Accept(ledger, id);
    SaveIncidentLog(history.database(), run, ledger);
  }

  std::int64_t RowsIn(const std::string& table) {
    return History(file_).database().QueryNumber("select count(*) from " + table);
  }

  std::string Complaint() {
    try {
      History history(file_);
    } catch (const Error& error) {
      return error.what();
    }
    return "opened";
  }

  ScratchFolder folder_{fs::temp_directory_path() /
                        ("firedamp-history-" + std::to_string(getpid()))};
  fs::path file_ = folder_.path() / "history.sqlite";
  int retention_days_ = 0;
  std::set<std::string> ids_;
};

TEST_F(Checks, ARewriteStaysOpenUntilItIsRepaired) {
  retention_days_ = 1;
  const auto faulty = [](int days) { return Shop{Scaled(Sales(days), 20, days, 100)}; };
  EXPECT_THAT(Check({Sales(30)}, 30), IsEmpty());
  EXPECT_THAT(Check(faulty(31), 31), ElementsAre("new sales(amount) data unit_change"));
  for (int days = 32; days < 42; ++days)
    EXPECT_THAT(Check(faulty(days), days), ElementsAre("ongoing sales(amount) data unit_change"))
        << days;
  EXPECT_THAT(Check({Sales(41)}, 41), ElementsAre("resolved sales(amount) data unit_change"));
  EXPECT_THAT(Check({Sales(42)}, 42), IsEmpty());
  EXPECT_EQ(ids_.size(), 1);
  EXPECT_THAT(Check(faulty(42), 42), ElementsAre("new sales(amount) data unit_change"));
}

TEST_F(Checks, ABugStaysTheCodesFaultUntilItIsReverted) {
  const auto bug = [](const Table& totals) { return Scaled(totals, 0, 99, 1.5, kTotal); };
  Check({Sales(30)}, 30);
  EXPECT_THAT(Check({Sales(30), bug}, 30), ElementsAre("new totals(total) code unit_change"));
  EXPECT_THAT(Check({Sales(31), bug}, 31), ElementsAre("ongoing totals(total) code unit_change"));
  EXPECT_THAT(Check({Sales(32), bug}, 32), ElementsAre("ongoing totals(total) code unit_change"));
  EXPECT_THAT(Check({Sales(32)}, 32), ElementsAre("resolved totals(total) code unit_change"));
  EXPECT_THAT(Check({Sales(33)}, 33), IsEmpty());
}

TEST_F(Checks, AFaultThatKeepsArrivingNeverBecomesNormal) {
  const auto faulty = [](int days) { return Shop{Scaled(Sales(days), 30, 59, 1.609)}; };
  Check({Sales(30)}, 30);
  EXPECT_THAT(Check(faulty(31), 31), ElementsAre("new sales(amount) data unit_change"));
  for (int days = 31; days <= 60; days += days < 34 ? 1 : 2)
    EXPECT_THAT(Check(faulty(days), days), ElementsAre("ongoing sales(amount) data unit_change"))
        << days;
  EXPECT_THAT(Check(faulty(61), 61), ElementsAre("resolved sales(amount) data unit_change"));
  EXPECT_THAT(Check({Sales(61)}, 61), IsEmpty()) << "the days are repaired afterwards";
  EXPECT_THAT(Check({Sales(62)}, 62), IsEmpty());
}

TEST_F(Checks, AnAcceptedShiftIsTheNewNormal) {
  const auto shifted = [](int days) { return Scaled(Sales(days), 30, days, 1.609); };
  Check({Sales(30)}, 30);
  Check({shifted(31)}, 31);
  AcceptAll();
  for (int days = 31; days < 45; ++days)
    EXPECT_THAT(Check({shifted(days)}, days), IsEmpty()) << days;
  EXPECT_THAT(Check({Scaled(shifted(45), 44, 44, 1 / 1.609)}, 45),
              ElementsAre("new sales(amount) data unit_change"));
}

TEST_F(Checks, AnAcceptedSpikeOrRewriteIsForgotten) {
  Check({Sales(30)}, 30);
  Check({Scaled(Sales(31), 30, 30, 2)}, 31);
  AcceptAll();
  EXPECT_THAT(Check({Scaled(Sales(32), 30, 30, 2)}, 32), IsEmpty());
  EXPECT_EQ(Check({Scaled(Scaled(Sales(32), 30, 30, 2), 0, 99, 100)}, 32).size(), 1);
  AcceptAll();
  EXPECT_THAT(Check({Scaled(Scaled(Sales(33), 30, 30, 2), 0, 99, 100)}, 33), IsEmpty());
}

TEST_F(Checks, AFeedThatResumesResolvesItsIncident) {
  Check({Sales(30)}, 30);
  EXPECT_THAT(Check({Sales(30)}, 31), ElementsAre("new sales() data stopped_feed"));
  EXPECT_THAT(Check({Sales(30)}, 39), ElementsAre("ongoing sales() data stopped_feed"));
  EXPECT_THAT(Check({Sales(40)}, 40), ElementsAre("resolved sales() data stopped_feed"));
}

TEST_F(Checks, OnlyWhatChangedIsStoredAndRetentionPrunesIt) {
  Check({Sales(30)}, 30);
  const std::int64_t first = RowsIn("measurements");
  Check({Scaled(Sales(30), 0, 29, 1 + 1e-15, kTip)}, 30);
  EXPECT_LT(RowsIn("measurements"), first + 15) << "float noise is no change";
  constexpr int kColumns = 5 + 6 + 3;
  const std::int64_t second = RowsIn("measurements");
  for (int days = 31; days <= 40; ++days) Check({Sales(days)}, days);
  EXPECT_LE(RowsIn("measurements"), second + 10 * (2 * kColumns + 1))
      << "a day and the whole, for each run";
  retention_days_ = 2;
  Check({Sales(41)}, 41);
  EXPECT_EQ(RowsIn("runs"), 3);
  EXPECT_EQ(RowsIn("profiles where day is null"), 3 * (kColumns + 1));
}

TEST_F(Checks, AnUncommittedRunLeavesNoTrace) {
  Check({Sales(3)}, 3);
  {
    History history(file_);
    const Transaction transaction(history.database());
    history.AddRun("2024-01-05 00:00:00");
  }
  EXPECT_EQ(RowsIn("runs"), 1);
}

TEST_F(Checks, ADamagedOrNewerHistoryIsRefused) {
  Check({Sales(3)}, 3);
  History(file_).database().Execute("pragma user_version = 4");
  EXPECT_THAT(Complaint(), HasSubstr("newer Firedamp"));
  Database(file_).Execute("pragma user_version = 3");
  for (const std::uintmax_t size : {fs::file_size(file_) - 1, fs::file_size(file_) / 2,
                                    std::uintmax_t{50}, std::uintmax_t{0}}) {
    fs::resize_file(file_, size);
    EXPECT_THAT(Complaint(), HasSubstr("is damaged")) << size;
    EXPECT_EQ(fs::file_size(file_), size);
  }
}

}  // namespace
}  // namespace firedamp::store
