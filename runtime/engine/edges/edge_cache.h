// Without recursion the two sites of a pair, the innermost open loop that holds the source, and
// whether that loop carries it, settle everything but its distance. This cache keeps that answer.
//
// Most pairs of a sink are like the one before, which a few comparisons confirm. For the others,
// each sink has a hash table of its own, so that a long body walks through memory in order.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "runtime/engine/shadow/pool.h"
#include "runtime/engine/time/stamp.h"

namespace tbda::engine {

struct Edge;

struct CachedEdge {
  /// Of the distance. Through recursion it `varies`, and so does the edge.
  enum class Length : std::uint8_t { zero, one, several, varies };

  static constexpr Word unused = ~Word{0};

  Word key = unused;
  Edge* edge = nullptr;
  StampRange marked = {};  // sources, all of its site, that would add nothing to the liveness facts
  Time marked_part = {};   // of the innermost loop whose facts they could have changed
  std::uint32_t level = 0;        // of the loop
  std::uint32_t ended_loops = 0;  // around the source; marking ends once it has both bits of each
  bool is_carried = false;
  bool can_be_guessed = false;
  Length distance = Length::zero;
};

/// The entries of one sink.
class SinkTable {
 public:
  /// Entries that its latest pairs had, for callers that alternate between two kinds of source.
  std::array<CachedEdge*, 2> guesses{&no_entry, &no_entry};

 private:
  friend class EdgeCache;

  std::uint32_t home(Word key) const {
    constexpr Word golden_ratio = 0x9e3779b97f4a7c15;
    return key * golden_ratio >> 40 & mask_;
  }
  std::span<CachedEdge> slots() const { return {slots_, std::size_t{mask_} + 1}; }
  CachedEdge& free_slot(Word key) const;

  static inline CachedEdge no_entry;  // never written

  CachedEdge* slots_ = &no_entry;
  std::uint32_t mask_ = 0;
  std::uint32_t used_ = 0;
};

class EdgeCache {
 public:
  [[gnu::always_inline]] static CachedEdge* find(SinkTable& table, Word key) {
    for (std::uint32_t index = table.home(key);; index = (index + 1) & table.mask_) {
      CachedEdge& entry = table.slots_[index];
      if (entry.key == key) [[likely]] {
        return &entry;
      }
      if (entry.key == CachedEdge::unused) return nullptr;
    }
  }

  /// Others in the table may move.
  CachedEdge& add(SinkTable& table, Word key);

  void clear();
  /// Sources in that range would add nothing to the liveness facts, until stamps change.
  void mark(CachedEdge& entry, StampRange sources) {
    entry.marked = sources;
    has_marks_ = true;
  }
  void forget_marks();

 private:
  Pool pool_;
  std::vector<SinkTable*> tables_;  // those in use
  bool has_marks_ = false;
};

}  // namespace tbda::engine
