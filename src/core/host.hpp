#pragma once

#include <string_view>

#include "core/files.hpp"
#include "core/json.hpp"

namespace firedamp {

/// What Python lends the core: libraries that exist only there, or that dbt itself reads with.
class Host {
 public:
  virtual ~Host() = default;

  /// Calls "module.function" under python/firedamp/_host, with the request's members as keyword
  /// arguments. Safe from any thread. Throws Error with the message of whatever Python raised.
  virtual Json Call(std::string_view service, const Json& request) = 0;
};

/// Reads YAML with the parser that dbt uses. An empty file is null.
inline Json ReadYamlFile(Host& host, const fs::path& path) {
  return host.Call("yaml_files.load", {{"path", path.string()}});
}

}  // namespace firedamp
