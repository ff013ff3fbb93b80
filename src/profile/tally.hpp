#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "profile/spill.hpp"

namespace firedamp::profile {

using Wide = unsigned __int128;

inline std::uint64_t Scramble(std::uint64_t bits) {
  const Wide product = Wide{bits ^ 0xA0761D6478BD642F} * 0x9E3779B97F4A7C15;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

/// Two rounds, because sums of hashes must not cancel for related values.
inline std::uint64_t HashOf(std::uint64_t key) { return Scramble(Scramble(key)); }
inline std::uint64_t HashOf(Wide key) {
  return Scramble(Scramble(static_cast<std::uint64_t>(key)) +
                  static_cast<std::uint64_t>(key >> 64));
}

/// Good enough to pick a slot, and quicker. Doubles differ mostly in their high bits.
inline std::uint64_t SlotHash(std::uint64_t key) { return Scramble(key ^ (key >> 32)); }
inline std::uint64_t SlotHash(Wide key) { return HashOf(key); }

/// Counts how often each key occurs in each group of rows, exactly and in bounded memory: a hash
/// table that, whenever it is full, becomes a sorted run in memory or on disk.
template <typename Key>
class Tally {
 public:
  struct Entry {
    Key key;
    std::uint32_t group;
    std::uint32_t count;  ///< 0 marks a free slot.
  };

  /// The table grows to about `table_bytes`.
  Tally(std::size_t table_bytes, Spill& spill)
      : most_slots_(std::bit_floor(std::max<std::size_t>(table_bytes / sizeof(Entry), 16))),
        spill_(spill),
        table_(16) {}

  /// Call before each batch of at most `rows` calls to Counter::Add.
  void Reserve(std::size_t rows) {
    if (added_ + rows > UINT32_MAX) Flush();
    while (2 * (used_ + rows) > table_.size()) {
      if (table_.size() >= most_slots_ && used_ >= rows) {
        Flush();
      } else {
        Grow();
      }
    }
    added_ += rows;
  }

  bool OutgrowsCache() const { return used_ > 8192; }

  /// Adds one batch to a tally. It keeps the table's place and size in registers.
  class Counter {
   public:
    explicit Counter(Tally& tally)
        : tally_(tally), slots_(tally.table_.data()), mask_(tally.table_.size() - 1) {}
    Counter(const Counter&) = delete;
    Counter& operator=(const Counter&) = delete;
    ~Counter() { tally_.used_ += filled_; }

    void Prefetch(std::uint64_t hash, std::uint32_t group) const {
      __builtin_prefetch(&slots_[SlotOf(hash, group)]);
    }

    /// `hash` is SlotHash(key). True at least the first time that the group has this key.
    bool Add(Key key, std::uint64_t hash, std::uint32_t group, std::uint32_t count = 1) {
      for (std::size_t slot = SlotOf(hash, group);; slot = (slot + 1) & mask_) {
        Entry& entry = slots_[slot];
        if (entry.count == 0) {
          entry = {key, group, count};
          ++filled_;
          return true;
        }
        if (entry.key == key && entry.group == group) {
          entry.count += count;
          return false;
        }
      }
    }

   private:
    std::size_t SlotOf(std::uint64_t hash, std::uint32_t group) const {
      return (hash + group * std::uint64_t{0x9E3779B1}) & mask_;
    }

    Tally& tally_;
    Entry* slots_;
    std::size_t mask_;
    std::size_t filled_ = 0;
  };

  /// Calls `visit(entry)` in order of key. One key and group may come as several entries.
  template <typename Visit>
  void Drain(Visit visit) {
    runs_.push_back({TakeSorted()});
    table_ = std::vector<Entry>();
    const std::size_t read_size = std::clamp<std::size_t>(most_slots_ / runs_.size(), 64, 4096);
    // A heap with the least key on top.
    std::vector<std::pair<Key, Run*>> heap;
    for (Run& run : runs_) {
      if (Refill(run, read_size)) heap.emplace_back(run.entries.front().key, &run);
    }
    const auto later = [](const auto& a, const auto& b) { return a.first > b.first; };
    std::make_heap(heap.begin(), heap.end(), later);
    while (!heap.empty()) {
      std::pop_heap(heap.begin(), heap.end(), later);
      Run& run = *heap.back().second;
      bool more = true;
      do {
        visit(run.entries[run.next++]);
        more = Refill(run, read_size);
      } while (more && (heap.size() == 1 || run.entries[run.next].key <= heap.front().first));
      if (more) {
        heap.back().first = run.entries[run.next].key;
        std::push_heap(heap.begin(), heap.end(), later);
      } else {
        heap.pop_back();
      }
    }
    runs_.clear();
  }

 private:
  struct Run {
    std::vector<Entry> entries;
    std::size_t next = 0;
    std::size_t on_disk = 0;  ///< How many more entries wait at `offset`.
    std::int64_t offset = 0;
  };

  void Grow() {
    std::vector<Entry> old(table_.size() * 2);
    old.swap(table_);
    used_ = 0;
    Counter counter(*this);
    for (const Entry& entry : old) {
      if (entry.count > 0) counter.Add(entry.key, SlotHash(entry.key), entry.group, entry.count);
    }
  }

  // A radix sort from the highest bit in which the keys differ.
  static void SortByKey(std::span<Entry> entries, std::span<Entry> scratch) {
    const auto by_key = [](const Entry& a, const Entry& b) { return a.key < b.key; };
    if (entries.size() <= 24) return std::sort(entries.begin(), entries.end(), by_key);
    Key least = entries[0].key;
    Key most = least;
    for (const Entry& entry : entries) {
      least = std::min(least, entry.key);
      most = std::max(most, entry.key);
    }
    if (least == most) return;
    const std::size_t digits = std::min<std::size_t>(entries.size(), 1024);
    int shift = 0;
    while (((most - least) >> shift) >= digits) ++shift;
    const auto digit = [&](const Entry& entry) {
      return static_cast<std::size_t>((entry.key - least) >> shift);
    };
    std::vector<std::uint32_t> ends(digits + 1);
    for (const Entry& entry : entries) ++ends[digit(entry) + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (const Entry& entry : entries) scratch[ends[digit(entry)]++] = entry;
    std::copy_n(scratch.begin(), entries.size(), entries.begin());
    for (std::size_t i = 0, start = 0; shift > 0 && i < digits; start = ends[i++]) {
      if (ends[i] - start > 1) SortByKey(entries.subspan(start, ends[i] - start), scratch);
    }
  }

  std::vector<Entry> TakeSorted() {
    std::vector<Entry> entries(used_ + 1);
    std::size_t taken = 0;
    for (const Entry& entry : table_) {
      entries[taken] = entry;
      taken += entry.count > 0 ? 1 : 0;
    }
    entries.pop_back();
    SortByKey(entries, table_);
    std::fill(table_.begin(), table_.end(), Entry{});
    used_ = added_ = 0;
    return entries;
  }

  void Flush() {
    std::vector<Entry> entries = TakeSorted();
    const std::size_t bytes = entries.size() * sizeof(Entry);
    if (spill_.Admit(static_cast<std::int64_t>(bytes))) {
      runs_.push_back({std::move(entries)});
    } else {
      runs_.push_back({.on_disk = entries.size(), .offset = spill_.Write(entries.data(), bytes)});
    }
  }

  // Whether the run has another entry.
  bool Refill(Run& run, std::size_t read_size) const {
    if (run.next < run.entries.size()) return true;
    if (run.on_disk == 0) return false;
    run.entries.resize(std::min(run.on_disk, read_size));
    const std::size_t bytes = run.entries.size() * sizeof(Entry);
    spill_.Read(run.offset, run.entries.data(), bytes);
    run.offset += static_cast<std::int64_t>(bytes);
    run.on_disk -= run.entries.size();
    run.next = 0;
    return true;
  }

  std::size_t most_slots_;
  Spill& spill_;
  std::vector<Entry> table_;
  std::size_t used_ = 0;
  std::size_t added_ = 0;
  std::vector<Run> runs_;
};

}  // namespace firedamp::profile
