#include "warehouse/deadline.hpp"

#include <gtest/gtest.h>

#include <atomic>

namespace firedamp::warehouse {
namespace {

// Each statement runs until it is cancelled.
class Runaway : public Connection {
 public:
  void Execute(const std::string&) override { cancelled.wait(false); }
  void ForEachRow(const std::string&, const std::function<void(Row)>&) override {}
  BatchStream Stream(const std::string&) override { return nullptr; }
  void Cancel() override {
    cancelled = true;
    cancelled.notify_all();
  }

  std::atomic<bool> cancelled = false;
};

TEST(Deadline, CancelsOnlyOnceAnAllowanceHasRunOut) {
  Runaway connection;
  Deadline deadline(connection);
  std::this_thread::sleep_for(std::chrono::milliseconds(120));
  EXPECT_FALSE(connection.cancelled);
  deadline.Allow(0.001);
  connection.Execute("select forever");
  EXPECT_TRUE(connection.cancelled);
}

}  // namespace
}  // namespace firedamp::warehouse
