#include "runtime/engine/shadow/list_pool.h"

#include <new>
#include <utility>

namespace tbda::engine {

void ListPool::refill(SizeClass& sized, std::size_t size) {
  while (sized.ready == 0) {
    if (sized.current == nullptr || sized.next_word == sized.current->free.size()) {
      sized.current = &next_slab(sized, size);
      sized.next_word = 0;
    }
    sized.base = reinterpret_cast<std::byte*>(sized.current) + sized.next_word * word_span;
    sized.ready = std::exchange(sized.current->free[sized.next_word++], 0);
  }
  sized.current->used += std::popcount(sized.ready);
}

/// The current one again, if it has room enough.
ListPool::Slab& ListPool::next_slab(SizeClass& sized, std::size_t size) {
  const auto roomy = static_cast<std::int32_t>((slab_size - sizeof(Slab)) / size * 2 / 3);
  if (Slab* slab = sized.current) {
    if (slab->used <= roomy) return *slab;
    slab->notice_at = roomy;
    sized.current = nullptr;
  }
  if (Slab* slab = sized.with_room) {
    unlink(*slab, sized);
    slab->notice_at = -1;
    return *slab;
  }
  Slab& slab = *new (slabs_.allocate(slab_size)) Slab;
  for (std::size_t offset = sizeof(Slab); offset + size <= slab_size; offset += size)
    slab.mark_free(offset);
  return slab;
}

void ListPool::notice_room(Slab& slab, SizeClass& sized) {
  if (slab.used == 0) {
    unlink(slab, sized);
    return slabs_.release(&slab, slab_size);
  }
  slab.notice_at = 0;
  slab.previous = nullptr;
  slab.next = std::exchange(sized.with_room, &slab);
  if (slab.next != nullptr) slab.next->previous = &slab;
}

void ListPool::unlink(Slab& slab, SizeClass& sized) {
  (slab.previous != nullptr ? slab.previous->next : sized.with_room) = slab.next;
  if (slab.next != nullptr) slab.next->previous = slab.previous;
}

}  // namespace tbda::engine
