#include "suggest/properties.hpp"

#include <span>

#include "core/error.hpp"
#include "core/text.hpp"

namespace firedamp::suggest {
namespace {

using Lines = std::vector<std::string>;

// The [key, value] pair of an outline's mapping, or null.
const Json& PairOf(const Json& mapping, std::string_view key) {
  for (const Json& member : Member(mapping, "members")) {
    if (TextOf(member[0], "text") == key) return member;
  }
  static const Json kAbsent;
  return kAbsent;
}

bool IsNamed(const Step& step, const std::string& name) {
  return name == step.name ||
         (step.key == "columns" && !step.is_quoted && Lower(name) == Lower(step.name));
}

Lines Indented(const Lines& lines, std::size_t spaces) {
  Lines result;
  for (const std::string& line : lines) result.push_back(std::string(spaces, ' ') + line);
  return result;
}

void Append(Lines& lines, const Lines& more) {
  lines.insert(lines.end(), more.begin(), more.end());
}

// Where the last thing written in a node ends. A block's own end is wherever the next one begins.
std::pair<std::size_t, std::size_t> EndOf(const Json& node) {
  if (node.contains("text") || IsTrue(node, "flow")) return {node["end_line"], node["end_column"]};
  std::pair<std::size_t, std::size_t> end;
  for (const Json& item : Member(node, "items")) end = std::max(end, EndOf(item));
  for (const Json& member : Member(node, "members"))
    end = std::max({end, EndOf(member[0]), EndOf(member[1])});
  return end;
}

// What is still to be written: the entries in `missing`, one inside another, around the test.
class Addition {
 public:
  Addition(const Generic& test, const Style& style, std::size_t dash_indent)
      : test_(test), style_(style), dash_indent_(dash_indent) {}

  std::string KeyOf(std::span<const Step> missing) const {
    return missing.empty() ? style_.tests_key : missing[0].key;
  }

  Lines BlockItem(std::span<const Step> missing) const {
    if (missing.empty()) return ItemLines(test_, style_);
    Lines lines = {"- name: " + NameOf(missing[0])};
    if (missing[0].is_quoted) lines.emplace_back("  quote: true");
    Append(lines, Indented(BlockMember(missing.subspan(1)), 2));
    return lines;
  }

  Lines BlockMember(std::span<const Step> missing) const {
    Lines lines = {KeyOf(missing) + ":"};
    Append(lines, Indented(BlockItem(missing), dash_indent_));
    return lines;
  }

  std::string FlowItem(std::span<const Step> missing) const {
    if (!missing.empty()) {
      return fmt::format("{{name: {}, {}{}}}", NameOf(missing[0]),
                         missing[0].is_quoted ? "quote: true, " : "",
                         FlowMember(missing.subspan(1)));
    }
    if (test_.arguments.empty() && !test_.warns) return test_.name;
    Lines pairs;
    for (const auto& [key, value] : test_.arguments) {
      const bool holds_comma = value.ends_with(')') && Contains(value, ",");
      pairs.push_back(key + ": " + (holds_comma ? Dump(value) : value));
    }
    if (style_.nests_arguments && !pairs.empty())
      pairs = {"arguments: {" + Join(pairs, ", ") + "}"};
    if (test_.warns) pairs.emplace_back("config: {severity: warn}");
    return fmt::format("{{{}: {{{}}}}}", test_.name, Join(pairs, ", "));
  }

  std::string FlowMember(std::span<const Step> missing) const {
    return fmt::format("{}: [{}]", KeyOf(missing), FlowItem(missing));
  }

  std::size_t dash_indent() const { return dash_indent_; }

 private:
  static std::string NameOf(const Step& step) {
    return step.is_quoted ? Dump(step.name) : YamlText(step.name);
  }

