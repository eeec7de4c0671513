// Memory for lists of readers, such that those of neighbouring cells stay close together.
//
// Free lists would scatter them over time, and each list would then cost a miss of the cache. So a
// small block comes from a **slab** of blocks of its size, in the order of their addresses. A slab
// is used again once a good part of it is free, and serves any size once all of it is.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "runtime/engine/shadow/pool.h"

namespace tbda::engine {

class ListPool {
 public:
  /// Sizes are multiples of this.
  static constexpr std::size_t granule = 16;

  [[gnu::always_inline]] void* allocate(std::size_t size) {
    if (size > largest_small) return large_.allocate(size);
    SizeClass& sized = classes_[size / granule];
    if (sized.ready == 0) [[unlikely]] {
      refill(sized, size);
    }
    std::byte* block = sized.base + std::countr_zero(sized.ready) * granule;
    sized.ready &= sized.ready - 1;
    return block;
  }

  [[gnu::always_inline]] void release(void* block, std::size_t size) {
    if (size > largest_small) return large_.release(block, size);
    const auto address = std::bit_cast<std::uintptr_t>(block);
    Slab& slab = *std::bit_cast<Slab*>(address - address % slab_size);
    slab.mark_free(address % slab_size);
    if (--slab.used == slab.notice_at) [[unlikely]] {
      notice_room(slab, classes_[size / granule]);
    }
  }

  std::size_t used_bytes() const { return slabs_.used_bytes() + large_.used_bytes(); }
  void prefault() {
    slabs_.prefault();
    large_.prefault();
  }

 private:
  static constexpr std::size_t largest_small = 2048;
  static constexpr std::size_t slab_size = Pool::alignment;
  static constexpr std::size_t word_span = 64 * granule;

  /// Stands at the start of its memory.
  struct alignas(64) Slab {
    std::int32_t used = 0;
    std::int32_t notice_at = -1;
    Slab* previous = nullptr;  // among those with room
    Slab* next = nullptr;
    std::array<std::uint64_t, slab_size / word_span> free{};  // a bit for each granule

    void mark_free(std::size_t offset) {
      free[offset / word_span] |= std::uint64_t{1} << offset / granule % 64;
    }
  };

  struct SizeClass {
    std::uint64_t ready = 0;  // the blocks that it has taken from one word of `Slab::free`
    std::byte* base = nullptr;
    Slab* current = nullptr;
    std::size_t next_word = 0;
    Slab* with_room = nullptr;
  };

  void refill(SizeClass& sized, std::size_t size);
  Slab& next_slab(SizeClass& sized, std::size_t size);
  void notice_room(Slab& slab, SizeClass& sized);
  static void unlink(Slab& slab, SizeClass& sized);

  std::array<SizeClass, largest_small / granule + 1> classes_{};
  Pool slabs_;
  Pool large_;
};

}  // namespace tbda::engine
