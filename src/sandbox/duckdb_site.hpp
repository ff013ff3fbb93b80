#pragma once

#include "sandbox/site.hpp"

namespace firedamp::sandbox {

/// dbt builds in copies of the database files, and scratch relations live in memory.
std::unique_ptr<Site> MakeDuckDbSite(Host& host, const dbt::Project& project,
                                     const dbt::Profile& profile, const SiteOptions& options);

}  // namespace firedamp::sandbox
