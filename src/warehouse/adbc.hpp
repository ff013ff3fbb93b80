#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "warehouse/connection.hpp"

namespace firedamp::warehouse {

struct AdbcSource {
  std::string library;  ///< Path of the shared library that holds the driver.
  std::string entry_point;
  std::map<std::string, std::string> options;
  /// Sorts a failure by the engine's message and SQLSTATE (empty if it gave none).
  SqlError::Kind (*classify)(std::string_view message, std::string_view sqlstate);
};

/// Opens a database of its own, and one connection to it.
std::unique_ptr<Connection> ConnectAdbc(const AdbcSource& source);

/// One more connection to the database of `other`, which came from ConnectAdbc.
std::unique_ptr<Connection> ConnectBeside(const Connection& other);

}  // namespace firedamp::warehouse
