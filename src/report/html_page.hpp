#pragma once

#include <map>
#include <string>

#include "report/caveats.hpp"

namespace firedamp::report {

/// All that the HTML report shows.
struct PageContent {
  std::string project;
  std::string summary;  ///< Plain text, for a viewer that runs no script.
  Json data;            ///< What page/data.js reads.
  /// JSON text by element id. The page parses one only when it shows it.
  std::map<std::string, std::string> blocks;
  std::map<std::string, Caveats> caveats;  ///< By command, until they are put in `data`.
  bool has_charts = false;
  bool has_graphs = false;
};

/// One file that loads nothing. It carries only the libraries that it needs.
std::string HtmlPage(const PageContent& content);

}  // namespace firedamp::report
