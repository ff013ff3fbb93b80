#include "dbt/profile.hpp"

#include <functional>
#include <regex>

#include "core/error.hpp"
#include "core/redaction.hpp"
#include "core/text.hpp"
#include "warehouse/duckdb/engine.hpp"

namespace firedamp::dbt {
namespace {

constexpr const char* kSecretPrefix = "DBT_ENV_SECRET";

fs::path FindProfilesFile(const Project& project) {
  std::vector<fs::path> folders;
  const std::string chosen = project.flags.profiles_dir.empty()
                                 ? FlagFromEnvironment("PROFILES_DIR").value_or("")
                                 : project.flags.profiles_dir;
  if (chosen.empty()) {
    folders = {project.root, fs::current_path(), fs::path(GetEnv("HOME").value_or("")) / ".dbt"};
  } else {
    folders = {project.root / chosen, fs::absolute(chosen)};
  }
  std::vector<std::string> tried;
  for (const fs::path& folder : folders) {
    if (fs::is_regular_file(folder / "profiles.yml")) {
      return (folder / "profiles.yml").lexically_normal();
    }
    if (!Has(tried, folder.string())) tried.push_back(folder.string());
  }
  Fail("There is no profiles.yml in {}. Pass --profiles-dir with the folder that holds it.",
       Join(tried, " or "));
}

// DuckDB expands `~`, and takes a relative path from where dbt ran: as a rule the project's root,
// but with --project-dir the working directory.
void LocateDatabase(Json& holder, const fs::path& root) {
  const std::string path = TextOf(holder, "path");
  if (path.starts_with("~/")) {
    holder["path"] = GetEnv("HOME").value_or("") + path.substr(1);
  } else if (warehouse::LocalDatabaseFile(path) && !fs::exists(root / path) && fs::exists(path)) {
    holder["path"] = fs::absolute(path).lexically_normal().string();
  }
}

// What an adapter takes from outside the profile.
void CompleteTarget(Profile& profile, const Project& project) {
  Json& target = profile.target;
  // dbt is run in a copy of the project, which may not hold these.
  for (const char* key : {"keyfile", "private_key_path", "oidc_token_filepath"}) {
    if (!TextOf(target, key).empty()) target[key] = (project.root / TextOf(target, key)).string();
  }
  if (profile.adapter == "duckdb") {
    LocateDatabase(target, project.root);
    if (!Member(target, "attach").is_array()) return;
    for (Json& attachment : target["attach"]) LocateDatabase(attachment, project.root);
  } else if (profile.adapter == "trino" && Member(target, "cert").is_null() &&
             IsTrue(Member(project.settings, "flags"), "require_certificate_validation")) {
    target["cert"] = true;
  }
}

std::string KeysOf(const Json& object) {
  std::vector<std::string> keys;
  if (!object.is_object()) return "none";
  for (const auto& [key, value] : object.items()) keys.push_back(key);
  return Join(keys, ", ");
}

bool LooksSecret(const std::string& key, const std::string& value) {
  const std::string name = Lower(key);
  const std::string text = Lower(value);
  for (const char* word : {"pass", "secret", "token", "key", "credential", "connection", "auth"}) {
    if (Contains(name, word) || Contains(text, fmt::format("{}=", word))) return true;
  }
  return Contains(text, "password=") || (Contains(text, "://") && Contains(text, "@"));
}

std::vector<std::string> SecretVariables() {
  std::vector<std::string> values;
  for (const auto& [name, value] : CurrentEnvironment()) {
    if (name.starts_with(kSecretPrefix) && !value.empty()) values.push_back(value);
  }
  return values;
}

// YAML reads `password: 123456` as a number. Other numbers under such keys are limits and switches.
bool IsNumericSecret(const std::string& key, const Json& value) {
  return value.is_number() && NamesASecret(key);
}

void ForEachSecret(Json& value, const std::string& key, const std::vector<std::string>& variables,
                   const std::function<void(Json&)>& visit) {
  if (IsNumericSecret(key, value)) value = Dump(value);
  if (value.is_string()) {
    const auto text = value.get<std::string>();
    const auto is_in_text = [&](const std::string& secret) { return Contains(text, secret); };
    if (!text.empty() && (LooksSecret(key, text) || std::ranges::any_of(variables, is_in_text)))
      visit(value);
  } else if (value.is_structured()) {
    for (const auto& [member, item] : value.items()) {
      ForEachSecret(item, value.is_object() ? member : "", variables, visit);
    }
  }
}

// An engine may quote just the password of a URL or of a connection string.
void HideWithItsParts(const std::string& secret) {
  static const std::regex kPart(
      R"(://[^:/@]*:([^@]+)@|(?:password|token|secret)=(?:'([^']+)'|([^\s&;]+)))",
      std::regex::icase);
  HideSecret(secret);
  const std::string start = secret.substr(0, 2000);
  for (std::sregex_iterator part(start.begin(), start.end(), kPart), end; part != end; ++part)
    HideSecret(part->str(1) + part->str(2) + part->str(3));
}

// `written` is the target as the file has it, before its Jinja is rendered.
void HideCredentials(const Profile& profile, const Json& written) {
  Json target = profile.target;
  ForEachSecret(target, "", {}, [](Json& secret) { HideWithItsParts(secret); });
  NotePublicName(profile.name);
  NotePublicName(profile.target_name);
  for (const char* key : {"type", "host", "user", "dbname", "database", "catalog", "schema",
                          "project", "dataset", "account", "authenticator", "auth", "auth_type"}) {
    if (!Contains(TextOf(written, key), kSecretPrefix)) NotePublicName(TextOf(profile.target, key));
  }
}

}  // namespace

Json Profile::WithoutCredentials() const {
  Json blanked = target;
  ForEachSecret(blanked, "", {}, [](Json& secret) { secret = "*****"; });
  return RedactJson(blanked);
}

Json Profile::ForJinja() const {
  Json names = target;
  names.update({{"name", target_name}, {"target_name", target_name}, {"profile_name", name}});
  names.emplace("database", warehouse::DatabaseOf(target));
  if (adapter == "bigquery") {
    for (const char* key : {"schema", "dataset"}) names.emplace(key, warehouse::SchemaOf(target));
    names.emplace("project", warehouse::DatabaseOf(target));
  }
  if (adapter == "duckdb") {
    names.emplace("schema", "main");
    const std::string path = TextOf(target, "path", ":memory:");
    names["database"] =
        TextOf(target, "database", path == ":memory:" ? "memory" : fs::path(path).stem().string());
  }
  return names;
}

Profile ResolveProfile(Host& host, const Project& project) {
  Profile profile{.file = FindProfilesFile(project), .name = project.profile_name};
  const std::string where = profile.file.string();
  const Json profiles = ReadYamlFile(host, profile.file);
  const Json& entry = Member(profiles, profile.name);
  if (!entry.is_object()) {
    Fail("{} has no profile '{}' (it has: {}). Add it, or pass --profiles-dir.", where,
         profile.name, KeysOf(profiles));
  }
  profile.target_name = project.flags.target.empty() ? FlagFromEnvironment("TARGET").value_or("")
                                                     : project.flags.target;
  if (profile.target_name.empty()) {
    profile.target_name =
        TextOf(Render(host, {{"target", TextOf(entry, "target", "default")}}, project.vars, where),
               "target");
  }
  const Json& output = Member(Member(entry, "outputs"), profile.target_name);
  if (!output.is_object()) {
    Fail("The profile '{}' in {} has no target '{}' (it has: {}). Pass one of those as --target.",
         profile.name, where, profile.target_name, KeysOf(Member(entry, "outputs")));
  }
  profile.target = Render(host, output, project.vars, where);
  HideCredentials(profile, output);
  profile.adapter = TextOf(profile.target, "type");
  if (profile.adapter.empty()) {
    Fail("The target '{}' in {} has no `type`. Add one, such as duckdb.", profile.target_name,
         where);
  }
  profile.is_only_target = Member(entry, "outputs").size() == 1;
  profile.is_default_target = TextOf(entry, "target", "default") == profile.target_name;
  CompleteTarget(profile, project);
  return profile;
}

Environment WriteProfile(const Profile& profile, const fs::path& folder) {
  Environment variables;
  Json target = profile.target;
  ForEachSecret(target, "", SecretVariables(), [&](Json& secret) {
    const std::string name = fmt::format("FIREDAMP_CREDENTIAL_{}", variables.size() / 2);
    // The second has dbt remove the value from what it prints.
    variables[name] = variables[fmt::format("{}_{}", kSecretPrefix, name)] =
        secret.get<std::string>();
    secret = "{{ env_var('" + name + "') }}";
  });
  Json file;
  file[profile.name]["target"] = profile.target_name;
  file[profile.name]["outputs"][profile.target_name] = target;
  WriteFile(folder / "profiles.yml", Dump(file, 2));  // JSON is YAML.
  return variables;
}

}  // namespace firedamp::dbt
