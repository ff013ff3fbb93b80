#include "lineage/scope.hpp"

#include <fmt/core.h>

namespace firedamp::lineage {
namespace {

// The union of the meanings that a name may have.
class Meanings {
 public:
  void Add(Flow flow, bool exactly) {
    if (!exactly) flow.copy_of.reset();
    if (found_) {
      found_->Merge(flow);
    } else {
      found_ = std::move(flow);
    }
  }

  bool AddNamed(const Fields& fields, const std::string& name, bool exactly) {
    bool any = false;
    for (const Field& field : fields) {
      if (field.name != name) continue;
      Add(field.flow, exactly);
      any = true;
    }
    return any;
  }

  const std::optional<Flow>& found() const { return found_; }

 private:
  std::optional<Flow> found_;
};

// Returns whether the name is surely a column of this scope, and so hides those of outer ones.
bool AddColumns(const Scope& scope, const std::vector<std::string>& parts, Meanings& meanings) {
  bool sure = false;
  for (std::size_t at = 0; at + 1 < parts.size() && at <= 2; ++at) {
    for (const Source& source : scope.sources) {
      if (source.name != parts[at]) continue;
      sure |= meanings.AddNamed(source.fields, parts[at + 1], at + 2 == parts.size()) && at == 0;
    }
  }
  if (sure) return true;
  return meanings.AddNamed(scope.columns, parts[0], parts.size() == 1) && parts.size() == 1;
}

void AddWholeRowsAndUnlisted(const Scope& scope, const std::vector<std::string>& parts,
                             Meanings& meanings) {
  for (const Source& source : scope.sources) {
    if (source.unlisted) meanings.Add(*source.unlisted, false);
    if (parts.size() > 1 || source.name != parts[0]) continue;
    for (const Field& field : source.fields) meanings.Add(field.flow, false);
  }
}

}  // namespace

void Flow::Absorb(const Flow& other) {
  reads.insert(other.reads.begin(), other.reads.end());
  ungrouped.insert(other.ungrouped.begin(), other.ungrouped.end());
  multiplies.insert(other.multiplies.begin(), other.multiplies.end());
  guards.insert(other.guards.begin(), other.guards.end());
  is_row_number |= other.is_row_number;
  copy_of.reset();
}

void Flow::Merge(const Flow& other) {
  const std::optional<int> both = copy_of == other.copy_of ? copy_of : std::nullopt;
  Absorb(other);
  copy_of = both;
}

std::optional<Flow> Scope::Resolve(const std::vector<std::string>& parts) const {
  Meanings meanings;
  for (const Scope* scope = this; scope != nullptr; scope = scope->outer) {
    const bool sure = AddColumns(*scope, parts, meanings);
    if (!sure || (scope->aliases_compete && parts.size() == 1)) {
      meanings.AddNamed(scope->aliases, parts[0], parts.size() == 1);
    }
    if (sure) break;
    AddWholeRowsAndUnlisted(*scope, parts, meanings);
  }
  return meanings.found();
}

Fields Scope::Star(const std::string& table) const {
  std::vector<const Source*> meant;
  for (const Source& source : sources) {
    if (!table.empty() && source.name != table) continue;
    if (!source.fields_complete) throw NotFollowed("it selects * from a table function");
    meant.push_back(&source);
  }
  if (table.empty()) return columns;
  if (meant.size() != 1) throw NotFollowed(fmt::format("the columns of {}.* are unknown", table));
  return meant[0]->fields;
}

}  // namespace firedamp::lineage
