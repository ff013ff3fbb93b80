#include <fmt/core.h>

#include "core/text.hpp"
#include "report/ci_formats.hpp"

namespace firedamp::report {
namespace {

constexpr std::size_t kMostBytesInASection = 12000;  // A comment on GitHub holds 65,536 characters.

std::string MarkdownText(std::string_view text) {
  std::string safe;
  for (const char c : Printable(OneLine(text, 600))) {
    if (Contains("\\`*_[]<>|&~$#", std::string_view(&c, 1))) safe += '\\';
    safe += c;
    // A zero-width space keeps data from mentioning a person or an issue, or becoming a link.
    if (c == '@' || c == '#' || safe.ends_with(":/") || safe.ends_with("www")) safe += "&#8203;";
  }
  return safe;
}

std::string MarkdownCode(std::string_view text) {
  const std::string code = Printable(OneLine(text, 200));
  std::string fence = "`";
  while (Contains(code, fence)) fence += '`';
  return fence.size() == 1 ? fence + code + fence : fmt::format("{0} {1} {0}", fence, code);
}

std::string MarkdownItem(const CiItem& item, const std::filesystem::path& project) {
  std::string line = "- " + MarkdownCode(item.name);
  if (!item.file.empty()) {
    const std::string path = PathOf(item, project);
    line += " in " + MarkdownCode(item.line > 0 ? fmt::format("{}:{}", path, item.line) : path);
  }
  if (item.status == CiItem::Status::kAccepted) line += " (accepted)";
  return line + ": " + MarkdownText(item.message) + "\n";
}

// What fails the run comes first, and a section with nothing that does is folded.
std::string MarkdownSection(std::vector<CiItem> items, const std::filesystem::path& project) {
  std::ranges::stable_sort(items, {}, &CiItem::status);
  std::string list;
  std::size_t shown = 0;
  while (shown < items.size() && list.size() < kMostBytesInASection) {
    list += MarkdownItem(items[shown++], project);
  }
  if (shown < items.size()) list += fmt::format("- and {} more\n", items.size() - shown);
  const std::string heading = fmt::format("{} ({})", items[0].rule->heading, items.size());
  if (items[0].status == CiItem::Status::kFailed)
    return fmt::format("\n### {}\n\n{}", heading, list);
  return fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n", heading, list);
}

}  // namespace

std::string Markdown(const CiSummary& summary, const std::filesystem::path& project) {
  const char* verdict = summary.exit_code == 0   ? "passed"
                        : summary.exit_code == 1 ? "failed"
                                                 : "cannot tell";
  std::string text = fmt::format("## Firedamp {}: {}\n\n{}\n", summary.command, verdict,
                                 MarkdownText(summary.trouble + " " + summary.headline));
  for (const std::string& caveat : summary.caveats) text += "\n> " + MarkdownText(caveat) + "\n";
  std::vector<std::vector<CiItem>> sections;
  for (const CiItem& item : summary.items) {
    if (item.status == CiItem::Status::kPassed) continue;
    auto section =
        std::ranges::find(sections, item.rule, [](const auto& items) { return items[0].rule; });
    if (section == sections.end()) section = sections.emplace(sections.end());
    section->push_back(item);
  }
  for (std::vector<CiItem>& items : sections) text += MarkdownSection(std::move(items), project);
  return text;
}

}  // namespace firedamp::report
