#include "report/html_page.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/html_assets.hpp"

namespace firedamp::report {
namespace {

std::string HtmlText(std::string_view text) {
  return ReplaceAll(ReplaceAll(ReplaceAll(Printable(text), "&", "&amp;"), "<", "&lt;"), ">",
                    "&gt;");
}

// With no "<" in it, the text can neither end its element nor open a comment.
std::string JsonElement(std::string_view id, std::string_view json) {
  return fmt::format("<script type=\"application/json\" id=\"{}\">{}</script>\n", id,
                     ReplaceAll(json, "<", "\\u003c"));
}

std::string LibraryElements(std::string_view name, std::string_view packed,
                            std::string_view licence) {
  return fmt::format(
      "<template class=\"licence\" title=\"{0}\">{1}</template>\n"
      "<script type=\"application/gzip\" id=\"library-{0}\">{2}</script>\n",
      name, HtmlText(licence), packed);
}

// One pass, so that a slot's name in the project's own text is left alone.
std::string FillSlots(std::string_view page, const std::map<std::string, std::string>& slots) {
  std::string filled;
  for (std::size_t at = 0; (at = page.find('@')) != std::string_view::npos;) {
    filled += page.substr(0, at);
    page.remove_prefix(at);
    const auto slot =
        std::ranges::find_if(slots, [&](const auto& each) { return page.starts_with(each.first); });
    filled += slot == slots.end() ? "@" : slot->second;
    page.remove_prefix(slot == slots.end() ? 1 : slot->first.size());
  }
  return filled.append(page);
}

}  // namespace

std::string HtmlPage(const PageContent& content) {
  std::string data = JsonElement("report-data", Dump(content.data));
  for (const auto& [id, json] : content.blocks) data += JsonElement(id, json);
  if (content.has_charts)
    data += LibraryElements("Plotly", assets::kPlotly, assets::kPlotlyLicence);
  if (content.has_graphs) data += LibraryElements("dagre", assets::kDagre, assets::kDagreLicence);
  return FillSlots(assets::kPage, {{"@project@", HtmlText(content.project)},
                                   {"@summary@", HtmlText(content.summary)},
                                   {"@version@", FIREDAMP_VERSION},
                                   {"@data@", std::move(data)}});
}

}  // namespace firedamp::report
