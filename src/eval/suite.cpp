#include "eval/suite.hpp"

#include "config/section.hpp"
#include "core/text.hpp"

namespace firedamp::eval {
namespace {

using config::Section;

profile::Moment MomentIn(Section& section, const std::string& key) {
  std::string text;
  section.Read(key, text);
  const std::optional<profile::Moment> moment = profile::ParseMoment(text);
  if (!moment) section.Refuse(key, "must be a date, or a date and a time");
  return *moment;
}

std::map<std::string, Span> ReadWindows(Section& top) {
  std::map<std::string, Span> windows;
  for (const auto& [name, entry] : top.Take("windows").items()) {
    Section window = top.Nested(entry, "windows." + name);
    int days = 1;
    window.Read("days", days, 1, 100'000);
    const profile::Seconds from = MomentIn(window, "from").seconds;
    windows[name] = {from, from + days * profile::kDay};
    window.Finish();
  }
  return windows;
}

Json WithSize(Json value, const Json& size) {
  if (value == "{size}") return size;
  if (value.is_string()) return ReplaceAll(value.get<std::string>(), "{size}", Dump(size));
  if (value.is_structured()) {
    for (Json& member : value) member = WithSize(std::move(member), size);
  }
  return value;
}

void ReadEdit(Section edit, Case& into) {
  if (edit.Holds("model")) {
    ModelEdit& model = into.models.emplace_back();
    edit.Read("model", model.model);
    edit.Read("replace", model.replace);
    edit.Read("with", model.with);
    edit.Read("day_column", model.day_column);
  } else {
    TableEdit& table = into.tables.emplace_back();
    edit.Read("table", table.table);
    edit.Read("column", table.column);
    edit.Read("select", table.select);
    edit.Choose("fault", table.drift.kind, faults::kDriftNames);
    edit.Read("by", table.drift.by, -1e9, 1e9);
    edit.Read("percent", table.drift.percent, 0.1, 100);
    edit.Read("value", table.drift.value);
  }
  edit.Finish();
}

Case ReadCase(Section entry, bool is_control) {
  Case read{.is_control = is_control, .same_rows = entry.Take("same_rows") == true};
  entry.Read("name", read.name);
  entry.Read("type", read.groups["type"]);
  entry.Read("threads", read.threads, 1, 64);
  for (const Json& edit : entry.Take("edits")) ReadEdit(entry.Nested(edit, "edits"), read);
  for (const Json& blame : entry.Take("expect")) {
    const std::vector<std::string> columns = Strings(Member(blame, "columns"));
    read.expected.insert({TextOf(blame, "root"), {columns.begin(), columns.end()}});
  }
  if (read.expected.empty() != is_control)
    entry.Refuse("expect", "belongs in every fault, and in no control");
  read.groups["layer"] = read.models.empty() ? "source" : read.tables.empty() ? "model" : "both";
  entry.Take("sizes");
  entry.Take("windows");
  entry.Finish();
  return read;
}

}  // namespace

Suite ParseSuite(const Json& document, const std::string& where) {
  Section top(document, where);
  Suite suite{.as_of = MomentIn(top, "as_of")};
  top.Read("title", suite.title);
  top.Read("rows_per_size", suite.rows_per_size, 0.001, 100);
  const std::map<std::string, Span> windows = ReadWindows(top);
  for (const std::string list : {"faults", "controls"}) {
    for (const Json& entry : top.Take(list)) {
      const Json sizes = entry.value("sizes", Json{{"unsized", nullptr}});
      for (const auto& [label, size] : sizes.items()) {
        const Json sized = WithSize(entry, size);
        for (const std::string& window : Strings(entry.value("windows", Json("")))) {
          Case read = ReadCase(top.Nested(sized, list), list == "controls");
          read.groups["size"] = label;
          read.groups["window"] = window.empty() ? "all" : window;
          if (!window.empty()) {
            if (!windows.contains(window)) top.Refuse("windows", "does not define " + window);
            read.window = windows.at(window);
            read.name += fmt::format(" ({})", window);
          }
          suite.cases.push_back(std::move(read));
        }
      }
    }
  }
  top.Finish();
  return suite;
}

}  // namespace firedamp::eval
