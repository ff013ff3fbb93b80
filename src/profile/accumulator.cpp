#include "profile/accumulator.hpp"

#include <map>
#include <optional>

#include "core/error.hpp"
#include "core/text.hpp"
#include "profile/summary.hpp"

namespace firedamp::profile {
namespace {

constexpr std::int64_t kLookAhead = 16;

std::string Shortened(std::string_view text) {
  std::size_t characters = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if ((text[i] & 0xC0) != 0x80 && characters++ == kLongestText) return std::string(text, 0, i);
  }
  return std::string(text);
}

// Long values that are alike once shortened are counted together.
ValueCounts Sorted(const ValueCounts& values) {
  std::map<std::string, std::int64_t> counts;
  for (const auto& [value, count] : values) counts[value] += count;
  return {counts.begin(), counts.end()};
}

template <typename Codec>
class TallyingAccumulator : public Accumulator {
  using Key = typename Codec::Key;
  static constexpr bool kReadsText = requires { &Codec::TextAt; };

 public:
  TallyingAccumulator(Codec codec, Kind kind, std::size_t table_bytes, Spill& spill)
      : codec_(codec), kind_(kind), tally_(table_bytes, spill) {}

  void Add(const ArrowArray& column, const RowContext& rows) override {
    groups_.resize(rows.group_count);
    if constexpr (kReadsText) extremes_.resize(rows.group_count);
    tally_.Reserve(column.length);
    // Rows mostly come in order of time, and a batch of one bucket with no NULL has a tighter loop.
    if (rows.one_group && column.null_count == 0) {
      AddRows<true>(column, rows);
    } else {
      AddRows<false>(column, rows);
    }
  }

  std::vector<std::uint64_t> Hashes(const ArrowArray& column) const override {
    std::vector<std::uint64_t> hashes(column.length);
    for (std::int64_t row = 0; row < column.length; ++row) {
      if (!warehouse::IsNull(column, row)) hashes[row] = 3 * HashOf(codec_.Encode(column, row));
    }
    return hashes;
  }

  std::vector<ColumnStats> Finish(const std::vector<std::int64_t>& rows) override {
    Group whole;
    std::vector<Summary> summaries;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      summaries.emplace_back(rows[i] - groups_[i].nulls - groups_[i].non_finite);
      whole.nulls += groups_[i].nulls;
      whole.non_finite += groups_[i].non_finite;
      whole.pairing += groups_[i].pairing;
    }
    const std::int64_t all_rows = std::accumulate(rows.begin(), rows.end(), std::int64_t{0});
    summaries.emplace_back(all_rows - whole.nulls - whole.non_finite);
    groups_.push_back(whole);
    const std::vector<ValueCounts> values = Summarise(summaries);
    std::vector<ColumnStats> all;
    for (std::size_t i = 0; i < summaries.size(); ++i) {
      ColumnStats& stats = all.emplace_back(summaries[i].Finish(kind_));
      stats.nulls = groups_[i].nulls;
      stats.pairing = groups_[i].pairing;
      if (!values.empty()) stats.values = Sorted(values[i]);
    }
    SetExtremes(all);
    return all;
  }

 private:
  struct Group {
    std::int64_t nulls = 0;
    std::int64_t non_finite = 0;
    std::uint64_t pairing = 0;
  };
  using Extremes = std::optional<std::pair<std::string, std::string>>;

  // The array is taken by value, so that the compiler knows that counting does not change it.
  template <bool kPlain>
  void AddRows(const ArrowArray column, const RowContext& rows) {
    const Codec codec = codec_;
    const std::uint32_t* numbers = rows.groups.data();
    const std::uint64_t* anchors = rows.anchors.data();
    const std::uint32_t first = column.length > 0 ? numbers[0] : 0;
    typename Tally<Key>::Counter counter(tally_);
    const bool looks_ahead = !kReadsText && tally_.OutgrowsCache();
    Group plain;
    for (std::int64_t row = 0; row < column.length; ++row) {
      const std::uint32_t number = kPlain ? first : numbers[row];
      Group& group = kPlain ? plain : groups_[number];
      if (!kPlain && warehouse::IsNull(column, row)) {
        ++group.nulls;
        continue;
      }
      if (const std::int64_t ahead = row + kLookAhead; looks_ahead && ahead < column.length) {
        counter.Prefetch(SlotHash(codec.Encode(column, ahead)), numbers[ahead]);
      }
      const Key key = codec.Encode(column, row);
      const std::uint64_t hash = SlotHash(key);
      if (!codec.IsFinite(key)) ++group.non_finite;
      group.pairing += Scramble(hash + anchors[row]);
      [[maybe_unused]] const bool is_new = counter.Add(key, hash, number);
      if constexpr (kReadsText) {
        if (is_new && kind_ == Kind::kText)
          Remember(key, Codec::TextAt(column, row), extremes_[number]);
      }
    }
    if (kPlain && column.length > 0) {
      groups_[first].non_finite += plain.non_finite;
      groups_[first].pairing += plain.pairing;
    }
  }

  static void Widen(Extremes& extremes, std::string_view text) {
    if (!extremes) extremes.emplace(text, text);
    if (text < extremes->first) extremes->first = text;
    if (text > extremes->second) extremes->second = text;
  }

