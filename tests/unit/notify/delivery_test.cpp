#include "notify/delivery.hpp"

#include <gmock/gmock.h>

#include <deque>

#include "notify/http.hpp"

namespace firedamp::notify {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Reply Http(int status, std::optional<double> retry_after = {}) {
  return ReplyTo(status, retry_after, "URL");
}

// Gives the scripted replies, and then 200.
class ScriptedLine : public Line {
 public:
  Reply Post(const Json& payload) override {
    posted.push_back(TextOf(payload, "title"));
    if (replies.empty()) return Http(200);
    Reply reply = replies.front();
    replies.pop_front();
    return reply;
  }
  double UnixTime() override { return now; }
  void Wait(double seconds) override {
    waits.push_back(seconds);
    now += seconds;
  }

  std::deque<Reply> replies;
  std::vector<std::string> posted;
  std::vector<double> waits;
  double now = 1000;
};

class DeliveryTest : public testing::Test {
 protected:
  void Owe(const std::string& title, const std::string& incident) {
    outbox_.pending.push_back({{"title", title}, {"incident", {{"id", incident}}}});
  }
  Delivery Send(const Channel& channel = kChannels[1]) {
    return Deliver(channel, line_, outbox_, [&] { saved_.push_back(outbox_.pending.size()); });
  }

  ScriptedLine line_;
  Outbox outbox_;
  std::vector<std::size_t> saved_;
};

TEST_F(DeliveryTest, SendsNothingWhenNothingIsOwed) {
  EXPECT_EQ(Send().sent, 0);
  EXPECT_THAT(line_.posted, IsEmpty());
}

TEST_F(DeliveryTest, SavesAfterEachAlertAndKeepsSlackToOneASecond) {
  for (const char* id : {"a", "b", "c"}) Owe(id, id);
  EXPECT_EQ(Send(kChannels[0]).sent, 3);
  EXPECT_THAT(saved_, ElementsAre(2, 1, 0));
  EXPECT_THAT(line_.waits, ElementsAre(1, 1));
}

TEST_F(DeliveryTest, WaitsAsLongAsTheServerAsks) {
  Owe("a", "a");
  line_.replies = {Http(429, 7)};
  EXPECT_EQ(Send().sent, 1);
  EXPECT_THAT(line_.waits, ElementsAre(7));
}

TEST_F(DeliveryTest, GivesUpAfterThreeRefusals) {
  Owe("a", "a");
  line_.replies = {Http(429), Http(429), Http(429)};
  EXPECT_THAT(Send().problem, HasSubstr("429"));
  EXPECT_EQ(line_.posted.size(), 3);
  EXPECT_EQ(outbox_.pending.size(), 1);
}

TEST_F(DeliveryTest, ALongWaitIsKeptAcrossRuns) {
  Owe("a", "a");
  line_.replies = {Http(429, 600)};
  EXPECT_EQ(Send().sent, 0);
  line_.now += 300;
  EXPECT_THAT(Send().problem, HasSubstr("300 more seconds"));
  EXPECT_EQ(line_.posted.size(), 1);
  EXPECT_THAT(line_.waits, IsEmpty());
  line_.now += 300;
  EXPECT_EQ(Send().sent, 1);
}

TEST_F(DeliveryTest, AServerThatIsDownIsTriedOnce) {
  for (const char* id : {"a", "b"}) Owe(id, id);
  line_.replies = {Http(500)};
  EXPECT_EQ(Send().sent, 0);
  EXPECT_EQ(Send().sent, 2);
  EXPECT_THAT(line_.posted, ElementsAre("a", "a", "b"));
}

TEST_F(DeliveryTest, ARefusedMessageHoldsBackOnlyItsOwnIncident) {
  Owe("a began", "a");
  Owe("a ended", "a");
  Owe("b began", "b");
  line_.replies = {Http(400)};
  EXPECT_EQ(Send().sent, 1);
  EXPECT_THAT(line_.posted, ElementsAre("a began", "b began"));
  EXPECT_EQ(outbox_.pending.size(), 2);
}

}  // namespace
}  // namespace firedamp::notify
