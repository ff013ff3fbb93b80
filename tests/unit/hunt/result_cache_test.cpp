#include "hunt/result_cache.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include "core/parallel.hpp"

namespace firedamp::hunt {
namespace {

TEST(ResultCache, KeepsWhatManyThreadsWroteAndDropsATornLine) {
  const ScratchFolder folder(fs::temp_directory_path() /
                             ("firedamp-memo-" + std::to_string(getpid())));
  const fs::path file = folder.path() / "results";
  {
    ResultCache cache(file, false);
    ParallelFor(200, 4, [&](int, std::size_t item) { cache.Keep(std::to_string(item), item * 2); });
    cache.Keep("last", 12345);
  }
  fs::resize_file(file, fs::file_size(file) - 2);
  ResultCache later(file, false);
  ParallelFor(200, 4, [&](int, std::size_t item) {
    EXPECT_EQ(*later.Find(std::to_string(item)), item * 2);
  });
  EXPECT_FALSE(later.Find("last").has_value());
  EXPECT_FALSE(ResultCache(file, true).Find("1").has_value());
}

}  // namespace
}  // namespace firedamp::hunt
