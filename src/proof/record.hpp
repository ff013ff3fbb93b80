#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "proof/fingerprint.hpp"

namespace firedamp::proof {

inline constexpr std::size_t kMostRecordBytes = 32 << 20;

/// What a complete hunt found out about the tests.
struct Findings {
  std::string catalogue;
  std::string catalogue_version;
  std::map<std::string, std::string> statuses;  ///< By test id: "alive", "dead", ...
  std::vector<std::string> shielded;            ///< Those of the dead tests that guard some code.

  std::vector<std::string> With(std::string_view status) const;
};

/// What `hunt --attest` writes. It holds no time and no path, so that attesting an unchanged
/// project again changes no byte.
struct Record {
  std::string project;
  Findings findings;
  Fingerprint fingerprint;
};

/// Why a hunt's report proves nothing about the whole project, or "" if it does.
std::string WhyPartial(const Json& hunt_report);

Findings FindingsOf(const Json& hunt_report);

std::string Serialise(const Record& record);

/// Throws Error, naming `where`, unless each entry is as some Serialise wrote it. Layout, key
/// order and line endings are free.
Record ParseRecord(std::string_view text, const std::string& where);

/// What has changed since `record`, the catalogue included.
std::vector<Change> ChangesSince(const Record& record, const Fingerprint& now,
                                 const std::string& catalogue_version);

}  // namespace firedamp::proof
