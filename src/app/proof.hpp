#pragma once

#include <functional>

#include "app/session.hpp"
#include "proof/record.hpp"

namespace firedamp::app {

struct ProofOptions {
  bool attest = false;
  bool recheck = false;
  fs::path claims;
};

/// Recheck in place of `hunt`, or `hunt` and then Attest, or `hunt` alone, as the options say. If
/// the hunt cannot be attested its report still comes back, with exit code 2 and an "error".
Outcome WithProof(Session& session, const ProofOptions& options,
                  const std::function<Outcome()>& hunt);

/// Writes what a hunt proved to `claims`, or if that is empty to PROJECT/firedamp-proof.json.
/// Throws Error, leaving any earlier proof alone, if the hunt was partial or the project has been
/// edited since it began.
Outcome Attest(Session& session, const Json& hunt_report, const fs::path& claims);

/// Whether the proof still holds. Measures nothing, and writes nothing outside a temporary folder.
/// Throws Error if there is no readable proof, or the project does not parse.
Outcome Recheck(Session& session, const fs::path& claims);

/// `claims`, or the default if that is empty.
fs::path ProofFile(const Session& session, const fs::path& claims);

/// Throws Error if the file is missing or damaged, or is another project's.
proof::Record ReadProof(const Session& session, const fs::path& file);

/// What differs between the record and the project's files as they are now, by `dbt parse`.
std::vector<proof::Change> ChangesSince(Session& session, const proof::Record& record);

/// Of the project's code and seeds, byte for byte, and so without dbt. A hunt's report carries it
/// as `files_digest`.
std::string FilesDigest(const Session& session);

}  // namespace firedamp::app
