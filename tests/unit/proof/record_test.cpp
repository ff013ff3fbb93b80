#include "proof/record.hpp"

#include <gmock/gmock.h>

#include "../dbt/canned_jinja.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::proof {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::Key;
using testing::ThrowsMessage;

Record SomeRecord() {
  return {"shop",
          {"full", "1", {{"test.shop.a.0123456789", "alive"}, {"test.shop.b", "dead"}}},
          {{"model.shop.m", {{"sql", "1"}, {"config", "2"}}},
           {"test.shop.a.0123456789", {{"arguments", "3"}}},
           {"test.shop.b", {{"sql", "4"}}}}};
}

auto Says(const char* text) { return Field(&Change::text, text); }

TEST(Record, SurvivesAnEditorsLayoutButNotAnEdit) {
  const std::string text = Serialise(SomeRecord());
  EXPECT_EQ(Serialise(ParseRecord("\xEF\xBB\xBF" + ReplaceAll(text, "\n", "\r\n\t"), "p")), text);
  EXPECT_THAT([&] { ParseRecord(ReplaceAll(text, "\"dead\"", "\"alive\""), "p"); },
              ThrowsMessage<Error>(HasSubstr("was edited")));
}

TEST(Record, NoticesAnEditOfAnyPart) {
  const std::string text = Serialise(SomeRecord());
  for (const auto& edit : {std::pair{"sql=1", "sql=7"},
                           {"\"full\"", "\"classic\""},
                           {"    \"test.shop.b\"\n", ""},
                           {"\"shielded\": [", "\"shielded\": [\"test.shop.b\""},
                           {"\"tests\": {", R"("tests": {"test.shop.c": "alive",)"}}) {
    EXPECT_THAT([&] { ParseRecord(ReplaceAll(text, edit.first, edit.second), "p"); },
                ThrowsMessage<Error>(HasSubstr("was edited")))
        << edit.first;
  }
}

TEST(Record, OfFormat1StillOpens) {
  const fs::path tests = fs::path(__FILE__).parent_path().parent_path().parent_path();
  const Record record = ParseRecord(ReadFile(tests / "fixtures/proof-format-1.json"), "p");
  EXPECT_EQ(record.findings.With("alive").size(), 5);
  EXPECT_THAT(record.fingerprint.at("seed.proved.raw_orders"),
              ElementsAre(Key("config"), Key("rows")));
}

TEST(Record, WhatIsNotARecordSaysWhatItIs) {
  const std::map<std::string, std::string> cases = {
      {"", "not valid JSON"},
      {"[]", "not a Firedamp proof"},
      {R"({"format": 1, "tests": []})", "not a Firedamp proof"},
      {R"({"format": 3})", "newer Firedamp"},
      {"{\n<<<<<<< HEAD\n", "merge conflict"},
      {std::string(1000, '['), "nested"},
  };
  for (const auto& entry : cases) {
    EXPECT_THAT([&] { ParseRecord(entry.first, "p"); },
                ThrowsMessage<Error>(HasSubstr(entry.second)));
  }
}

TEST(Record, OnlyAWholeHuntProvesAnything) {
  const Json whole = {{"scope", "project"}, {"coverage_complete", true}, {"tests", {1}}};
  EXPECT_EQ(WhyPartial(whole), "");
  for (const auto& [key, value] : whole.items()) {
    Json partial = whole;
    partial.erase(key);
    EXPECT_NE(WhyPartial(partial), "") << key;
  }
}

TEST(Changes, AreNamed) {
  const Record record = SomeRecord();
  Fingerprint now = record.fingerprint;
  EXPECT_THAT(ChangesSince(record, now, "1"), ElementsAre());
  now["model.shop.m"]["sql"] = "9";
  now["source.shop.raw.orders"] = {};
  now.erase("test.shop.b");
  now.erase("test.shop.a.0123456789");
  now["test.shop.a.9876543210"] = {{"arguments", "9"}};
  EXPECT_THAT(ChangesSince(record, now, "2"),
              ElementsAre(Says("model m: its SQL changed"), Says("source raw.orders is new"),
                          Says("test a: its arguments changed"), Says("test b is gone or disabled"),
                          Says("the catalogue of corruptions went from version 1 to 2")));
}

TEST(Fingerprints, CoverWhatIsUpstreamOfATestAndNoCredential) {
  dbt::Manifest manifest;
  const auto add = [&](const std::string& id, dbt::Kind kind, std::vector<std::string> parents) {
    manifest.nodes[id] = {
        .id = id, .kind = kind, .identifier = ShortName(id), .parents = std::move(parents)};
  };
  add("seed.s.raw", dbt::Kind::kSeed, {});
  add("source.s.shared", dbt::Kind::kSource, {});
  add("model.s.shared", dbt::Kind::kModel, {});
  add("model.s.tested", dbt::Kind::kModel, {"seed.s.raw"});
  add("model.s.untested", dbt::Kind::kModel, {"model.s.tested"});
  add("test.s.t", dbt::Kind::kTest, {"model.s.tested"});
  manifest.nodes["model.s.tested"].raw_code =
      "{{ env_var('FLOOR') ~ env_var('DB_PASSWORD') ~ env_var('GITHUB_RUN_ID') }}";
  CannedJinja jinja;
  jinja.replies["{{ env_var"]["environment"] = {"FLOOR", "DB_PASSWORD", "GITHUB_RUN_ID"};
  const Surroundings surroundings{.root = "/shop",
                                  .digest_seed = [](const dbt::Node&) { return "rows"; },
                                  .get_env = [](const std::string&) { return "3"; }};
  EXPECT_THAT(
      TakeFingerprint(jinja, manifest, surroundings),
      ElementsAre(Key("env.FLOOR"), Key("model.s.shared"), Key("model.s.tested"), Key("project"),
                  Key("seed.s.raw"), Key("source.s.shared"), Key("test.s.t")));
}

}  // namespace
}  // namespace firedamp::proof
