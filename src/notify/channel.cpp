#include "notify/channel.hpp"

#include "notify/email.hpp"
#include "notify/slack.hpp"
#include "notify/teams.hpp"

namespace firedamp::notify {

const std::array<Channel, 4> kChannels = {
    Channel{"slack", "Slack", "FIREDAMP_SLACK_WEBHOOK_URL", 1, SlackMessage},
    Channel{"webhook", "the webhook", "FIREDAMP_WEBHOOK_URL", 0,
            [](const Json& alert) { return alert; }},
    Channel{"teams", "Teams", "FIREDAMP_TEAMS_WEBHOOK_URL", 0.25, TeamsMessage},
    Channel{"email", "email", "FIREDAMP_EMAIL_TO", 0, EmailMessage}};

}  // namespace firedamp::notify
