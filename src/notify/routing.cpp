#include "notify/routing.hpp"

#include "config/routes.hpp"
#include "core/text.hpp"

namespace firedamp::notify {
namespace {

// Teams write an owner as a name, a list of names, or a mapping with `name` and `email`.
void AddOwners(const Json& owner, std::vector<std::string>& owners) {
  if (owner.is_string()) owners.emplace_back(Trim(owner.get<std::string>()));
  for (const Json& part : owner.is_structured() ? owner : Json()) AddOwners(part, owners);
}

bool Takes(const config::Route& route, const Ownership& ownership) {
  const auto holds = [](const std::vector<std::string>& globs, const config::Names& names) {
    return globs.empty() || std::ranges::any_of(names, [&](const std::string& name) {
             return !name.empty() && config::MatchesAny(globs, name);
           });
  };
  return holds(route.owner, ownership.owners) && holds(route.group, {ownership.group}) &&
         holds(route.tag, ownership.tags);
}

// The root first, if the project still has it.
std::vector<const dbt::Node*> NodesOfIncident(const dbt::Manifest& manifest, const Json& incident,
                                              bool with_downstream) {
  std::vector<const dbt::Node*> nodes = {manifest.Find(TextOf(incident, "root_id"))};
  if (with_downstream) {
    for (const Json& each : Member(incident, "downstream"))
      nodes.push_back(manifest.Find(TextOf(each, "node_id")));
    const std::vector<std::string> exposures = Strings(Member(incident, "exposures"));
    for (const auto& [id, node] : manifest.nodes) {
      if (node.kind == dbt::Kind::kExposure && Has(exposures, node.name)) nodes.push_back(&node);
    }
  }
  std::erase(nodes, nullptr);
  return nodes;
}

}  // namespace

Ownership OwnershipOf(const dbt::Manifest& manifest, const dbt::Node& node) {
  Ownership ownership{.group = TextOf(node.config, "group", TextOf(node.rest, "group")),
                      .tags = Strings(Member(node.rest, "tags"))};
  for (const Json* holder : {&Member(node.config, "meta"), &Member(node.rest, "meta"),
                             &Member(node.rest, "source_meta"), &node.rest}) {
    if (ownership.owners.empty()) AddOwners(Member(*holder, "owner"), ownership.owners);
  }
  if (ownership.owners.empty() && manifest.group_owners.contains(ownership.group))
    AddOwners(manifest.group_owners.at(ownership.group), ownership.owners);
  return ownership;
}

std::set<std::string> RoutedTo(const std::vector<config::Route>& routes, const std::string& channel,
                               const dbt::Manifest& manifest, const Json& incident) {
  std::set<std::string> destinations;
  for (const config::Route& route : routes) {
    if (!route.destinations.contains(channel)) continue;
    for (const dbt::Node* node : NodesOfIncident(manifest, incident, route.downstream)) {
      const Ownership ownership = OwnershipOf(manifest, *node);
      if (!Takes(route, ownership)) continue;
      for (const std::string& name : route.destinations.at(channel)) {
        if (channel != "email" || name != config::kOwnersAddress) {
          destinations.insert(name);
          continue;
        }
        std::ranges::copy_if(ownership.owners, std::inserter(destinations, destinations.end()),
                             config::IsEmailAddress);
      }
    }
  }
  return destinations;
}

}  // namespace firedamp::notify
