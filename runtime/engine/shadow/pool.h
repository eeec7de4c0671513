// Memory for the shadow's many blocks, without a header on each.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <vector>

#include "runtime/engine/shadow/prefetch.h"

namespace tbda::engine {

class Pool {
 public:
  /// Sizes are multiples of 8. Larger ones than `largest_exact` are rounded up to a power of two.
  static constexpr std::size_t largest_exact = 256;

  void* allocate(std::size_t size) {
    used_ += size;
    FreeBlock*& list = free_list(size);
    if (list == nullptr) return carve(size <= largest_exact ? size : std::bit_ceil(size));
    FreeBlock* block = list;
    list = block->next;
    fetch_line(list);
    return block;
  }

  void release(void* block, std::size_t size) {
    used_ -= size;
    FreeBlock*& list = free_list(size);
    list = new (block) FreeBlock{list};
  }

  std::size_t used_bytes() const { return used_; }

 private:
  struct FreeBlock {
    FreeBlock* next;
  };

  struct Free {
    void operator()(void* chunk) const { std::free(chunk); }
  };

  FreeBlock*& free_list(std::size_t size) {
    return size <= largest_exact ? exact_[size / 8] : rounded_[std::bit_width(size - 1)];
  }

  void* carve(std::size_t size) {
    if (size > left_) add_chunk(size);
    left_ -= size;
    next_ += size;
    return next_ - size;
  }

  void add_chunk(std::size_t least);

  std::array<FreeBlock*, largest_exact / 8 + 1> exact_{};
  std::array<FreeBlock*, 64> rounded_{};
  std::vector<std::unique_ptr<void, Free>> chunks_;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t used_ = 0;
};

}  // namespace tbda::engine
