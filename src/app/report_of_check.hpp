#pragma once

#include "app/session.hpp"
#include "report/html_page.hpp"

namespace firedamp::app {

/// Adds to the page the incidents in the saved report of a check, and from the history their charts
/// and graphs and each column's past. If the history cannot be read, it says so and goes without.
/// `check` is brought up to date with what has been accepted, masked or left out.
void AddCheck(const Context& context, ProjectOptions project, Json& check,
              report::PageContent& page);

}  // namespace firedamp::app
