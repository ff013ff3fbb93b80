#include "notify/outbox.hpp"

#include <gmock/gmock.h>

namespace firedamp::notify {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Json IncidentOf(const char* id, const char* severity) {
  return {{"id", id}, {"root", id}, {"severity", severity}};
}

std::vector<std::string> Queued(const News& news, const char* least, Outbox& outbox) {
  outbox.pending.clear();
  Enqueue({"shop"}, news, least, outbox);
  std::vector<std::string> titles;
  titles.reserve(outbox.pending.size());
  for (const Json& alert : outbox.pending) titles.push_back(alert.at("title"));
  return titles;
}

TEST(Outbox, AnIncidentIsAnnouncedOnceAndResolvedOnce) {
  Outbox outbox;
  const std::vector<Json> one(1, IncidentOf("a", "high"));
  EXPECT_THAT(Queued({}, "warning", outbox), IsEmpty());
  EXPECT_THAT(Queued({.open = one}, "high", outbox), ElementsAre("a: high incident"));
  EXPECT_THAT(Queued({.open = one}, "high", outbox), IsEmpty());
  EXPECT_THAT(Queued({.resolved = one}, "high", outbox), ElementsAre("a: resolved"));
  EXPECT_THAT(outbox.announced, IsEmpty());
}

TEST(Outbox, AMildIncidentIsAnnouncedOnlyIfItGrows) {
  Outbox outbox;
  News news;
  news.open.push_back(IncidentOf("a", "high"));
  news.resolved.push_back(IncidentOf("b", "warning"));
  EXPECT_THAT(Queued(news, "critical", outbox), IsEmpty());
  news.open[0]["severity"] = "critical";
  EXPECT_THAT(Queued(news, "critical", outbox), ElementsAre("a: critical incident"));
}

TEST(Outbox, WhatWasAnnouncedIsResolvedWhateverTheThresholdIsNow) {
  Outbox outbox;
  const std::vector<Json> one(1, IncidentOf("a", "warning"));
  Queued({.open = one}, "warning", outbox);
  EXPECT_THAT(Queued({.resolved = one}, "critical", outbox), ElementsAre("a: resolved"));
}

}  // namespace
}  // namespace firedamp::notify
