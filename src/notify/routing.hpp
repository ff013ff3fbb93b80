#pragma once

#include <set>

#include "config/config.hpp"
#include "dbt/manifest.hpp"

namespace firedamp::notify {

/// What dbt knows of whose a table or an exposure is.
struct Ownership {
  std::vector<std::string> owners;  ///< Names and email addresses.
  std::string group;
  std::vector<std::string> tags;
};

/// `meta.owner`, an exposure's `owner`, or failing those the owner of its group.
Ownership OwnershipOf(const dbt::Manifest& manifest, const dbt::Node& node);

/// The variables or addresses of `channel` to which the routes send an incident, as `check --json`
/// prints it. Empty if no route takes it.
std::set<std::string> RoutedTo(const std::vector<config::Route>& routes, const std::string& channel,
                               const dbt::Manifest& manifest, const Json& incident);

}  // namespace firedamp::notify
