#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "dbt/code_digest.hpp"

namespace firedamp::proof {

/// All that could change a test's verdict, short of the data in sources. The keys are the ids of
/// nodes, macros and functions, "var.NAME", "env.NAME" and "project".
using Fingerprint = std::map<std::string, dbt::Digests>;

/// What a fingerprint needs besides the manifest.
struct Surroundings {
  fs::path root;
  Json settings;  ///< dbt_project.yml.
  Json vars;      ///< As dbt::ProjectVars returns them.
  std::string adapter;
  std::function<std::string(const dbt::Node&)> digest_seed;
  std::function<std::optional<std::string>(const std::string&)> get_env;
};

Fingerprint TakeFingerprint(Host& host, const dbt::Manifest& manifest,
                            const Surroundings& surroundings);

struct Change {
  std::string id;
  std::string how;   ///< "added", "removed" or "changed".
  std::string text;  ///< "model orders: its SQL changed"
};

/// By id. Empty exactly when the two are equal.
std::vector<Change> Compare(Fingerprint before, Fingerprint now);

/// "test.shop.unique_orders_id.9a1e5c03b2" as "unique_orders_id".
std::string ShortName(const std::string& id);

}  // namespace firedamp::proof
