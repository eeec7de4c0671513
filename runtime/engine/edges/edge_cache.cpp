#include "runtime/engine/edges/edge_cache.h"

#include <memory>
#include <utility>

namespace tbda::engine {

CachedEdge& SinkTable::free_slot(Word key) const {
  std::uint32_t index = home(key);
  while (slots_[index].key != CachedEdge::unused) index = (index + 1) & mask_;
  return slots_[index];
}

void EdgeCache::clear() {
  for (SinkTable* table : tables_) {
    pool_.release(table->slots_, table->slots().size_bytes());
    *table = {};
  }
  tables_.clear();
}

void EdgeCache::forget_marks() {
  if (!std::exchange(has_marks_, false)) return;
  for (const SinkTable* table : tables_) {
    for (CachedEdge& entry : table->slots()) {
      if (entry.marked.size != end_of_time.bits) entry.marked = {};
    }
  }
}

CachedEdge& EdgeCache::add(SinkTable& table, Word key) {
  const std::span<CachedEdge> old = table.slots();
  if (2 * (table.used_ + 1) > old.size()) {
    table.slots_ = static_cast<CachedEdge*>(pool_.allocate(2 * old.size_bytes()));
    table.guesses.fill(&SinkTable::no_entry);
    table.mask_ = 2 * old.size() - 1;
    std::ranges::uninitialized_fill(table.slots(), CachedEdge{});
    for (const CachedEdge& entry : old) {
      if (entry.key != CachedEdge::unused) table.free_slot(entry.key) = entry;
    }
    table.used_ == 0 ? tables_.push_back(&table) : pool_.release(old.data(), old.size_bytes());
  }
  ++table.used_;
  return table.free_slot(key) = {key};
}

}  // namespace tbda::engine