  void Remember(Key key, std::string_view text, Extremes& extremes) {
    Widen(extremes, text.substr(0, 4 * kLongestText));
    if (names_.size() <= kMostValues) names_.try_emplace(key, Shortened(text));
  }

  void SetExtremes(std::vector<ColumnStats>& all) {
    Extremes whole;
    for (const Extremes& extremes : extremes_) {
      if (!extremes) continue;
      Widen(whole, extremes->first);
      Widen(whole, extremes->second);
    }
    extremes_.push_back(whole);
    for (std::size_t i = 0; i < extremes_.size(); ++i) {
      if (!extremes_[i]) continue;
      all[i].min_text = Shortened(extremes_[i]->first);
      all[i].max_text = Shortened(extremes_[i]->second);
    }
  }

  std::string NameOf(Key key) {
    if constexpr (kReadsText) {
      return names_[key];
    } else {
      return codec_.Name(key);
    }
  }

  // Feeds each summary, the last of which is the whole's. Returns their value counts, if few.
  std::vector<ValueCounts> Summarise(std::vector<Summary>& summaries) {
    const bool has_codes =
        kind_ == Kind::kText || kind_ == Kind::kInteger || kind_ == Kind::kBoolean;
    std::vector<ValueCounts> values(has_codes ? summaries.size() : 0);
    std::vector<std::int64_t> counts(summaries.size());
    const std::size_t whole = summaries.size() - 1;
    std::vector<std::size_t> touched = {whole};
    Key key = 0;
    const auto finish_key = [&] {
      if (counts[whole] == 0) return;
      const Decoded value = codec_.Decode(key);
      const std::uint64_t hash = HashOf(key);
      if (!values.empty() && values[whole].size() == kMostValues) values.clear();
      for (const std::size_t group : touched) {
        summaries[group].Add(value, hash, counts[group]);
        if (!values.empty()) values[group].emplace_back(NameOf(key), counts[group]);
        counts[group] = 0;
      }
      touched.resize(1);
    };
    tally_.Drain([&](const auto& entry) {
      if (entry.key != key) finish_key();
      key = entry.key;
      if (counts[entry.group] == 0) touched.push_back(entry.group);
      counts[entry.group] += entry.count;
      counts[whole] += entry.count;
    });
    finish_key();
    return values;
  }

  Codec codec_;
  Kind kind_;
  Tally<Key> tally_;
  std::vector<Group> groups_;
  std::vector<Extremes> extremes_;
  std::map<Key, std::string> names_;
};

template <typename Number>
Number PowerOfTen(int exponent) {
  return exponent == 0 ? 1 : 10 * PowerOfTen<Number>(exponent - 1);
}

}  // namespace

std::int64_t UnitsPerSecond(std::string_view format) {
  return PowerOfTen<std::int64_t>(3 *
                                  static_cast<int>(std::string_view("smun").find(format.at(2))));
}

std::unique_ptr<Accumulator> MakeAccumulator(std::string_view format, const Column& column,
                                             std::size_t table_bytes, Spill& spill) {
  using Narrow = std::uint64_t;
  const auto make = [&]<typename Codec>(Codec codec) -> std::unique_ptr<Accumulator> {
    return std::make_unique<TallyingAccumulator<Codec>>(codec, column.kind, table_bytes, spill);
  };
  if (format == "b") return make(BooleanCodec{});
  if (format == "u") return make(TextCodec<std::int32_t>{});
  if (format == "U") return make(TextCodec<std::int64_t>{});
  if (format == "g") return make(FloatCodec<double>{});
  if (format == "i") return make(ScaledCodec<std::int32_t, Narrow>{});
  if (format == "l") return make(ScaledCodec<std::int64_t, Narrow>{});
  if (format == "tdD") return make(ScaledCodec<std::int32_t, Narrow>{1, kDay, true});
  if (format.starts_with("ts")) {
    return make(ScaledCodec<std::int64_t, Narrow>{Narrow(UnitsPerSecond(format)), 1, true});
  }
  if (format.starts_with("d:")) {
    const std::vector<std::string> parts = Split(format.substr(2), ',');
    const int scale = std::stoi(parts.at(1));
    const std::string bits = parts.size() > 2 ? parts[2] : "128";
    if (bits == "32") return make(ScaledCodec<std::int32_t, Narrow>{PowerOfTen<Narrow>(scale)});
    if (bits == "64") return make(ScaledCodec<std::int64_t, Narrow>{PowerOfTen<Narrow>(scale)});
    if (std::stoi(parts[0]) <= 18)
      return make(ScaledCodec<__int128, Narrow>{PowerOfTen<Narrow>(scale)});
    if (column.type == "UHUGEINT") return make(ScaledCodec<Wide, Wide>{});
    return make(ScaledCodec<__int128, Wide>{PowerOfTen<Wide>(scale)});
  }
  Fail(
      "Its column `{}` ({}) arrives in the Arrow format '{}', which cannot be measured. Remove "
      "any arrow_* setting from the dbt profile.",
      column.name, column.type, format);
}

}  // namespace firedamp::profile
