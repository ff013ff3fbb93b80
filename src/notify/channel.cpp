#include "notify/channel.hpp"

#include "core/error.hpp"
#include "core/process.hpp"
#include "core/text.hpp"
#include "notify/slack.hpp"

namespace firedamp::notify {

const std::array<Channel, 2> kChannels = {
    Channel{"slack", "Slack", "FIREDAMP_SLACK_WEBHOOK_URL", 1, SlackMessage},
    Channel{"webhook", "the webhook", "FIREDAMP_WEBHOOK_URL", 0,
            [](const Json& alert) { return alert; }}};

bool IsWebAddress(std::string_view text) {
  const std::string lower = Lower(text);
  return (lower.starts_with("https://") || lower.starts_with("http://")) &&
         std::ranges::all_of(text, [](unsigned char byte) { return byte > ' ' && byte < 0x7F; });
}

std::optional<std::string> UrlOf(const Channel& channel) {
  std::string url(Trim(GetEnv(channel.variable).value_or("")));
  if (url.empty()) return std::nullopt;
  if (!IsWebAddress(url)) {
    Fail("{} is not a URL. It must start with https:// or http://, with no quotes or spaces.",
         channel.variable);
  }
  return url;
}

}  // namespace firedamp::notify
