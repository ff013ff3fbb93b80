#include <fmt/core.h>

#include "cli/command.hpp"
#include "core/text.hpp"

namespace firedamp::cli {
namespace {

struct FlagInfo {
  std::string name;  ///< Without its dashes.
  std::string help;
  bool takes_value = false;
  std::vector<std::string> choices;
};

std::vector<FlagInfo> FlagsOf(const Command& command) {
  CLI::App parser;
  const Action owns_the_options = command.define(parser);
  std::vector<FlagInfo> flags = {{"json", "Print one JSON document"},
                                 {"quiet", "Show no progress"}};
  for (const CLI::Option* option : parser.get_options()) {
    if (option->get_lnames().empty() || option->get_group().empty()) continue;
    FlagInfo flag{option->get_lnames()[0], option->get_description(),
                  option->get_expected_min() > 0};
    // CLI11 describes a set of choices as "TEXT:{a,b}".
    const std::string type = option->get_type_name();
    if (const std::size_t open = type.find('{'); open != std::string::npos) {
      flag.choices = Split(type.substr(open + 1, type.find('}') - open - 1), ',');
    }
    flags.push_back(std::move(flag));
  }
  return flags;
}

std::string BashCompletion() {
  std::vector<std::string> names;
  std::string cases;
  for (const Command* command : AllCommands()) {
    names.push_back(command->name);
    std::vector<std::string> flags;
    for (const FlagInfo& flag : FlagsOf(*command)) {
      flags.push_back("--" + flag.name);
      if (flag.choices.empty()) continue;
      cases += fmt::format("    \"{} --{} \"*) offers='{}' ;;\n", command->name, flag.name,
                           Join(flag.choices, " "));
    }
    cases += fmt::format("    \"{} \"*\" -\"*) offers='{}' ;;\n", command->name, Join(flags, " "));
  }
  return fmt::format(R"sh(_firedamp() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} offers=
  case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD-1]}} $word" in
{}  esac
  [ "$COMP_CWORD" -eq 1 ] && offers='{} --help --version'
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
}}
complete -o default -F _firedamp firedamp
)sh",
                     cases, Join(names, " "));
}

std::string FishCompletion() {
  const auto quoted = [](const std::string& text) {
    return "'" + ReplaceAll(ReplaceAll(text, "\\", "\\\\"), "'", "\\'") + "'";
  };
  std::string script;
  for (const Command* command : AllCommands()) {
    script += fmt::format("complete -c firedamp -n __fish_use_subcommand -a {} -d {}\n",
                          command->name, quoted(command->summary));
    for (const FlagInfo& flag : FlagsOf(*command)) {
      const std::string value = !flag.choices.empty() ? " -xa " + quoted(Join(flag.choices, " "))
                                : flag.takes_value    ? " -r"
                                                      : "";
      script +=
          fmt::format("complete -c firedamp -n '__fish_seen_subcommand_from {}' -l {}{} -d {}\n",
                      command->name, flag.name, value, quoted(flag.help));
    }
  }
  return script;
}

Action DefineCompletion(CLI::App& parser) {
  const auto shell = std::make_shared<std::string>();
  parser.add_option("shell", *shell, "The shell")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));
  parser.footer(
      "Load it with: source <(firedamp completion bash), or: firedamp completion fish | source");
  return [shell](const app::Context&) {
    std::string script = *shell == "fish" ? FishCompletion() : BashCompletion();
    if (*shell == "zsh") script.insert(0, "autoload -U +X bashcompinit && bashcompinit\n");
    return app::Outcome{.document = {{"text", script}}, .text = script, .verbatim = true};
  };
}

const Command kCompletion(59, "completion", "Print a script that completes commands in a shell",
                          DefineCompletion);

}  // namespace
}  // namespace firedamp::cli
