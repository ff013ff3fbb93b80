#include "app/alerts.hpp"

#include "app/watch.hpp"
#include "core/redaction.hpp"
#include "core/text.hpp"
#include "notify/destination.hpp"
#include "notify/http.hpp"
#include "notify/routing.hpp"
#include "store/incidents.hpp"

namespace firedamp::app {
namespace {

constexpr std::size_t kLongestReportUrl = 2000;

void RequireUsableLink(const std::string& url) {
  if (url.empty() || (notify::IsWebAddress(url) && url.size() <= kLongestReportUrl)) return;
  Fail(
      "--report-url must be an https:// or http:// address of at most {} characters, with spaces "
      "and other alphabets percent-encoded.",
      Thousands(kLongestReportUrl));
}

Json Receipt(const notify::Destination& destination, const notify::Delivery& delivery,
             const notify::Outbox& outbox) {
  return {{"channel", destination.channel.name},
          {"to", destination.name},
          {"sent", delivery.sent},
          {"pending", outbox.pending.size()},
          {"error", delivery.problem.empty() ? Json() : Json(delivery.problem)}};
}

std::vector<const notify::Channel*> ChannelsAskedFor(const AlertOptions& options) {
  std::vector<const notify::Channel*> channels;
  for (const notify::Channel& channel : notify::kChannels) {
    if (options.least.contains(channel.name) && !options.least.at(channel.name).empty())
      channels.push_back(&channel);
  }
  return channels;
}

void RequireSetUp(Host& host, const notify::Channel& channel,
                  const std::vector<config::Route>& routes) {
  std::set<std::string> names = notify::NamedDestinations(channel, routes);
  const bool is_routed = std::ranges::any_of(routes, [&](const config::Route& route) {
    return route.destinations.contains(channel.name);
  });
  if (names.empty() && !is_routed) {
    Fail("--{}-on needs {}. Set {} in the environment, and try it with `firedamp alert-test`.",
         channel.name, channel.IsEmail() ? "an address" : "the webhook's URL", channel.variable);
  }
  if (names.empty()) names.insert(config::kOwnersAddress);
  for (const std::string& name : names) notify::Destination{channel, name}.Connect(host, 0);
}

// The alerts of one check, from its incidents to every destination.
class Dispatch {
 public:
  Dispatch(const Context& context, Watch& watch, const AlertOptions& options, Outcome& check)
      : context_(context),
        watch_(watch),
        options_(options),
        check_(check),
        history_(watch.history().database()),  // Its lock guards the outboxes too.
        file_(watch.session().state_dir() / kOutboxFile),
        outboxes_(notify::ReadOutboxes(file_)),
        news_(RedactJson(check.document)),
        sender_{news_.at("project"), news_.at("target"), options.report_url, news_.at("caveats")} {
    for (const char* list : {"incidents", "resolved"}) {
      for (Json& incident : news_.at(list)) {
        if (const dbt::Node* root = watch.manifest().Find(incident.at("root_id")))
          incident["owners"] = RedactJson(notify::OwnershipOf(watch.manifest(), *root).owners);
      }
    }
  }

  void Run() {
    std::vector<notify::Destination> destinations;
    for (const notify::Channel* channel : ChannelsAskedFor(options_)) {
      for (auto& [name, news] : NewsByDestination(*channel)) {
        notify::Outbox& outbox = OutboxOf(destinations.emplace_back(*channel, name));
        AddUnseenEndings(outbox, news);
        notify::Enqueue(sender_, news, options_.least.at(channel->name), outbox);
      }
    }
    Save();
    check_.document["alerts"] = Json::array();
    for (const notify::Destination& destination : destinations) Send(destination);
  }

 private:
  notify::Outbox& OutboxOf(const notify::Destination& destination) {
    return outboxes_[sender_.target][destination.OutboxName()];
  }

  void Save() {
    notify::WriteOutboxes(file_, outboxes_);
    context_.store_state();
  }

  std::map<std::string, notify::News> NewsByDestination(const notify::Channel& channel) {
    const std::vector<config::Route>& routes = watch_.config().routes;
    std::map<std::string, notify::News> news;
    for (const std::string& name : notify::NamedDestinations(channel, routes)) news[name];
    // An owner's address is known only from an incident, and may still be owed its end.
    for (const auto& [outbox_name, outbox] : outboxes_[sender_.target]) {
      const std::string name = notify::DestinationOf(channel, outbox_name);
      if (!name.empty() && (!outbox.pending.empty() || !outbox.announced.empty())) news[name];
    }
    const auto destinations_of = [&](const Json& incident) {
      std::set<std::string> names =
          notify::RoutedTo(routes, channel.name, watch_.manifest(), incident);
      return names.empty() ? notify::DefaultsOf(channel) : names;
    };
    for (const Json& incident : news_.at("incidents")) {
      const std::set<std::string> names = destinations_of(incident);
      for (const std::string& name : names) news[name].open.push_back(incident);
      if (!names.empty()) continue;
      context_.progress.Warn(
          fmt::format("No route takes the incident in {} to {}. Set {} for such incidents.",
                      TextOf(incident, "root"), channel.title, channel.variable));
    }
    for (const Json& incident : news_.at("resolved")) {
      const bool was_announced = std::ranges::any_of(news, [&](const auto& entry) {
        return OutboxOf({channel, entry.first}).announced.contains(incident.at("id"));
      });
      // Whoever heard of it hears of its end, by AddUnseenEndings.
      for (const std::string& name :
           was_announced ? std::set<std::string>() : destinations_of(incident))
        news[name].resolved.push_back(incident);
    }
    return news;
  }

