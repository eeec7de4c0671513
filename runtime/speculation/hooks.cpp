// The calls of a body, passed on to its chunk.
#include <array>

#include "runtime/speculation/chunk.h"

namespace {

using tbda::speculation::Address;
using tbda::speculation::Chunk;
using tbda::speculation::Outcome;

using Block = std::array<std::byte, 256>;

Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }

/// Calls `step(offset, size)` block by block. A size made of stale data may be endless.
template <class Step>
void in_blocks(std::size_t size, Step step) {
  for (std::size_t offset = 0; offset < size; offset += sizeof(Block)) {
    if (offset != 0) Chunk::running()->poll();
    step(offset, std::min(size - offset, sizeof(Block)));
  }
}

}  // namespace

void __tbda_spec_load(std::size_t site, const void* from, void* value, std::size_t size) {
  Chunk::running()->load(site, address_of(from), static_cast<std::byte*>(value), size);
}

void __tbda_spec_store(std::size_t site, void* to, const void* value, std::size_t size) {
  Chunk::running()->store(site, address_of(to), static_cast<const std::byte*>(value), size);
}

void __tbda_spec_move(std::size_t site, void* to, const void* from, std::size_t size) {
  const bool is_backwards = address_of(to) > address_of(from);
  in_blocks(size, [&](std::size_t offset, std::size_t part) {
    if (is_backwards) offset = size - offset - part;
    Block block;
    Chunk::running()->load(site, address_of(from) + offset, block.data(), part);
    Chunk::running()->store(site + 1, address_of(to) + offset, block.data(), part);
  });
}

void __tbda_spec_fill(std::size_t site, void* to, int byte, std::size_t size) {
  Block block;
  block.fill(static_cast<std::byte>(byte));
  in_blocks(size, [&](std::size_t offset, std::size_t part) {
    Chunk::running()->store(site, address_of(to) + offset, block.data(), part);
  });
}

void __tbda_spec_defer(void (*update)(void*, const void*), void* variable, const void* operand,
                       std::size_t size) {
  Chunk::running()->defer(update, variable, operand, size);
}

void __tbda_spec_poll() { Chunk::running()->poll(); }

void __tbda_spec_leave() { Chunk::running()->abandon(Outcome::stuck); }
