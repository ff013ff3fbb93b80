#pragma once

#include "dbt/manifest.hpp"
#include "dbt/profile.hpp"
#include "dbt/project.hpp"

namespace firedamp::dbt {

/// The project's run_results.json. Null or discarded if it is missing or damaged.
Json ReadLastRun(const Project& project);

/// Such as "dbt's last run skipped it, as the test paid failed", if the run that wrote the manifest
/// did not build this node. Otherwise empty.
std::string WhyNotBuilt(const Manifest& manifest, const Json& run_results, const std::string& id);

// A manifest does not say which target it is for. These look for evidence, and are false when
// there is none.

/// Whether run_results.json is of the run that wrote the manifest, and that ran on this target.
bool RanOnTarget(const Manifest& manifest, const Json& run_results, const Profile& profile);

/// Whether something is built in the target's own database and schema. The same target can lead
/// elsewhere under other environment variables, or in another profiles.yml.
bool BuildsInTarget(const Manifest& manifest, const Profile& profile);

}  // namespace firedamp::dbt
