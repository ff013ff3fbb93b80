#include "suggest/subject.hpp"

#include "core/text.hpp"
#include "faults/usual_test.hpp"

namespace firedamp::suggest {

std::string SubjectColumn::Spelled() const { return needs_quotes ? facts.column.Quoted() : name(); }

bool SubjectColumn::IsAboutTheLoad() const {
  return (name().starts_with('_') && Lower(name()) != "_id") || Lower(name()).starts_with("dbt_") ||
         (HasDate(facts.holds) && faults::IsNamedAsStamp(name()));
}

std::string SubjectColumn::Value() const {
  return ReplaceAll(facts.Value(), facts.column.Quoted(), Spelled());
}

}  // namespace firedamp::suggest
