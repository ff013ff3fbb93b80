#include "replay/fingerprint.hpp"

#include "core/hash.hpp"
#include "core/text.hpp"

namespace firedamp::replay {
namespace {

// A hash of a sequence, from that of its start and its next value.
std::uint64_t Chain(std::uint64_t start, std::uint64_t value) {
  const std::uint64_t mixed = (start + value + 1) * 0x9E3779B97F4A7C15ULL;
  return mixed ^ (mixed >> 29);
}

}  // namespace

warehouse::Question FingerprintQuestion(const warehouse::Dialect& dialect,
                                        const std::string& relation,
                                        const warehouse::Columns& columns) {
  return {{"count(*)",
           dialect.Cast(dialect.SumOfHashes(dialect.HashOfRow(columns)), warehouse::Family::kText)},
          relation};
}

Fingerprint FingerprintIn(const warehouse::Rows& answer) {
  return {std::stoll(*answer.at(0).at(0)), Hash64(answer[0].at(1).value_or(""))};
}

Fingerprint TakeFingerprint(const warehouse::Engine& engine, warehouse::Connection& connection,
                            const std::string& relation, const warehouse::Columns& columns) {
  const warehouse::Dialect& dialect = engine.dialect();
  const std::vector<std::string> names = QuotedNames(columns);
  if (dialect.RowPosition().empty())
    return FingerprintIn(connection.Ask(FingerprintQuestion(dialect, relation, columns)));
  // Summed here, because on a small table planning one aggregate costs more than all its rows.
  std::vector<std::string> hashes;
  for (const std::string& name : names) hashes.push_back(dialect.Hash({name}));
  const warehouse::BatchStream stream =
      connection.Stream(fmt::format("select {} from {}", Join(hashes, ", "), relation));
  Fingerprint print{.columns = std::vector<std::uint64_t>(names.size())};
  while (const std::optional<warehouse::Batch> batch = stream->Next()) {
    for (std::int64_t row = 0; row < (*batch)->length; ++row) {
      std::uint64_t whole = 0;
      for (std::size_t at = 0; at < names.size(); ++at) {
        const auto hash = warehouse::ValueAt<std::uint64_t>(*(*batch)->children[at], row);
        whole = Chain(whole, hash);
        print.columns[at] = Chain(print.columns[at], hash);
      }
      print.contents += whole;
    }
    print.rows += (*batch)->length;
  }
  return print;
}

Damage Narrow(const Damage& possible, const Fingerprint& clean, const Fingerprint& now) {
  if (clean.HasSameRows(now)) return {};
  Damage seen;
  for (std::size_t at = 0; at < now.columns.size(); ++at) {
    if (clean.columns[at] != now.columns[at]) seen.columns.insert(at);
  }
  // If rows came or went every column differs. If they only moved, positions say nothing.
  const bool in_place = clean.rows == now.rows && seen.Any() &&
                        (possible.rows || std::ranges::includes(possible.columns, seen.columns));
  return in_place ? seen : possible;
}

}  // namespace firedamp::replay
