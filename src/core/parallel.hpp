#pragma once

#include <cstddef>
#include <functional>

namespace firedamp {

/// Calls `job(worker, item)` for each item below `items`, handing them out in order to at most
/// `threads` workers, numbered from 0. The first exception stops the rest, and is rethrown.
void ParallelFor(std::size_t items, int threads,
                 const std::function<void(int worker, std::size_t item)>& job);

}  // namespace firedamp
