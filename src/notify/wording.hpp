#pragma once

#include <string>
#include <vector>

#include "core/json.hpp"

// What an alert says to people, in plain text, whatever carries it.
namespace firedamp::notify {

/// What stands under the title.
std::vector<std::string> ParagraphsOf(const Json& alert);

/// The project, the target and the incident's id.
std::string FootnoteOf(const Json& alert);

}  // namespace firedamp::notify
