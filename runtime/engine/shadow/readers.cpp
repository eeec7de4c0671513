#include "runtime/engine/shadow/readers.h"

#include <algorithm>
#include <cstring>
#include <memory>

namespace tbda::engine {

SharedReads* SharedReads::make(std::span<const StridedRead> reads, ListPool& pool) {
  auto* shared = new (pool.allocate(bytes_for(reads.size()))) SharedReads(reads.size());
  std::ranges::uninitialized_copy(reads, shared->reads());
  return shared;
}

void Readers::set_list(Stamp* list, std::size_t size) {
  set_short_list(list, std::min(size, long_size));
  if (size >= long_size) list[-1].bits = size;
}

[[gnu::always_inline]] inline Readers Readers::with_room_for(std::size_t size, ListPool& pool) {
  if (size == 1) return Readers(Stamp{1});
  auto* block = static_cast<Stamp*>(pool.allocate(capacity_for(size) * sizeof(Stamp)));
  Readers readers;
  readers.set_list(block + (size < long_size ? 0 : 1), size);
  return readers;
}

std::span<const Stamp> Readers::stamps_at(Word address, std::vector<Stamp>& room) {
  if (!is_shared()) return stamps();
  room.clear();
  for (const StridedRead& read : shared()->reads()) room.push_back(read.at(address));
  return room;
}

void Readers::insert_and_grow(std::size_t place, Stamp stamp, ListPool& pool) {
  const std::span<Stamp> old = short_list();
  if (old.size() + 1 == long_size) return splice(place, place, stamp, pool);
  auto* grown = static_cast<Stamp*>(pool.allocate(capacity_for(old.size() + 1) * sizeof(Stamp)));
  // A full list has an even size, and most are too short to pay for a call of the library.
  for (std::size_t at = 0; at < old.size(); at += 2)
    std::memcpy(grown + at, &old[at], 2 * sizeof(Stamp));
  for (Stamp& later : std::span(grown + place, grown + old.size())) std::swap(stamp, later);
  grown[old.size()] = stamp;
  pool.release(old.data(), old.size_bytes());
  set_short_list(grown, old.size() + 1);
}

void Readers::splice(std::size_t begin, std::size_t end, Stamp stamp, ListPool& pool) {
  const std::span<Stamp> old = stamps();
  const std::span<Stamp> rest = old.subspan(end);
  const std::size_t size = begin + 1 + rest.size();
  if (is_list() && size > 1 && capacity_for(size) == capacity_for(old.size())) {
    std::memmove(list() + begin + 1, rest.data(), rest.size_bytes());
    list()[begin] = stamp;
    return set_list(list(), size);
  }
  Readers changed = with_room_for(size, pool);
  Stamp* next = changed.stamps().data();
  // Most lists are too short to pay for a call of the library.
  for (const Stamp earlier : old.first(begin)) *next++ = earlier;
  *next++ = stamp;
  for (const Stamp later : rest) *next++ = later;
  clear(pool);
  *this = changed;
}

Readers Readers::clone(ListPool& pool) {
  if (!is_list()) return *this;
  Readers copy = with_room_for(list_size(), pool);
  std::ranges::copy(stamps(), copy.list());
  return copy;
}

void Readers::copy_shared(Word address, ListPool& pool) {
  const std::span<StridedRead> reads = shared()->reads();
  Readers own = with_room_for(reads.size(), pool);
  std::ranges::transform(reads, own.stamps().begin(),
                         [&](const StridedRead& read) { return read.at(address); });
  clear(pool);
  *this = own;
}

}  // namespace tbda::engine
