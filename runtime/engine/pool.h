// Memory for the shadow's many small blocks, without a header on each.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <memory>
#include <vector>

namespace tbda::engine {

/// Sizes are powers of two from 32 bytes.
class Pool {
 public:
  void* allocate(std::size_t size) {
    FreeBlock*& list = free_[std::countr_zero(size)];
    if (list == nullptr) refill(size);
    used_ += size;
    FreeBlock* block = list;
    list = block->next;
    return block;
  }

  void release(void* block, std::size_t size) {
    used_ -= size;
    push(block, size);
  }

  std::size_t used_bytes() const { return used_; }

 private:
  struct FreeBlock {
    FreeBlock* next;
  };

  struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
  };

  void push(void* block, std::size_t size) {
    FreeBlock*& list = free_[std::countr_zero(size)];
    list = new (block) FreeBlock{list};
  }

  [[gnu::noinline]] void refill(std::size_t size) {
    const std::size_t bytes = std::max<std::size_t>(size, 64 << 10);
    chunks_.push_back(std::make_unique_for_overwrite<CacheLine[]>(bytes / sizeof(CacheLine)));
    auto* start = reinterpret_cast<std::byte*>(chunks_.back().get());
    for (std::size_t end = bytes; end > 0; end -= size) push(start + end - size, size);
  }

  std::array<FreeBlock*, 64> free_{};
  std::vector<std::unique_ptr<CacheLine[]>> chunks_;
  std::size_t used_ = 0;
};

}  // namespace tbda::engine
