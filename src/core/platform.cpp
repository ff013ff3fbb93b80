#include "core/platform.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

#ifdef __linux__
#include <sched.h>
#include <sys/prctl.h>
#endif

#if __has_include(<linux/landlock.h>)
#include <linux/landlock.h>
#include <sys/syscall.h>

namespace firedamp {
namespace {

long LandlockVersion() {
  return syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
}

}  // namespace

// The first version forbids every rename between folders, which would break honest programs.
bool WriteFence::StopsWrites() { return LandlockVersion() >= 2; }
bool WriteFence::StopsConnections() { return LandlockVersion() >= 4; }

WriteFence::WriteFence(const std::vector<fs::path>& writable, bool offline) {
  if (writable.empty() || !StopsWrites()) return;
  constexpr std::uint64_t kRefer = 1ULL << 13;  // Older headers lack these three.
  constexpr std::uint64_t kTruncate = 1ULL << 14;
  constexpr std::uint64_t kConnect = 1ULL << 1;
  const std::uint64_t writes = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                               LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                               LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SYM | kRefer |
                               (LandlockVersion() >= 3 ? kTruncate : 0);
  // A landlock_ruleset_attr, which in older headers has no member for the network.
  const std::array<std::uint64_t, 2> handled = {writes,
                                                offline && StopsConnections() ? kConnect : 0};
  ruleset_ =
      static_cast<int>(syscall(SYS_landlock_create_ruleset, handled.data(), sizeof handled, 0));
  for (const fs::path& folder : writable) {
    const landlock_path_beneath_attr rule{writes, open(folder.c_str(), O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0) continue;
    syscall(SYS_landlock_add_rule, ruleset_, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
  }
}

void WriteFence::Enter() const {
  if (ruleset_ < 0) return;
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  syscall(SYS_landlock_restrict_self, ruleset_, 0);
}

#else

namespace firedamp {

bool WriteFence::StopsWrites() { return false; }
bool WriteFence::StopsConnections() { return false; }
WriteFence::WriteFence(const std::vector<fs::path>&, bool) {}
void WriteFence::Enter() const {}

#endif

int AvailableCores() {
#ifdef __linux__
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
#endif
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

void DieWithParent() {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
}

WriteFence::~WriteFence() {
  if (ruleset_ >= 0) close(ruleset_);
}

}  // namespace firedamp
