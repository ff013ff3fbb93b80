#include "core/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <mutex>

#include "core/clock.hpp"
#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/platform.hpp"
#include "core/text.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it.

namespace firedamp {
namespace {

std::vector<char*> Pointers(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> EnvironmentWith(const Environment& changes) {
  Environment merged = changes;
  for (const auto& [name, value] : CurrentEnvironment()) merged.emplace(name, value);
  std::vector<std::string> entries;
  for (const auto& [name, value] : merged) {
    if (value) entries.push_back(name + "=" + *value);
  }
  return entries;
}

struct Child {
  pid_t id;
  int output;
};

Child Spawn(const ProcessSpec& spec) {
  std::vector<std::string> arguments = spec.arguments;
  std::vector<std::string> environment = EnvironmentWith(spec.environment);
  const std::vector<char*> argv = Pointers(arguments);
  const std::vector<char*> envp = Pointers(environment);
  const WriteFence fence(spec.writable, spec.offline);

  // Another thread's child must not inherit this pipe, or it would never reach its end.
  static std::mutex spawning;
  const std::lock_guard lock(spawning);
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) Fail("Cannot start {}: {}.", arguments[0], std::strerror(errno));
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  const pid_t id = fork();
  if (id == 0) {
    DieWithParent();
    setpgid(0, 0);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(ends[1], STDOUT_FILENO);
    dup2(ends[1], STDERR_FILENO);
    fence.Enter();
    if (chdir(spec.directory.c_str()) == 0) execve(argv[0], argv.data(), envp.data());
    _exit(127);
  }
  close(ends[1]);
  if (id < 0) {
    close(ends[0]);
    Fail("Cannot start {}: {}.", arguments[0], std::strerror(errno));
  }
  setpgid(id, id);
  return {id, ends[0]};
}

}  // namespace

ProcessResult RunProcess(const ProcessSpec& spec) {
  const Child child = Spawn(spec);
  const Stopwatch clock;
  ProcessResult result;
  std::array<char, 1 << 14> buffer{};
  while (true) {
    result.timed_out = spec.timeout_seconds > 0 && clock.Seconds() > spec.timeout_seconds;
    if (result.timed_out || InterruptRequested()) {
      kill(-child.id, SIGKILL);
      break;
    }
    pollfd waiting{child.output, POLLIN, 0};
    if (poll(&waiting, 1, 50) <= 0) continue;
    const ssize_t size = read(child.output, buffer.data(), buffer.size());
    if (size <= 0) break;
    result.output.append(buffer.data(), size);
  }
  close(child.output);
  int status = 0;
  while (waitpid(child.id, &status, 0) < 0 && errno == EINTR) {
  }
  ThrowIfInterrupted();
  result.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
  return result;
}

std::optional<fs::path> FindOnPath(const std::string& program) {
  for (const std::string& folder : Split(GetEnv("PATH").value_or(""), ':')) {
    const fs::path candidate = fs::path(folder) / program;
    if (access(candidate.c_str(), X_OK) == 0 && fs::is_regular_file(candidate)) {
      return fs::absolute(candidate);
    }
  }
  return std::nullopt;
}

std::optional<std::string> GetEnv(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

std::map<std::string, std::string> CurrentEnvironment() {
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

}  // namespace firedamp
