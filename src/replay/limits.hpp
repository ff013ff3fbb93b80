#pragma once

#include "core/host.hpp"
#include "replay/pipeline.hpp"

namespace firedamp::replay {

/// The `needs_dbt` of a model whose first run, a batch at a time, is all that replay cannot take.
inline constexpr const char* kIsMicrobatch = "it is a microbatch model";
inline constexpr const char* kQueriesData = "it queries data while it is compiled";
inline constexpr const char* kHasForeignKey = "its contract has a foreign key";

/// Marks, from their code, the units that only dbt can rebuild, and those that read the clock or
/// random numbers.
void MarkLimitsOfReplay(Host& host, const dbt::Manifest& manifest, Pipeline& pipeline);

/// Whether a hook, with the macros that it calls, may change data or how SQL is evaluated.
bool HasEffects(const std::string& hook);

}  // namespace firedamp::replay