  const Generic& test_;
  const Style& style_;
  std::size_t dash_indent_;
};

void InsertBelow(Draft& draft, const Json& node, const Lines& lines) {
  const auto [line, column] = EndOf(node);
  std::size_t before = column == 0 ? line : line + 1;
  while (before > 0 && draft.IsBlank(before - 1)) --before;
  draft.InsertLines(before, lines);
}

void InsertInFlow(Draft& draft, const Json& node, const std::string& text) {
  const Json& parts = node.contains("items") ? node["items"] : node["members"];
  if (parts.empty()) {
    draft.InsertText(node["end_line"], node["end_column"].get<std::size_t>() - 1, text);
    return;
  }
  const auto [line, column] = EndOf(node.contains("items") ? parts.back() : parts.back()[1]);
  draft.InsertText(line, column, ", " + text);
}

std::string TestsKeyIn(const Json& entry, const Style& style) {
  for (const char* key : {"data_tests", "tests"}) {
    if (entry.contains(key) || !PairOf(entry, key).is_null()) return key;
  }
  return style.tests_key;
}

void Insert(Draft& draft, const Json& mapping, std::span<const Step> path, const Addition& addition,
            const Style& style) {
  const Json& pair = PairOf(mapping, path.empty() ? TestsKeyIn(mapping, style) : path[0].key);
  if (pair.is_null()) {
    if (IsTrue(mapping, "flow")) return InsertInFlow(draft, mapping, addition.FlowMember(path));
    return InsertBelow(
        draft, mapping,
        Indented(addition.BlockMember(path), mapping.at("members").at(0)[0]["column"]));
  }
  const Json& list = pair[1];
  for (const Json& entry : Member(list, "items")) {
    const Json& name = PairOf(entry, "name");
    if (!path.empty() && !name.is_null() && IsNamed(path[0], TextOf(name[1], "text")))
      return Insert(draft, entry, path.subspan(1), addition, style);
  }
  if (IsTrue(list, "flow")) return InsertInFlow(draft, list, addition.FlowItem(path));
  const std::size_t dash = list.contains("items")
                               ? list["column"].get<std::size_t>()
                               : pair[0]["column"].get<std::size_t>() + addition.dash_indent();
  InsertBelow(draft, list, Indented(addition.BlockItem(path), dash));
}

// The document as it should read once `item` has been added. False if the test would not mean
// what it should there.
bool Expect(Json& document, const std::vector<Step>& path, const Json& item, const Style& style) {
  Json* entry = &document;
  for (const Step& step : path) {
    Json& list = (*entry)[step.key];
    const auto found = std::ranges::find_if(
        list, [&](const Json& each) { return IsNamed(step, TextOf(each, "name")); });
    if (found == list.end()) {
      entry = &list.emplace_back(Json{{"name", step.name}});
      if (step.is_quoted) (*entry)["quote"] = true;
    } else {
      entry = &*found;
    }
    if (step.is_quoted && !IsTrue(*entry, "quote")) return false;
  }
  (*entry)[TestsKeyIn(*entry, style)].push_back(item);
  return true;
}

// Whether a list's dashes stand under its key, or further in.
std::size_t DashIndentOf(const Json& outline) {
  for (const Json& member : Member(outline, "members")) {
    if (member[1].contains("items") && !IsTrue(member[1], "flow"))
      return member[1]["column"].get<std::size_t>() - member[0]["column"].get<std::size_t>();
  }
  return 2;
}

}  // namespace

std::vector<std::string> ItemLines(const Generic& test, const Style& style) {
  if (test.arguments.empty() && !test.warns) return {"- " + test.name};
  Lines lines = {"- " + test.name + ":"};
  if (style.nests_arguments && !test.arguments.empty()) lines.emplace_back("    arguments:");
  for (const auto& [key, value] : test.arguments)
    lines.push_back(fmt::format("{}{}: {}", style.nests_arguments ? "      " : "    ", key, value));
  if (test.warns) Append(lines, {"    config:", "      severity: warn"});
  return lines;
}

bool AddTest(Host& host, Draft& draft, const std::vector<Step>& path, const Generic& test,
             const Style& style) {
  const auto read = [&](const char* service, const std::string& text) {
    return host.Call(service, {{"text", text}, {"where", "a properties file"}});
  };
  Draft edited = draft;
  if (edited.size() == 0) edited.InsertLines(0, {"version: 2"});
  try {
    Json expected = read("yaml_files.parse", edited.Text());
    const Json item = read("yaml_files.parse", Join(ItemLines(test, style), "\n")).at(0);
    if (!Expect(expected, path, item, style)) return false;
    const Json outline = read("yaml_files.outline_text", edited.Text());
    Insert(edited, outline, path, Addition(test, style, DashIndentOf(outline)), style);
    if (read("yaml_files.parse", edited.Text()) != expected) return false;
  } catch (const Error&) {
    return false;  // The edit is not YAML.
  } catch (const Json::exception&) {
    return false;  // The file is not shaped as dbt's are.
  } catch (const std::out_of_range&) {
    return false;  // The parser counts lines differently, as it does after a lone carriage return.
  }
  draft = std::move(edited);
  return true;
}

}  // namespace firedamp::suggest
