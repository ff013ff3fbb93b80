#pragma once

#include <atomic>

#include "core/host.hpp"
#include "warehouse/server_connection.hpp"

namespace firedamp::warehouse {

/// What a vendor's Python client says of a failed statement. Any member but `message` may be empty.
struct ClientFailure {
  std::string message;
  std::string state;  ///< The SQLSTATE, or the engine's own class of error.
  std::string code;
};

struct ClientSpec {
  std::string module;  ///< Under python/firedamp/_host/clients.
  std::string title;   ///< The engine's name, for people.
  const ServerDialect& dialect;
  /// Whether the failure blames the SQL or the values.
  bool (*is_rejection)(const ClientFailure&);
};

/// A session that Python keeps, and whose rows it hands over a page at a time.
class ClientSession : public ServerConnection {
 public:
  /// Throws SqlError if the server cannot be reached, or will not let the user in.
  ClientSession(Host& host, ClientSpec spec, const Json& target, bool read_only);
  ClientSession(const ClientSession&) = delete;
  ClientSession& operator=(const ClientSession&) = delete;
  ~ClientSession() override { Tell("sessions.close"); }

  void Execute(const std::string& sql) override;
  void ForEachRow(const std::string& sql, const std::function<void(Row)>& visit) override;
  Json AskClient(std::string_view service, const Json& request) override;
  std::optional<std::int64_t> BytesBilled() const override { return bytes_billed_; }
  void Cancel() override;

 private:
  Json Checked(Json reply) const;
  void Tell(std::string_view service) noexcept { host_.Call(service, {{"session", session_}}); }

  Host& host_;
  ClientSpec spec_;
  Json session_;
  std::optional<std::int64_t> bytes_billed_;
  std::atomic<bool> cancelled_ = false;
};

}  // namespace firedamp::warehouse
