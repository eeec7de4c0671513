// Memory for the shadow's many blocks, without a header on each.
#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <utility>
#include <vector>

namespace tbda::engine {

class Pool {
 public:
  /// Of the blocks, if all are as large.
  static constexpr std::size_t alignment = 16 << 10;

  /// Sizes are rounded up to a power of two.
  void* allocate(std::size_t size) {
    used_ += size;
    FreeBlock*& list = free_list(size);
    if (list == nullptr) return carve(std::bit_ceil(size));
    return std::exchange(list, list->next);
  }

  void release(void* block, std::size_t size) {
    used_ -= size;
    FreeBlock*& list = free_list(size);
    list = new (block) FreeBlock{list};
  }

  std::size_t used_bytes() const { return used_; }

  /// For any thread. Takes the page faults of the blocks that will come next.
  void prefault();

 private:
  struct FreeBlock {
    FreeBlock* next;
  };

  struct Free {
    void operator()(void* chunk) const { std::free(chunk); }
  };

  FreeBlock*& free_list(std::size_t size) { return free_lists_[std::bit_width(size - 1)]; }

  void* carve(std::size_t size);
  void add_chunk(std::size_t least);

  std::array<FreeBlock*, 64> free_lists_{};
  std::vector<std::unique_ptr<void, Free>> chunks_;
  std::byte* next_ = nullptr;
  std::size_t left_ = 0;
  std::size_t used_ = 0;
  std::atomic<std::byte*> coming_ = nullptr;  // huge pages that nobody has touched
};

}  // namespace tbda::engine
