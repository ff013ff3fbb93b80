#pragma once

#include "dbt/manifest.hpp"
#include "dbt/profile.hpp"

namespace firedamp::sandbox {

/// Runs `dbt compile` on a private copy of the project and its warehouse, made under `state_dir`
/// and removed afterwards. Throws Error if the project does not compile.
dbt::Manifest CompileInCopy(Host& host, const dbt::Project& project, const dbt::Profile& profile,
                            const fs::path& state_dir);

}  // namespace firedamp::sandbox
