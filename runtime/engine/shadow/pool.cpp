#include "runtime/engine/shadow/pool.h"

#include <linux/mman.h>
#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace tbda::engine {
namespace {

constexpr std::size_t huge_page = 2 << 20;
constexpr std::size_t prefaulted = 2 * huge_page;

}  // namespace

void Pool::prefault() {
  if (std::byte* first = coming_.exchange(nullptr)) madvise(first, prefaulted, MADV_POPULATE_WRITE);
}

void* Pool::carve(std::size_t size) {
  if (size > left_) add_chunk(size);
  // A large chunk ends with a huge page.
  if (left_ > prefaulted && left_ % huge_page < size)
    coming_ = next_ + std::min(left_ % huge_page + huge_page, left_ - prefaulted);
  left_ -= size;
  return std::exchange(next_, next_ + size);
}

void Pool::add_chunk(std::size_t least) {
  // Huge pages save most faults and TLB misses, but would swell a small program.
  const bool is_large = used_ > 2 * huge_page;
  const std::size_t size = std::max<std::size_t>(least, is_large ? 8 * huge_page : 128 << 10);
  void* chunk =
      chunks_.emplace_back(std::aligned_alloc(is_large ? huge_page : alignment, size)).get();
  if (chunk == nullptr) throw std::bad_alloc();
  if (is_large) madvise(chunk, size, MADV_HUGEPAGE);
  next_ = static_cast<std::byte*>(chunk);
  left_ = size;
}

}  // namespace tbda::engine
