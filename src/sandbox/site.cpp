#include "sandbox/site.hpp"

#include "sandbox/confine.hpp"
#include "sandbox/duckdb_site.hpp"
#include "sandbox/server_site.hpp"

namespace firedamp::sandbox {

std::optional<dbt::Manifest> Site::Confine(ProjectCopy& copy, Purpose /*purpose*/) {
  return sandbox::Confine(copy);
}

std::unique_ptr<Site> SiteFor(Host& host, const dbt::Project& project, const dbt::Profile& profile,
                              const SiteOptions& options) {
  if (const warehouse::Server* server = AsServer(warehouse::EngineFor(profile.adapter))) {
    return MakeServerSite(*server, host, profile, options);
  }
  return MakeDuckDbSite(host, project, profile, options);
}

}  // namespace firedamp::sandbox
