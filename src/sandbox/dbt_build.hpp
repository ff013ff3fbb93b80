#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sandbox/containment.hpp"

namespace firedamp::sandbox {

/// Builds and tests the whole project in a new copy. Returns a record of the `manifest`, each
/// node's status and message under `results`, and the `dbt_seconds` that a build takes. If it
/// may adopt the user's own build, and does, the record has `is_users`.
Json BuildFromNothing(ProjectCopy& copy, Containment& containment, bool may_adopt);

/// Brings an earlier build and its record up to date with edits to models, tests and snapshots.
/// False if that cannot be relied on; the copy must then be built from nothing.
bool BuildWhatChanged(ProjectCopy& copy, Containment& containment, Json& record);

/// Runs the unit tests in a copy that has just been built. Returns, by id, each one's status, its
/// model's SQL, and the query that dbt compared the rows with.
Json RunUnitTests(const ProjectCopy& copy, Containment& containment);

/// Fills the copy and readies it for dbt. Returns the project, if that took parsing it.
std::optional<dbt::Manifest> PrepareCopy(ProjectCopy& copy, Containment& containment,
                                         Purpose purpose);

/// The nodes whose history would change what a build gives: snapshots and incremental models.
std::vector<const dbt::Node*> NodesWithHistory(const dbt::Manifest& manifest);

/// For each source that is really a seed, model or snapshot of the project, that node's id.
std::map<std::string, std::string> BuiltSources(const dbt::Manifest& manifest,
                                                const ProjectCopy& copy);

/// The arguments of a full refresh that leaves out nodes of these types.
std::vector<std::string> BuildArguments(const std::vector<std::string>& excluded_types);

/// Builds the nodes that sources name, since dbt does not know that they must come first.
void BuildBehindSources(const dbt::Runner& runner, const dbt::Manifest& manifest,
                        const ProjectCopy& copy, bool with_seeds);

}  // namespace firedamp::sandbox
