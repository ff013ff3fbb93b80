#include "app/state_store.hpp"

#include <regex>

#include "app/alerts.hpp"
#include "app/failed_runs.hpp"
#include "core/hash.hpp"
#include "core/process.hpp"
#include "core/redaction.hpp"
#include "core/state_folder.hpp"
#include "core/text.hpp"
#include "notify/outbox.hpp"
#include "store/lease.hpp"

namespace firedamp::app {
namespace {

constexpr const char* kStoredDigestsFile = "state-store.json";

// The rest of the state is a cache, or holds rows.
bool IsDurable(const std::string& name) {
  return (name.starts_with("history-") && name.ends_with(".sqlite")) || name == "check.json" ||
         name == kOutboxFile || name == kFailedRunsFile;
}

// A copy of the store's files in the state folder.
class StateCopy {
 public:
  StateCopy(const store::RemoteFolder& remote, fs::path state_dir, Progress& progress)
      : remote_(remote), state_dir_(std::move(state_dir)), progress_(progress) {}

  // In order of name, so that a reader who holds no lease gets no result newer than its history.
  void Download() {
    RefuseUsersFile(state_dir_, kStoredDigestsFile);
    const fs::path record = state_dir_ / kStoredDigestsFile;
    const Json earlier =
        fs::exists(record) ? Json::parse(ReadFile(record), nullptr, false) : Json();
    const FileLock lock(state_dir_ / "history.lock", "run of Firedamp");
    std::vector<std::string> names = Strings(remote_.Call("names"));
    std::ranges::sort(names);
    for (const std::string& name : names) {
      if (!IsDurable(name)) continue;
      RefuseUsersFile(state_dir_, name);
      const fs::path file = state_dir_ / name;
      const fs::path draft = state_dir_ / "history-download.sqlite.new";
      remote_.Call("download", {{"name", name}, {"path", draft.string()}});
      stored_[name] = DigestOfFile(draft);
      if (name.ends_with(".sqlite") && fs::exists(file) &&
          !Has(std::array{stored_[name], TextOf(Member(earlier, "digests"), name)},
               DigestOfFile(file))) {
        SetAside(file);
      }
      if (name == kOutboxFile) {
        notify::Outboxes outboxes = notify::ReadOutboxes(draft);
        outboxes.merge(notify::ReadOutboxes(file));  // Those of targets that are new to the store.
        notify::WriteOutboxes(draft, outboxes);
      }
      fs::remove(file.string() + "-journal");
      fs::rename(draft, file);
    }
    Remember();
  }

  // The history goes first, for the same reason.
  void Upload(const store::Lease& lease) {
    std::set<std::string, std::greater<>> names;
    for (const fs::path& file : fs::directory_iterator(state_dir_)) {
      if (IsDurable(file.filename())) names.insert(file.filename());
    }
    for (const std::string& name : names) {
      const std::string digest = DigestOfFile(state_dir_ / name);
      if (stored_[name] == digest) continue;
      lease.RequireHeld();
      remote_.Call("upload", {{"name", name}, {"path", (state_dir_ / name).string()}});
      stored_[name] = digest;
      Remember();
    }
  }

 private:
  void SetAside(const fs::path& history) {
    const fs::path kept = history.string() + "." + DigestOfFile(history).substr(0, 8);
    fs::rename(history, kept);
    progress_.Warn(fmt::format(
        "The state store's history replaces one here that it never held. That is kept as {}.",
        kept.string()));
  }

  void Remember() const {
    WriteFile(state_dir_ / kStoredDigestsFile,
              Dump({{"format", 1}, {"digests", stored_}}, 1) + "\n");
  }

  const store::RemoteFolder& remote_;
  fs::path state_dir_;
  Progress& progress_;
  std::map<std::string, std::string> stored_;  // The digest of each file in the store.
};

// Empty if there is no store.
std::string StoreUrl(const ProjectOptions& options) {
  std::string url(Trim(options.state_store.empty() ? GetEnv("FIREDAMP_STATE_STORE").value_or("")
                                                   : options.state_store));
  if (url.size() > 4000)
    Fail("--state-store is too long. Give a URL such as s3://bucket/firedamp.");
  static const std::regex kCredential(R"(://[^/:]*:([^/]+)@|\?(.+))");
  for (std::sregex_iterator at(url.begin(), url.end(), kCredential), end; at != end; ++at)
    HideSecret((*at)[1].str() + (*at)[2].str());
  if (Contains(url, "?"))
    Fail("--state-store takes no query. Give the store's credentials in the environment.");
  return url.empty() || Contains(url, "://") ? url : fs::absolute(url).string();
}

}  // namespace

Outcome WithStateStore(const Context& context, const ProjectOptions& options, StateAccess access,
                       const std::function<Outcome(const Context&)>& command) {
  std::string url = StoreUrl(options);
  if (url.empty()) return command(context);
  fs::path state_dir;
  {
    const Session session(context, options);
    state_dir = session.MakeStateDir();
    url += (url.ends_with('/') ? "" : "/") + session.project().name;
  }
  const FileLock lock(state_dir / "state-store.lock", "run of Firedamp");
  const store::RemoteFolder remote(context.host, url);
  std::optional<store::Lease> lease;
  if (access == StateAccess::kWrite) lease.emplace(remote);
  StateCopy copy(remote, state_dir, context.progress);
  context.progress.Stage("Fetching the history", 0);
  copy.Download();
  if (!lease) return command(context);
  const auto upload = [&] { copy.Upload(*lease); };
  Outcome outcome;
  try {
    outcome = command({context.host, context.progress, upload});
  } catch (const Error&) {
    try {
      upload();
    } catch (const Error& error) {
      context.progress.Warn(error.what());
    }
    throw;
  }
  upload();
  return outcome;
}

}  // namespace firedamp::app
