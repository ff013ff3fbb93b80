#include "notify/email.hpp"

#include "config/routes.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/process.hpp"
#include "core/text.hpp"
#include "notify/wording.hpp"

namespace firedamp::notify {

Json EmailMessage(const Json& alert) {
  std::string body = Join(ParagraphsOf(alert), "\n\n") + "\n\n";
  if (const std::string url = TextOf(alert, "report_url"); !url.empty())
    body += fmt::format("The report: {}\n\n", url);
  const std::string project = TextOf(alert, "project");
  const std::string title = (project.empty() ? "" : "[" + project + "] ") + TextOf(alert, "title");
  return {{"subject", Printable(OneLine(title, 200))},
          {"body", Printable(body + FootnoteOf(alert)) + "\n"},
          {"id", TextOf(alert, "event") == "test" ? "" : Digest(Dump(alert))}};
}

SmtpLine::SmtpLine(Host& host, std::string address, double timeout_seconds) : host_(host) {
  const std::string url(Trim(GetEnv(kSmtpVariable).value_or("")));
  const std::string sender(Trim(GetEnv(kSenderVariable).value_or("")));
  if (host.Call("mail.names_a_server", {{"url", url}}) != true) {
    Fail(
        "Email needs a mail server. Set {} to smtp://USER:PASSWORD@HOST:587 or "
        "smtps://USER:PASSWORD@HOST:465, with any @, / or # in those percent-encoded.",
        kSmtpVariable);
  }
  if (!config::IsEmailAddress(sender))
    Fail("Email needs a sender. Set {} to an address, such as dbt@example.com.", kSenderVariable);
  request_ = {{"url", url},
              {"sender", sender},
              {"recipient", std::move(address)},
              {"timeout", timeout_seconds}};
}

Reply SmtpLine::Post(const Json& payload) {
  Json request = request_;
  request.update({{"subject", payload.at("subject")},
                  {"body", payload.at("body")},
                  {"message_id", payload.at("id")}});
  const Json answer = host_.Call("mail.send", request);
  if (answer.is_null()) return {.outcome = Reply::Outcome::kArrived};
  const std::string step = TextOf(answer, "step");
  const std::string code = TextOf(answer, "code");
  if (code.empty()) {
    return {.problem = fmt::format("there was no answer, or no secure one ({}). Check {}.",
                                   TextOf(answer, "failure"), kSmtpVariable)};
  }
  const std::map<std::string, std::string> advice = {
      {"login", fmt::format("Check the user and the password in {}.", kSmtpVariable)},
      {"sender", fmt::format("Check {}, and whether the server needs a login.", kSenderVariable)},
      {"recipient", "Check the address."}};
  return {.outcome = step == "message" && code.starts_with('5') ? Reply::Outcome::kRefused
                                                                : Reply::Outcome::kFailed,
          .problem = fmt::format("the server refused the {} with SMTP {}. {}", step, code,
                                 advice.contains(step) ? advice.at(step) : "See its log.")};
}

}  // namespace firedamp::notify
