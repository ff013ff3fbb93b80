#include "hunt/memo.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include "core/parallel.hpp"

namespace firedamp::hunt {
namespace {

TEST(Memo, KeepsWhatManyThreadsWroteAndDropsATornLine) {
  const ScratchFolder folder(fs::temp_directory_path() /
                             ("firedamp-memo-" + std::to_string(getpid())));
  const fs::path file = folder.path() / "results";
  {
    Memo memo(file, false);
    ParallelFor(200, 4, [&](int, std::size_t item) { memo.Keep(std::to_string(item), item * 2); });
    memo.Keep("last", 12345);
  }
  fs::resize_file(file, fs::file_size(file) - 2);
  Memo later(file, false);
  ParallelFor(200, 4, [&](int, std::size_t item) {
    EXPECT_EQ(*later.Find(std::to_string(item)), item * 2);
  });
  EXPECT_FALSE(later.Find("last").has_value());
  EXPECT_FALSE(Memo(file, true).Find("1").has_value());
}

}  // namespace
}  // namespace firedamp::hunt
