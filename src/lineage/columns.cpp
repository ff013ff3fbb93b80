#include "lineage/columns.hpp"

#include "core/interrupt.hpp"
#include "lineage/resolver.hpp"

namespace firedamp::lineage {
namespace {

QueryLineage NodeLineage(const Query& query, const std::string& because) {
  QueryLineage lineage{.unparsed_because = because};
  for (const Parent& parent : query.parents) {
    for (const std::string& column : parent.columns) lineage.shaping.insert({parent.id, column});
  }
  lineage.computed_on = lineage.shaping;
  for (const std::string& column : query.columns) lineage.outputs[column] = lineage.shaping;
  return lineage;
}

}  // namespace

std::map<std::string, QueryLineage> Analyse(Host& host, const std::string& dialect,
                                            const std::vector<Query>& queries,
                                            const fs::path& cache_file) {
  std::vector<std::string> sql;
  sql.reserve(queries.size());
  for (const Query& query : queries) sql.push_back(WithNamedParents(query));
  const std::vector<Parsed> parsed = ParseAll(host, dialect, sql, cache_file);
  std::map<std::string, QueryLineage> all;
  for (std::size_t at = 0; at < queries.size(); ++at) {
    ThrowIfInterrupted();
    const Query& query = queries[at];
    try {
      all[query.id] = Resolver(dialect, query, sql[at]).Follow(parsed[at].Tree());
    } catch (const NotFollowed& reason) {
      all[query.id] = NodeLineage(query, reason.what());
    }
  }
  return all;
}

}  // namespace firedamp::lineage
