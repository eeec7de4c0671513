// An exact race detector for threads that run one at a time and meet only at barriers.
//
// For each word of memory and each kind of access, a mask has a bit for each thread and byte: bit
// 8 * thread + byte. If thread 2 has written bytes 0 to 3, the mask of plain writes is 0x0f0000.
// A read of byte 1 by thread 0 tests it against that byte of all other threads, 0x0202...0200, and
// finds the race, whichever came first. A barrier begins a new epoch, which voids all masks.
//
// Writes that nobody reads and that leave the same value are let pass, since their order does not
// show. GCC makes them: after a loop with no iteration, every thread copies out its `lastprivate`.

#include "testsuite/patches/harness/races.h"

#include <cstdint>

#include "testsuite/patches/harness/watch.h"

namespace harness {
namespace {

struct Word {
  std::uintptr_t number;
  std::uint64_t epoch;
  std::uint64_t masks[4];
};

// Bytes that a second thread writes, and the word as the first one left it.
struct Rewrite {
  const unsigned char* word;
  std::uint64_t bytes;
  unsigned char before[8];
};

constexpr std::size_t most_rewrites = 1 << 16;
constexpr std::size_t most_added_stack = 256 << 10;
constexpr std::size_t block_size = 64;  // Neighbours stay together, so few pages are touched.
constexpr std::size_t block_count = 1 << 15;

Word words[block_count][block_size];
Rewrite rewrites[most_rewrites];
std::size_t rewrite_count;
std::uint64_t current_epoch = 1;
thread_local int watched_thread = unwatched;
thread_local bool locked;
thread_local const char* stack_limit;

Word& find_word(std::uintptr_t number) {
  for (std::size_t block = number / block_size * 0x9e3779b97f4a7c15 >> 40;; block++) {
    Word& word = words[block % block_count][number % block_size];
    if (word.epoch != current_epoch) word = {number, current_epoch, {}};
    if (word.number == number) return word;
  }
}

void note_rewrite(const Word& word, std::uint64_t bytes) {
  if (rewrite_count == most_rewrites) fail("race: two threads write a byte");
  Rewrite& rewrite = rewrites[rewrite_count++];
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the word is known by its number alone
  rewrite.word = reinterpret_cast<const unsigned char*>(word.number * 8);
  rewrite.bytes = bytes;
  for (int byte = 0; byte < 8; byte++) rewrite.before[byte] = rewrite.word[byte];
}

void note_bytes(Word& word, std::uint64_t bytes, Access access) {
  const std::uint64_t own = bytes << 8 * watched_thread;
  const std::uint64_t others = bytes * 0x0101010101010101 & ~own;
  const bool writes = access == plain_write || access == atomic_write;
  const bool plain = access == plain_read || access == plain_write;
  if (others & (word.masks[plain_write] | (plain ? word.masks[atomic_write] : 0))) {
    if (access != plain_write) fail("race: a read and a write");
    note_rewrite(word, bytes);
  }
  if (writes && others & (word.masks[plain_read] | (plain ? word.masks[atomic_read] : 0))) {
    fail("race: a read and a write");
  }
  word.masks[access] |= own;
}

}  // namespace

void check_rewrites() {
  for (; rewrite_count; rewrite_count--) {
    const Rewrite& rewrite = rewrites[rewrite_count - 1];
    for (int byte = 0; byte < 8; byte++) {
      if (rewrite.bytes >> byte & 1 && rewrite.word[byte] != rewrite.before[byte]) {
        fail("race: two threads write a byte");
      }
    }
  }
}

void watch_accesses_as(int thread) { watched_thread = thread; }
void forget_accesses() { current_epoch++; }
void enter_lock() { locked = true; }
void leave_lock() { locked = false; }

void watch_stack(std::size_t allowance) {
  stack_limit = static_cast<char*>(__builtin_frame_address(0)) - allowance - most_added_stack;
}

void note_access(const volatile void* address, std::size_t size, Access access) {
  if (__builtin_frame_address(0) < stack_limit) fail("stack: the patch adds over 256 KB");
  if (watched_thread == unwatched) return;
  if (locked && access == plain_read) access = atomic_read;
  if (locked && access == plain_write) access = atomic_write;
  auto at = reinterpret_cast<std::uintptr_t>(address);
  while (size) {
    const std::size_t length = size < 8 - at % 8 ? size : 8 - at % 8;
    note_bytes(find_word(at / 8), ((1U << length) - 1) << at % 8, access);
    at += length;
    size -= length;
  }
}

}  // namespace harness
