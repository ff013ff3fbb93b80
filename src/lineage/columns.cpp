#include "lineage/columns.hpp"

namespace firedamp::lineage {

std::map<std::string, QueryLineage> Analyse(Host& /*host*/, const std::string& /*dialect*/,
                                            const std::vector<Query>& queries,
                                            const fs::path& /*cache_file*/) {
  std::map<std::string, QueryLineage> all;
  for (const Query& query : queries) {
    QueryLineage& lineage = all[query.id];
    lineage.unparsed_because = "only node lineage is available";
    for (const Parent& parent : query.parents) {
      for (const std::string& column : parent.columns) lineage.shaping.insert({parent.id, column});
    }
    for (const std::string& column : query.columns) lineage.outputs[column] = lineage.shaping;
  }
  return all;
}

}  // namespace firedamp::lineage
