#pragma once

#include <functional>
#include <optional>
#include <string>

namespace firedamp::warehouse {

/// Runs `step`. If the engine rejects its SQL or its values, returns the complaint on one line.
/// Any other failure says nothing about the data, and is thrown.
std::optional<std::string> Refusal(const std::function<void()>& step);

}  // namespace firedamp::warehouse
