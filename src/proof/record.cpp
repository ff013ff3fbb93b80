#include "proof/record.hpp"

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/text.hpp"

namespace firedamp::proof {
namespace {

constexpr int kRecordFormat = 2;
constexpr const char* kAttestAgain = "Run `firedamp hunt --attest` to write it again.";

// One line for each entry keeps the file small and its diffs readable.
std::string AsLine(const dbt::Digests& digests) {
  std::vector<std::string> pairs;
  for (const auto& [aspect, digest] : digests) pairs.push_back(aspect + "=" + digest);
  return Join(pairs, " ");
}

dbt::Digests FromLine(const std::string& line) {
  dbt::Digests digests;
  for (const std::string& pair : Split(line, ' ')) {
    const std::size_t equals = pair.find('=');
    if (equals != std::string::npos) digests[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  return digests;
}

std::map<std::string, std::string> TextMembers(const Json& object) {
  std::map<std::string, std::string> members;
  for (const auto& [key, value] : object.items()) members[key] = TextOf(object, key);
  return members;
}

// Format 1 had one for the whole file.
std::string ChecksumOfFile(Json document) {
  document.erase("checksum");
  return Digest(Dump(document));
}

// Catches a hand edit or a bad merge. It is no signature: anyone can compute it.
std::string ChecksumOfEntry(const Record& record, const std::string& id) {
  const Findings& findings = record.findings;
  const auto status = findings.statuses.find(id);
  return Digest(Dump({record.project, findings.catalogue, findings.catalogue_version, id,
                      AsLine(record.fingerprint.at(id)),
                      status == findings.statuses.end() ? "" : status->second,
                      Has(findings.shielded, id)}))
      .substr(0, 8);
}

// git merges edits only if a line lies between them. A comma on a line of its own is that line,
// and lets an entry come or go at either end without touching its neighbour.
std::string MergeableText(const Json& entries) {
  std::vector<std::string> lines;
  for (const auto& [key, value] : entries.items())
    lines.push_back("    " + (entries.is_array() ? "" : Dump(key) + ": ") + Dump(value) + "\n");
  return fmt::format(fmt::runtime(entries.is_array() ? "[\n{}  ]" : "{{\n{}  }}"),
                     Join(lines, "    ,\n"));
}

// Takes the checksums out of the fingerprint. Returns what does not fit them, or "".
std::string FirstEdited(const Json& document, Record& record) {
  for (auto& [id, digests] : record.fingerprint) {
    const auto checksum = digests.extract("check");
    if (checksum.empty() || checksum.mapped() != ChecksumOfEntry(record, id)) return id;
  }
  // Only a disabled test has no fingerprint.
  for (const auto& [id, status] : record.findings.statuses) {
    if (!record.fingerprint.contains(id) && status != "never-executed") return id;
  }
  std::vector<std::string> dead = Strings(Member(document, "dead_canaries"));
  std::ranges::sort(dead);
  return dead == record.findings.With("dead") ? "" : "dead_canaries";
}

}  // namespace

std::vector<std::string> Findings::With(std::string_view status) const {
  std::vector<std::string> ids;
  for (const auto& [id, own] : statuses) {
    if (own == status) ids.push_back(id);
  }
  return ids;
}

std::string WhyPartial(const Json& hunt_report) {
  if (TextOf(hunt_report, "scope") == "sample") return "it ran on a sample of the rows";
  if (TextOf(hunt_report, "scope") != "project") return "it covered only part of the project";
  if (!IsTrue(hunt_report, "coverage_complete")) return "it did not measure everything";
  if (!Member(hunt_report, "broken_models").empty()) return "dbt could not build every model";
  if (Member(hunt_report, "tests").empty()) return "it found no data test";
  return "";
}

Findings FindingsOf(const Json& hunt_report) {
  Findings findings{TextOf(hunt_report, "catalogue"), TextOf(hunt_report, "catalogue_version")};
  for (const Json& test : Member(hunt_report, "tests")) {
    findings.statuses[TextOf(test, "id")] = TextOf(test, "status");
    if (TextOf(Member(test, "reason"), "kind") == "shielded")
      findings.shielded.push_back(TextOf(test, "id"));
  }
  return findings;
}

std::string Serialise(const Record& record) {
  Json fingerprint = Json::object();
  for (const auto& [id, digests] : record.fingerprint)
    fingerprint[id] = AsLine(digests) + " check=" + ChecksumOfEntry(record, id);
  const Findings& findings = record.findings;
  return fmt::format(R"({{
  "format": {},
  "project": {},
  "catalogue": {},
  "catalogue_version": {},
  "dead_canaries": {},
  "shielded": {},
  "tests": {},
  "fingerprint": {}
}}
)",
                     kRecordFormat, Dump(record.project), Dump(findings.catalogue),
                     Dump(findings.catalogue_version), MergeableText(findings.With("dead")),
                     MergeableText(findings.shielded), MergeableText(findings.statuses),
                     MergeableText(fingerprint));
}

Record ParseRecord(std::string_view text, const std::string& where) {
  if (Contains(text, "\n<<<<<<< ")) Fail("{} has a merge conflict. {}", where, kAttestAgain);
  Json document;
  try {
    document = ParseJson(text, where);
  } catch (const Error& error) {
    Fail("{}. {}", OneLine(error.what(), 400), kAttestAgain);
  }
  const Json& format = Member(document, "format");
  if (format.is_number_integer() && format > kRecordFormat) {
    Fail("{} was written by a newer Firedamp. Upgrade this one to read it.", where);
  }
  if ((format != 1 && format != kRecordFormat) || !Member(document, "fingerprint").is_object() ||
      !Member(document, "tests").is_object()) {
    Fail("{} is not a Firedamp proof. {}", where, kAttestAgain);
  }
  if (format == 1 && TextOf(document, "checksum") != ChecksumOfFile(document)) {
    Fail("{} was edited or merged after it was written. {}", where, kAttestAgain);
  }
  Record record{TextOf(document, "project"),
                {TextOf(document, "catalogue"), TextOf(document, "catalogue_version"),
                 TextMembers(document["tests"]), Strings(Member(document, "shielded"))}};
  for (const auto& [id, line] : TextMembers(document["fingerprint"])) {
    record.fingerprint[id] = FromLine(line);
  }
  if (const std::string edited = format == 1 ? "" : FirstEdited(document, record); !edited.empty())
    Fail("{} was edited or wrongly merged, at {}. {}", where, OneLine(edited, 200), kAttestAgain);
  return record;
}

std::vector<Change> ChangesSince(const Record& record, const Fingerprint& now,
                                 const std::string& catalogue_version) {
  std::vector<Change> changes = Compare(record.fingerprint, now);
  if (record.findings.catalogue_version != catalogue_version) {
    changes.push_back({"catalogue", "changed",
                       fmt::format("the catalogue of corruptions went from version {} to {}",
                                   record.findings.catalogue_version, catalogue_version)});
  }
  return changes;
}

}  // namespace firedamp::proof
