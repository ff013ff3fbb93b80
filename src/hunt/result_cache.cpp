#include "hunt/result_cache.hpp"

#include "core/hash.hpp"
#include "core/redaction.hpp"
#include "core/text.hpp"

namespace firedamp::hunt {
namespace {

constexpr std::size_t kDigestLength = 32;
constexpr std::size_t kSpareLines = 20'000;

// The digest tells a whole line from one that a kill or a full disk cut short.
std::string LineOf(const std::string& key, const Json& value) {
  const std::string body = Dump({key, RedactJson(value)});
  return "\n" + Digest(body) + body;
}

}  // namespace

ResultCache::ResultCache(fs::path file, bool fresh) : file_(std::move(file)) {
  for (const std::string& line : Split(!fresh && fs::exists(file_) ? ReadFile(file_) : "", '\n')) {
    ++lines_;
    if (line.size() <= kDigestLength || !line.starts_with(Digest(line.substr(kDigestLength))))
      continue;
    Json entry = ParseJson(line.substr(kDigestLength), file_.string());
    entries_[entry[0]] = std::move(entry[1]);
  }
  out_.open(file_, fresh ? std::ios::trunc : std::ios::app);
}

std::optional<Json> ResultCache::Find(const std::string& key) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end()) return std::nullopt;
  used_.insert(key);
  return std::optional<Json>(std::in_place, found->second);
}

void ResultCache::Keep(const std::string& key, const Json& value) {
  const std::lock_guard lock(mutex_);
  entries_[key] = value;
  used_.insert(key);
  out_ << LineOf(key, value) << std::flush;
}

void ResultCache::Tidy() {
  const std::lock_guard lock(mutex_);
  if (lines_ < 2 * used_.size() + kSpareLines) return;
  std::string text;
  for (const std::string& key : used_) text += LineOf(key, entries_[key]);
  WriteFile(file_, text);
}

}  // namespace firedamp::hunt
