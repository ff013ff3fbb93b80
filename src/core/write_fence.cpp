#include "core/write_fence.hpp"

#include <fcntl.h>
#include <unistd.h>

#if __has_include(<linux/landlock.h>)
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

namespace firedamp {

WriteFence::WriteFence(const std::vector<fs::path>& writable) {
  const long abi =
      syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  // The first version forbids every rename between folders, which would break honest programs.
  if (writable.empty() || abi < 2) return;
  constexpr std::uint64_t kRefer = 1ULL << 13;  // Older headers lack these two.
  constexpr std::uint64_t kTruncate = 1ULL << 14;
  const std::uint64_t writes = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                               LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                               LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SYM | kRefer |
                               (abi >= 3 ? kTruncate : 0);
  const landlock_ruleset_attr handled{.handled_access_fs = writes};
  ruleset_ = static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0));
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

WriteFence::WriteFence(const std::vector<fs::path>&) {}
void WriteFence::Enter() const {}

#endif

WriteFence::~WriteFence() {
  if (ruleset_ >= 0) close(ruleset_);
}

}  // namespace firedamp
