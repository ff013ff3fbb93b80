#include "core/hash.hpp"
#include "fuzz_target.hpp"
#include "proof/record.hpp"

void firedamp::ReadUntrusted(std::string_view bytes) {
  // A mutated record is given a right checksum, or nothing past that check would be reached.
  std::string text(bytes);
  if (text.starts_with('{')) {
    Json document = ParseJson(text, "input");
    document.erase("checksum");
    document["checksum"] = Digest(Dump(document));
    text = Dump(document);
  }
  const proof::Record record = proof::ParseRecord(text, "input");
  const proof::Record again = proof::ParseRecord(proof::Serialise(record), "output");
  Require(again.findings.statuses == record.findings.statuses);
  Require(proof::Compare(record.fingerprint, again.fingerprint).empty());
  Require(proof::Compare(record.fingerprint, {}).size() == record.fingerprint.size());
}