  // An incident that was announced may have ended in this run, or in one that sent no alerts.
  void AddUnseenEndings(notify::Outbox& outbox, notify::News& news) {
    std::erase_if(outbox.announced, [&](const auto& entry) {
      return store::HasState(history_, entry.first, cause::State::kAccepted) ||
             store::HasState(history_, entry.first, cause::State::kMerged);
    });
    for (const auto& [id, incident] : outbox.announced) {
      if (store::HasState(history_, id, cause::State::kResolved)) news.resolved.push_back(incident);
    }
  }

  void Send(const notify::Destination& destination) {
    notify::Outbox& outbox = OutboxOf(destination);
    notify::Delivery delivery;
    std::unique_ptr<notify::Line> line;
    try {
      line = destination.Connect(context_.host, options_.timeout_seconds);
    } catch (const Error& error) {
      if (outbox.pending.empty()) return;
      delivery.problem = error.what();  // Its route has been taken away since.
    }
    if (line) delivery = notify::Deliver(destination.channel, *line, outbox, [&] { Save(); });
    check_.document["alerts"].push_back(Receipt(destination, delivery, outbox));
    if (delivery.sent > 0)
      check_.text +=
          fmt::format("Sent {} to {}.\n", Count(delivery.sent, "alert"), destination.Title());
    if (outbox.pending.empty()) return;
    context_.progress.Warn(
        fmt::format("Could not send {} to {}: {} The next check with --{}-on will try again.",
                    Count(outbox.pending.size(), "alert"), destination.Title(), delivery.problem,
                    destination.channel.name));
  }

  const Context& context_;
  Watch& watch_;
  const AlertOptions& options_;
  Outcome& check_;
  store::Database& history_;
  fs::path file_;
  notify::Outboxes outboxes_;
  Json news_;
  notify::Sender sender_;
};

}  // namespace

Outcome CheckAndAlert(const Context& context, const CheckOptions& check,
                      const AlertOptions& options) {
  RequireUsableLink(options.report_url);
  if (ChannelsAskedFor(options).empty()) return Check(context, check);
  {
    const Session session(context, check.project);
    const config::Config config = config::Load(context.host, session.project().root);
    for (const notify::Channel* channel : ChannelsAskedFor(options))
      RequireSetUp(context.host, *channel, config.routes);
    notify::ReadOutboxes(session.state_dir() / kOutboxFile);
  }
  Outcome outcome = Check(context, check);
  if (check.dry_run) return outcome;
  Progress already_warned;
  Watch watch({context.host, already_warned}, check.project);
  Dispatch(context, watch, options, outcome).Run();
  return outcome;
}

Outcome TestAlerts(const Context& context, const ProjectOptions& project,
                   const AlertOptions& options) {
  RequireUsableLink(options.report_url);
  // The set-up can be tested from anywhere, before there is a project.
  std::optional<Session> session;
  try {
    session.emplace(context, project);
  } catch (const Error&) {
    if (!project.project.empty()) throw;
  }
  const config::Config config =
      session ? config::Load(context.host, session->project().root) : config::Config();
  std::vector<std::pair<notify::Destination, std::unique_ptr<notify::Line>>> lines;
  std::vector<std::string> variables;
  for (const notify::Channel& channel : notify::kChannels) {
    variables.emplace_back(channel.variable);
    for (const std::string& name : notify::NamedDestinations(channel, config.routes)) {
      const notify::Destination destination{channel, name};
      lines.emplace_back(destination, destination.Connect(context.host, options.timeout_seconds));
    }
  }
  if (lines.empty()) Fail("No webhook or address is set up. Set one of {}.", Join(variables, ", "));
  const Json alert = notify::MakeTestAlert(
      {session ? session->project().name : "", project.flags.target, options.report_url});
  Outcome outcome;
  for (const auto& [destination, line] : lines) {
    notify::Outbox outbox;
    outbox.pending.push_back(alert);
    const notify::Delivery delivery = notify::Deliver(destination.channel, *line, outbox, [] {});
    outcome.document["alerts"].push_back(Receipt(destination, delivery, {}));
    if (delivery.sent == 0) outcome.exit_code = kCannotTell;
    outcome.text += delivery.sent > 0
                        ? fmt::format("Sent a test message to {}.\n", destination.Title())
                        : fmt::format("Could not send a test message to {}: {}\n",
                                      destination.Title(), delivery.problem);
  }
  return outcome;
}

}  // namespace firedamp::app
