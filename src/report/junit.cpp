#include <fmt/core.h>

#include "core/text.hpp"
#include "report/ci_formats.hpp"

namespace firedamp::report {
namespace {

std::string XmlText(std::string_view text) {
  std::string safe = Printable(text);
  for (const auto& [from, to] : {std::pair{"&", "&amp;"},
                                 {"<", "&lt;"},
                                 {">", "&gt;"},
                                 {"\"", "&quot;"},
                                 {"\n", "&#10;"},
                                 {"\xEF\xBF\xBE", ""},
                                 {"\xEF\xBF\xBF", ""}}) {
    safe = ReplaceAll(safe, from, to);
  }
  return safe;
}

std::string TestCase(const CiItem& item, const std::string& command,
                     const std::filesystem::path& project) {
  std::string xml = fmt::format(R"(    <testcase classname="firedamp.{}.{}" name="{}")", command,
                                item.rule->id, XmlText(item.name));
  if (!item.file.empty()) xml += fmt::format(R"( file="{}")", XmlText(PathOf(item, project)));
  if (item.line > 0) xml += fmt::format(R"( line="{}")", item.line);
  if (item.status == CiItem::Status::kPassed) return xml + "/>\n";
  const std::string message = XmlText(Trim(item.message));
  const std::string body =
      item.status == CiItem::Status::kFailed
          ? fmt::format(R"(<failure type="{0}" message="{1}">{1}</failure>)", item.rule->id,
                        message)
          : fmt::format(
                R"(<skipped message="{}{}"/>)",
                item.status == CiItem::Status::kSkipped ? "" : "Found, but does not fail the run: ",
                message);
  return fmt::format("{}>\n      {}\n    </testcase>\n", xml, body);
}

}  // namespace

std::string Junit(const CiSummary& summary, const std::filesystem::path& project) {
  std::string cases;
  for (const CiItem& item : summary.items) cases += TestCase(item, summary.command, project);
  const std::size_t errors = summary.trouble.empty() ? 0 : 1;
  if (errors > 0) {
    cases += fmt::format(R"(    <testcase classname="firedamp.{0}" name="{0}">
      <error message="Cannot tell">{1}</error>
    </testcase>
)",
                         summary.command, XmlText(summary.trouble));
  }
  if (!summary.caveats.empty())
    cases += fmt::format("    <system-out>{}</system-out>\n", XmlText(Join(summary.caveats, "\n")));
  const auto count = [&](CiItem::Status status) {
    return std::ranges::count(summary.items, status, &CiItem::status);
  };
  const auto failures = count(CiItem::Status::kFailed);
  const std::string totals =
      fmt::format(R"(name="firedamp {}" tests="{}" failures="{}" errors="{}")", summary.command,
                  summary.items.size() + errors, failures, errors);
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
  <testsuite {0} skipped="{1}">
{2}  </testsuite>
</testsuites>
)",
                     totals, summary.items.size() - failures - count(CiItem::Status::kPassed),
                     cases);
}

}  // namespace firedamp::report
