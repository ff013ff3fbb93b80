#include "notify/http.hpp"

#include <charconv>

#include "core/error.hpp"
#include "core/process.hpp"
#include "core/text.hpp"

namespace firedamp::notify {
namespace {

constexpr int kTooManyRequests = 429;

// The socket library would take a larger number modulo 65,536, and post to another port.
bool HasUsablePort(std::string_view url) {
  url.remove_prefix(url.find("://") + 3);
  url = url.substr(0, url.find_first_of("/?#"));
  const std::size_t colon = url.find_last_of(":]@");
  if (colon == std::string_view::npos || url[colon] != ':' || url.ends_with(':')) return true;
  std::uint16_t port = 0;
  const char* end = url.data() + url.size();
  return std::from_chars(url.data() + colon + 1, end, port).ptr == end && port > 0;
}

}  // namespace

bool IsWebAddress(std::string_view text) {
  const std::string lower = Lower(text);
  return (lower.starts_with("https://") || lower.starts_with("http://")) &&
         std::ranges::all_of(text, [](unsigned char byte) { return byte > ' ' && byte < 0x7F; });
}

Reply ReplyTo(int status, std::optional<double> retry_after, const std::string& variable) {
  if (status >= 200 && status < 300) return {.outcome = Reply::Outcome::kArrived};
  const std::string advice =
      status == kTooManyRequests ? "It is limiting the rate of messages."
      : status >= 500            ? "The fault is on its side."
      : status < 400
          ? fmt::format("Redirects are not followed: put the final address in {}.", variable)
          : fmt::format("Check that {} names a live webhook of this kind.", variable);
  return {
      Has(std::array{400, 413, 422}, status) ? Reply::Outcome::kRefused : Reply::Outcome::kFailed,
      fmt::format("the server answered HTTP {}. {}", status, advice),
      status == kTooManyRequests ? retry_after.value_or(1) : retry_after};
}

HttpLine::HttpLine(Host& host, std::string variable, double timeout_seconds)
    : host_(host),
      variable_(std::move(variable)),
      url_(Trim(GetEnv(variable_).value_or(""))),
      timeout_seconds_(timeout_seconds) {
  if (url_.empty()) {
    Fail(
        "Alerts need the webhook's URL. Set {} in the environment, and try it with `firedamp "
        "alert-test`.",
        variable_);
  }
  if (!IsWebAddress(url_)) {
    Fail("{} is not a URL. It must start with https:// or http://, with no quotes or spaces.",
         variable_);
  }
  if (!HasUsablePort(url_))
    Fail("The port in {} is not a number from 1 to 65535. Correct it, or leave it out.", variable_);
}

Reply HttpLine::Post(const Json& payload) {
  const Json answer = host_.Call(
      "web.post", {{"url", url_}, {"body", Dump(payload)}, {"timeout", timeout_seconds_}});
  if (!answer.contains("status")) {
    return {.problem = fmt::format("there was no answer ({}). Check {} and the network.",
                                   TextOf(answer, "failure"), variable_)};
  }
  const Json& wait = Member(answer, "retry_after");
  return ReplyTo(answer["status"],
                 wait.is_number() ? std::optional(wait.get<double>()) : std::nullopt, variable_);
}

}  // namespace firedamp::notify
