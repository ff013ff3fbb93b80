#include "notify/outbox.hpp"

#include "core/error.hpp"
#include "drift/signal.hpp"

namespace firedamp::notify {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Outbox, announced, pending, not_before)

namespace {

constexpr int kOutboxFormat = 1;

bool Reaches(const Json& incident, const std::string& least) {
  const auto& names = drift::kSeverityNames;
  return std::find(std::ranges::find(names, least), names.end(), TextOf(incident, "severity")) !=
         names.end();
}

}  // namespace

void Enqueue(const Sender& sender, const News& news, const std::string& least, Outbox& outbox) {
  for (const Json& incident : news.open) {
    const std::string id = TextOf(incident, "id");
    if (!Reaches(incident, least) || IsTrue(incident, "snoozed")) continue;
    const auto told = outbox.announced.find(id);
    const bool was_told = told != outbox.announced.end();
    if (was_told && Member(told->second, "snooze") == Member(incident, "snooze")) continue;
    outbox.pending.push_back(MakeAlert(sender, was_told ? "reminder" : "new", incident));
    outbox.announced[id] = outbox.pending.back().at("incident");
  }
  for (const Json& incident : news.resolved) {
    if (outbox.announced.erase(TextOf(incident, "id")) > 0 || Reaches(incident, least))
      outbox.pending.push_back(MakeAlert(sender, "resolved", incident));
  }
}

Outboxes ReadOutboxes(const fs::path& file) {
  if (!fs::exists(file)) return {};
  const Json saved = Json::parse(ReadFile(file), nullptr, /*allow_exceptions=*/false);
  if (Member(saved, "format") > kOutboxFormat)
    Fail("{} was written by a newer Firedamp. Upgrade this one.", file.string());
  try {
    return saved.at("targets").get<Outboxes>();
  } catch (const Json::exception&) {
    Fail("{} is damaged. Delete it, and open incidents will be announced again.", file.string());
  }
}

void WriteOutboxes(const fs::path& file, const Outboxes& outboxes) {
  WriteFile(file, Dump({{"format", kOutboxFormat}, {"targets", outboxes}}, 1) + "\n");
}

}  // namespace firedamp::notify
