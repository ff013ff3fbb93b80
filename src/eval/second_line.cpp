#include "eval/second_line.hpp"

#include "core/parallel.hpp"

namespace firedamp::eval {

void AddMonitor(const Monitor& monitor, const hunt::Plan& plan, Progress& progress, Json& report) {
  std::map<std::string, const sandbox::Edit*> edits;
  for (const hunt::Planned& planned : plan.corruptions) edits[planned.result.id] = &planned.edit;
  std::vector<Json*> survivors;
  for (Json& corruption : report["corruptions"]) {
    corruption["noticed_by"] = corruption["verdict"] == "KILLED" ? Json("test") : Json();
    if (corruption["verdict"] == "SURVIVED") survivors.push_back(&corruption);
  }
  const Alarms standing = AlarmsBetween(monitor.clean(), monitor.clean(), monitor.config());
  progress.Stage("Showing the monitor what the tests missed", survivors.size());
  ParallelFor(survivors.size(), monitor.sandbox().threads(), [&](int worker, std::size_t at) {
    Json& corruption = *survivors[at];
    const Aftermath aftermath = monitor.Plant(worker, {{*edits.at(corruption["id"])}});
    if (aftermath.trouble.empty()) {
      const Alarms alarms = Beyond(standing, monitor.AlarmsAfter(aftermath));
      corruption["noticed_by"] = alarms.empty() ? "nothing" : "monitor";
      corruption["incidents"] = ToJson(alarms);
    } else {
      corruption["monitor_detail"] = aftermath.trouble;
    }
    progress.Step();
  });
  const auto count = [&](const Json& who) {
    return std::ranges::count_if(survivors,
                                 [&](Json* each) { return (*each)["noticed_by"] == who; });
  };
  Json& totals = report["monitor"] = {{"caught_by_test", report["mutations_caught"]},
                                      {"caught_only_by_monitor", count("monitor")},
                                      {"caught_by_nothing", count("nothing")},
                                      {"unknown", count(nullptr)},
                                      {"not_measured", Json::array()}};
  for (const auto& [name, why] : monitor.blind_spots())
    totals["not_measured"].push_back({{"node", name}, {"why", why}});
}

}  // namespace firedamp::eval
