#pragma once

#include <functional>

#include "warehouse/engine.hpp"

namespace firedamp::profile {

/// One thing that Firedamp needs of an engine's SQL, tried on literal rows with a known answer.
struct Feature {
  std::string name;
  std::function<void(warehouse::Connection&)> attempt;  ///< Throws Error if it is not so.
};

/// None reads or writes a table. The engine must outlive them.
std::vector<Feature> FeaturesOf(const warehouse::Engine& engine);

}  // namespace firedamp::profile
