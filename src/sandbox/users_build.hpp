#pragma once

#include "sandbox/project_copy.hpp"

// Where the user has just run `dbt build` on DuckDB, the copy of their database already holds what
// a private build would make. Their compiled SQL and statuses then serve, if they can be shown to
// be of today's code. Replay still compares every table and test with that build.
namespace firedamp::sandbox {

struct UsersBuild {
  dbt::Manifest manifest;
  dbt::RunResults results;
  double seconds = 0;
};

/// nullopt unless it built every node, no file has changed since it began, and its SQL can depend
/// on nothing but those files.
std::optional<UsersBuild> FindUsersBuild(const ProjectCopy& copy);

/// Adds its SQL and results to a record whose manifest dbt has just written in the copy. False,
/// with the record unchanged, if the two manifests differ in any code or relation.
bool AdoptUsersBuild(const UsersBuild& build, const ProjectCopy& copy, Json& record);

}  // namespace firedamp::sandbox
