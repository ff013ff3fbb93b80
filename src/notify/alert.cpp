#include "notify/alert.hpp"

#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::notify {
namespace {

constexpr int kAlertFormat = 1;
constexpr std::size_t kMostColumnsInTitle = 3;

Json Envelope(const Sender& sender, const std::string& event, const std::string& title,
              const std::string& view) {
  const std::string page = sender.report_url.substr(0, sender.report_url.find('#'));
  return {{"format", kAlertFormat},
          {"event", event},
          {"project", sender.project},
          {"target", sender.target},
          {"title", title},
          {"report_url", page.empty() ? Json() : Json(page + view)},
          {"caveats", sender.caveats},
          {"incident", nullptr}};
}

std::string PlaceOf(const Json& incident) {
  const std::vector<std::string> columns = Strings(Member(incident, "columns"));
  const std::string root = TextOf(incident, "root");
  if (columns.size() == 1) return root + "." + columns[0];
  return columns.empty() ? root
                         : fmt::format("{} ({})", root, ListSome(columns, kMostColumnsInTitle));
}

}  // namespace

Json MakeAlert(const Sender& sender, const std::string& event, const Json& incident) {
  const std::string id = TextOf(incident, "id");
  const std::string state =
      event == "resolved"
          ? "resolved"
          : TextOf(incident, "severity") +
                (event == "reminder" ? " incident, still open after its snooze" : " incident");
  Json alert = Envelope(sender, event, fmt::format("{}: {}", PlaceOf(incident), state),
                        "#incidents?id=" + id);
  // The evidence can run to megabytes, and is in the report.
  for (const char* key : {"id", "root", "root_id", "severity", "cause", "since", "diagnosis",
                          "segment", "query", "snooze"})
    alert["incident"][key] = Member(incident, key);
  for (const char* key : {"columns", "blast_radius", "exposures", "owners"})
    alert["incident"][key] = Strings(Member(incident, key));
  return alert;
}

Json MakeTestAlert(const Sender& sender) {
  return Envelope(sender, "test", "Firedamp can post here", "");
}

}  // namespace firedamp::notify
