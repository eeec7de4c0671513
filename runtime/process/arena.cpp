// Small blocks come from free lists, one for each size class. Large ones are mappings of their own.
#include "runtime/process/arena.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>
#include <mutex>
#include <utility>

namespace tbda::process {
namespace {

/// Stands right before what an allocation returns.
struct alignas(std::max_align_t) Header {
  std::size_t block_size;
  std::size_t offset;  // from the start of the block to the end of the header
};

constexpr std::size_t largest_small = std::size_t{1} << 20;
constexpr std::size_t slab_size = std::size_t{1} << 22;

// Sizes rise in four steps from each power of two to the next.
constexpr unsigned step_bits = 2;

constexpr unsigned step_shift(std::size_t size) {
  return std::max<unsigned>(std::bit_width(size - 1), std::bit_width(sizeof(Header) << step_bits)) -
         step_bits - 1;
}
constexpr std::size_t steps(std::size_t size) { return ((size - 1) >> step_shift(size)) + 1; }
constexpr std::size_t rounded(std::size_t size) { return steps(size) << step_shift(size); }
constexpr std::size_t size_class(std::size_t size) {
  return (step_shift(size) << step_bits) + steps(size);
}

struct Arena {
  std::mutex mutex;
  std::array<void*, size_class(largest_small) + 1> free_lists{};
  char* slab = nullptr;
  std::size_t slab_left = 0;
  std::atomic<std::size_t> mapped = 0;
};

constinit Arena arena;
constinit thread_local std::size_t limit = SIZE_MAX;

bool may_map(std::size_t size) { return size <= limit && arena.mapped <= limit - size; }

// System calls, because `mmap` by name may be the program's, or our own interceptor.
void* map(void* hint, std::size_t size, int protection, int flags, int file, off_t offset) {
  if (!may_map(size)) {
    errno = ENOMEM;
    return MAP_FAILED;
  }
  const long address = syscall(SYS_mmap, hint, size, protection, flags, file, offset);
  if (address != -1) arena.mapped += size;
  return std::bit_cast<void*>(address);
}

int unmap(void* address, std::size_t size) {
  arena.mapped -= std::min<std::size_t>(size, arena.mapped);
  return syscall(SYS_munmap, address, size);
}

char* map_block(std::size_t size) {
  void* block = map(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return block == MAP_FAILED ? nullptr : static_cast<char*>(block);
}

char* take_small_block(std::size_t size) {
  const std::lock_guard lock(arena.mutex);
  if (void*& first = arena.free_lists[size_class(size)]; first != nullptr) {
    return static_cast<char*>(std::exchange(first, *static_cast<void**>(first)));
  }
  if (arena.slab_left < size) {
    char* slab = map_block(slab_size);
    if (slab == nullptr) return nullptr;
    arena.slab = slab;
    arena.slab_left = slab_size;
  }
  arena.slab_left -= size;
  return std::exchange(arena.slab, arena.slab + size);
}

Header& header_of(void* memory) { return static_cast<Header*>(memory)[-1]; }

void* allocate(std::size_t size, std::size_t alignment = alignof(Header)) {
  if (size > PTRDIFF_MAX) return nullptr;
  alignment = std::max(alignment, sizeof(Header));
  const bool is_small = size + alignment <= largest_small;
  const std::size_t block_size = is_small ? rounded(size + alignment) : size + alignment;
  char* block = is_small ? take_small_block(block_size) : map_block(block_size);
  if (block == nullptr) return nullptr;
  const std::size_t offset = alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
  header_of(block + offset) = {block_size, offset};
  return block + offset;
}

/// For memory that has a mapping of its own, and needs a larger one.
void* remap(void* memory, std::size_t size) {
  const auto [old_size, offset] = header_of(memory);
  const std::size_t growth = size - (old_size - offset);
  if (!may_map(growth)) return nullptr;
  const long address = syscall(SYS_mremap, static_cast<char*>(memory) - offset, old_size,
                               old_size + growth, MREMAP_MAYMOVE);
  if (address == -1) return nullptr;
  arena.mapped += growth;
  char* block = std::bit_cast<char*>(address);
  madvise(block, old_size + growth, MADV_HUGEPAGE);
  header_of(block + offset).block_size += growth;
  return block + offset;
}

void release(void* memory) {
  if (memory == nullptr) return;
  const Header header = header_of(memory);
  void* block = static_cast<char*>(memory) - header.offset;
  if (header.block_size > largest_small) {
    unmap(block, header.block_size);
  } else {
    const std::lock_guard lock(arena.mutex);
    *static_cast<void**>(block) =
        std::exchange(arena.free_lists[size_class(header.block_size)], block);
  }
}

}  // namespace

MemoryLimit::MemoryLimit(std::size_t bytes) { limit = bytes; }
MemoryLimit::~MemoryLimit() { limit = SIZE_MAX; }

void abandon_arena() { std::construct_at(&arena); }

// runtime/module.mk makes each `__wrap_NAME` take the place of the C library's NAME.
extern "C" {

void* __wrap_malloc(std::size_t size) { return allocate(size); }

void* __wrap_aligned_alloc(std::size_t alignment, std::size_t size) {
  return allocate(size, alignment);
}

void __wrap_free(void* memory) { release(memory); }

void* __wrap_calloc(std::size_t count, std::size_t size) {
  void* memory = __builtin_mul_overflow(count, size, &size) ? nullptr : allocate(size);
  if (memory != nullptr && size <= largest_small) std::memset(memory, 0, size);
  return memory;
}

void* __wrap_realloc(void* old, std::size_t size) {
  if (old == nullptr) return allocate(size);
  const std::size_t old_size = header_of(old).block_size - header_of(old).offset;
  if (old_size > largest_small && size > old_size) return remap(old, size);
  void* memory = allocate(size);
  if (memory != nullptr) {
    std::memcpy(memory, old, std::min(size, old_size));
    release(old);
  }
  return memory;
}

void* __wrap_mmap(void* hint, std::size_t size, int protection, int flags, int file, off_t offset) {
  return map(hint, size, protection, flags, file, offset);
}

int __wrap_munmap(void* address, std::size_t size) { return unmap(address, size); }
}

}  // namespace tbda::process
