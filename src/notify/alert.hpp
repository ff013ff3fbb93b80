#pragma once

#include <string>

#include "core/json.hpp"

namespace firedamp::notify {

/// Who is speaking.
struct Sender {
  std::string project;
  std::string target;
  std::string report_url;        ///< Empty for no link.
  Json caveats = Json::array();  ///< As the check lists them.
};

/// The document that a webhook receives. `event` is "new", "reminder" or "resolved", and `incident`
/// is as `check --json` prints it.
Json MakeAlert(const Sender& sender, const std::string& event, const Json& incident);

/// The same with the event "test", and no incident.
Json MakeTestAlert(const Sender& sender);

}  // namespace firedamp::notify
