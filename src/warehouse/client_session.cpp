#include "warehouse/client_session.hpp"

#include "core/text.hpp"
#include "warehouse/server.hpp"

namespace firedamp::warehouse {

ClientSession::ClientSession(Host& host, ClientSpec spec, const Json& target, bool read_only)
    : ServerConnection(spec.dialect), host_(host), spec_(std::move(spec)) {
  const Json reply = host.Call(
      "sessions.connect", {{"client", spec_.module}, {"target", target}, {"read_only", read_only}});
  if (reply.contains("failure")) {
    throw SqlError(SqlError::Kind::kUnavailable,
                   fmt::format("Cannot connect to {}: {}\nCheck that the server is up, and the "
                               "profile with `dbt debug`.",
                               spec_.title, OneLine(TextOf(reply["failure"], "message"), 400)));
  }
  session_ = reply["value"];
}

Json ClientSession::Checked(Json reply) const {
  if (!reply.contains("failure")) return std::move(reply["value"]);
  const Json& told = reply["failure"];
  const ClientFailure failure{TextOf(told, "message"), TextOf(told, "state"), TextOf(told, "code")};
  // A client reconnects unasked, so a restart may show only as a scratch table that has gone.
  const std::string first_line = Lower(failure.message.substr(0, failure.message.find('\n')));
  const bool scratch_is_gone =
      Contains(first_line, kScratchPrefix) &&
      ContainsAny(first_line,
                  {"does not exist", "not found:", "view_not_found", "schema_not_found"});
  throw SqlError(spec_.is_rejection(failure) && !scratch_is_gone ? SqlError::Kind::kRejected
                                                                 : SqlError::Kind::kUnavailable,
                 failure.message);
}

void ClientSession::Execute(const std::string& sql) {
  ForEachRow(sql, [](const Row&) {});
}

void ClientSession::ForEachRow(const std::string& sql, const std::function<void(Row)>& visit) {
  NoteStatement(sql);
  cancelled_ = false;
  for (Json request = {{"session", session_}, {"sql", sql}};; request.erase("sql")) {
    Json reply = host_.Call("sessions.fetch", request);
    // A cancelled query may also just end early.
    if (cancelled_) throw SqlError(SqlError::Kind::kCancelled, "The query was cancelled.");
    const Json page = Checked(std::move(reply));
    for (const Json& values : page["rows"]) {
      Row row;
      for (const Json& value : values)
        row.push_back(value.is_null() ? std::nullopt : std::optional(value.get<std::string>()));
      visit(std::move(row));
    }
    if (page["bytes_billed"].is_number()) bytes_billed_ = page["bytes_billed"].get<std::int64_t>();
    if (IsTrue(page, "last")) return;
  }
}

Json ClientSession::AskClient(std::string_view service, const Json& request) {
  return Checked(host_.Call("sessions.ask",
                            {{"session", session_}, {"service", service}, {"request", request}}));
}

void ClientSession::Cancel() {
  cancelled_ = true;
  Tell("sessions.cancel");
}

}  // namespace firedamp::warehouse
