#pragma once

#include "sandbox/site.hpp"
#include "warehouse/server.hpp"

namespace firedamp::sandbox {

/// dbt builds in scratch schemas, one for each of the project's, and reads the user's raw tables
/// where they are. No build outlives the site.
std::unique_ptr<Site> MakeServerSite(const warehouse::Server& server, Host& host,
                                     const dbt::Profile& profile, const SiteOptions& options);

}  // namespace firedamp::sandbox
