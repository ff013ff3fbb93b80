#pragma once

#include <string>
#include <vector>

#include "hunt/report.hpp"

// What must be said beside a result. Every view takes these sentences, and writes none of its own.
namespace firedamp::report {

struct Caveat {
  enum class Kind {
    kScope,    ///< Something was left out, as was asked.
    kPartial,  ///< Something that was asked for could not be measured.
    kExcused,  ///< Some findings do not count.
    kNote,     ///< How to read the result.
    kFailure,  ///< Why the command exits 1.
  };

  Kind kind;
  std::string text;

  /// Whether it forbids saying that everything was measured.
  bool IsGap() const { return kind <= Kind::kPartial; }
};

using Caveats = std::vector<Caveat>;

Caveats CaveatsOf(const hunt::Report& report);
/// From the documents that `--json` prints.
Caveats CaveatsOfMutants(const Json& mutate);
Caveats CaveatsOfDiff(const Json& diff);
Caveats CaveatsOfCheck(const Json& check);

/// The key `caveats` of a document.
Json ToJson(const Caveats& caveats);

/// For a terminal: a blank line, and then a line for each. Empty if there are none.
std::string CaveatsText(const Caveats& caveats);

}  // namespace firedamp::report
