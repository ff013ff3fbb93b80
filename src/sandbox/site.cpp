#include "sandbox/site.hpp"

#include "sandbox/duckdb_site.hpp"
#include "warehouse/duckdb.hpp"

namespace firedamp::sandbox {

std::unique_ptr<Site> SiteFor(Host& host, const dbt::Project& project, const dbt::Profile& profile,
                              const SiteOptions& options) {
  if (&warehouse::EngineFor(profile.adapter) != &warehouse::DuckDb()) {
    Fail("A hunt cannot be contained on {}. Pass --target with a DuckDB target.", profile.adapter);
  }
  return MakeDuckDbSite(host, project, profile, options);
}

}  // namespace firedamp::sandbox
