#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "cause/graph.hpp"

namespace firedamp::cause {

/// One watched node in one run.
struct Observation {
  profile::RelationProfile current;
  /// What it is compared with: the previous run, apart from what open incidents hold back.
  std::optional<profile::RelationProfile> reference;
  std::optional<Recipe> reference_recipe;
  std::optional<drift::Habits> habits;  ///< nullopt learns them from the reference alone.
  std::int64_t previous_run = 0;
  drift::Triangle earlier;
};

/// The watched nodes of one run, by id. A year of days for a thousand tables is too much to hold,
/// so they may be given as outlines, and read in full only while they are needed.
class Observations {
 public:
  using ById = std::map<std::string, Observation>;
  using Reader = std::function<Observation(const std::string& id)>;

  Observations() = default;
  Observations(std::initializer_list<ById::value_type> whole) : given_(whole) {}
  /// Nodes are then given as outlines: a current profile that has no slices or segments.
  explicit Observations(Reader read) : read_(std::move(read)) {}

  Observation& operator[](const std::string& id) { return given_[id]; }

  bool contains(const std::string& id) const { return given_.contains(id); }
  /// Only what an outline holds can be relied on here.
  const ById& outlines() const { return given_; }

  /// Valid until the node is released.
  const Observation& at(const std::string& id) const {
    if (const Observation& given = given_.at(id); !read_) return given;
    const auto found = read_so_far_.find(id);
    return (found != read_so_far_.end() ? found : read_so_far_.emplace(id, read_(id)).first)
        ->second;
  }
  void Release(const std::string& id) const { read_so_far_.erase(id); }

 private:
  ById given_;
  Reader read_;
  mutable ById read_so_far_;
};

}  // namespace firedamp::cause
