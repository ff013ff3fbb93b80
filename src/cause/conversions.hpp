#pragma once

#include <string>

namespace firedamp::cause {

/// The change of unit that multiplies by `factor`, within a relative `tolerance`, such as "miles to
/// kilometres". Empty if there is none.
std::string ConversionLike(const std::string& column, double factor, double tolerance);

}  // namespace firedamp::cause
