#include "suggest/subject.hpp"

#include "core/text.hpp"

namespace firedamp::suggest {

std::string SubjectColumn::Spelled() const {
  return needs_quotes ? warehouse::Quote(name()) : name();
}

std::string SubjectColumn::Value() const {
  return ReplaceAll(facts.Value(), warehouse::Quote(name()), Spelled());
}

}  // namespace firedamp::suggest
