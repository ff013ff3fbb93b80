#pragma once

#include <string>
#include <vector>

#include "app/session.hpp"

namespace firedamp::cli {

/// The command line: prints the outcome or the error, and returns the exit code.
int Main(Host& host, const std::vector<std::string>& arguments);

/// The same commands for the Python API: prints nothing, and throws where Main reports an error.
app::Outcome Call(Host& host, const std::vector<std::string>& arguments);

}  // namespace firedamp::cli
