#include "diff/same_clock.hpp"

#include <regex>

#include "core/clock.hpp"
#include "core/text.hpp"
#include "warehouse/fixed_clock.hpp"

namespace firedamp::diff {
namespace {

constexpr char kHoleMark = '\x1F';

}  // namespace

std::string WithoutStamps(const std::string& sql, const std::string& code,
                          const std::string& moment) {
  static const std::regex kStamp(
      R"(\d{4}-\d\d-\d\d[ T](\d\d:\d\d:\d\d(\.\d+)?)|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})");
  std::string fixed;
  std::size_t done = 0;
  for (std::sregex_iterator match(sql.begin(), sql.end(), kStamp), end; match != end; ++match) {
    if (Contains(code, match->str())) continue;
    // The date stays, since the SQL may well have added some days to it.
    const int part = (*match)[1].matched ? 1 : 0;
    fixed += sql.substr(done, match->position(part) - done);
    fixed += part == 1 ? moment.substr(11) : "00000000-0000-0000-0000-000000000000";
    done = match->position(part) + match->length(part);
  }
  return fixed + sql.substr(done);
}

SameClock::SameClock(replay::Replay& head)
    : head_(head), moment_(ReplaceAll(UtcNow(), "T", " ").substr(0, 19)) {}

replay::SqlTemplate SameClock::Fixed(const replay::Unit& unit,
                                     const replay::SqlTemplate& sql) const {
  const std::string mark = head_.engine().dialect().Quote(std::string(1, kHoleMark));
  std::string text = Join(sql.texts, mark);
  if (unit.limits.is_stamped) text = WithoutStamps(text, unit.node->raw_code, moment_);
  if (unit.limits.reads_clock)
    text = warehouse::WithClockAt(head_.engine().dialect(), head_.copy().parser().Parse(text),
                                  moment_);
  replay::SqlTemplate fixed{Split(ReplaceAll(text, mark, std::string(1, kHoleMark)), kHoleMark),
                            sql.holes, sql.unaliased};
  return fixed.texts.size() == sql.texts.size() ? fixed : sql;
}

replay::DescribedTable SameClock::Put(sandbox::Scratch& scratch, const replay::Place& place,
                                      const std::string& select) const {
  const std::string seeding = head_.engine().dialect().SeedRandom(replay::Request().seed);
  if (!seeding.empty()) scratch.connection().Seed(seeding);
  return Describe(scratch, scratch.Put(place, select, false));
}

replay::DescribedTable SameClock::Describe(sandbox::Scratch& scratch,
                                           const std::string& relation) const {
  return {relation, head_.engine().Describe(scratch.connection(), relation)};
}

}  // namespace firedamp::diff
