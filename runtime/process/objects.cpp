#include "runtime/process/objects.h"

#include <optional>
#include <tuple>
#include <utility>

#include "runtime/process/append.h"
#include "runtime/process/thread.h"

namespace tbda::process {
namespace {

using abi::Op;
using abi::Word;

constinit thread_local std::optional<std::tuple<Word, Word, Word>> latest_move;

Word address(const volatile void* pointer) { return reinterpret_cast<Word>(pointer); }

/// A null result is a failure that changes nothing, except that a size of 0 frees the object.
void append_move(Word from, Word to, Word size) {
  if (to != 0) return append(head(Op::reallocate), from, to, size);
  if (size == 0) append(head(Op::release, abi::none), from);
}

}  // namespace

void* report_birth(void* object, std::size_t size) {
  if (object != nullptr && is_recording()) append(head(Op::allocate), address(object), size);
  return object;
}

void report_release(void* object) {
  if (object != nullptr && is_recording()) append(head(Op::release, abi::none), address(object));
}

void report_move(void* from, std::size_t old_size, void* to, std::size_t size) {
  if (!is_recording()) return;
  append(head(Op::adopt), address(from), old_size);
  append_move(address(from), address(to), size);
  latest_move = {address(from), address(to), size};
}

void report_forgetting(const volatile void* bytes, std::size_t size) {
  if (is_recording()) append(head(Op::forget), address(bytes), size);
}

void report_move_unless_seen(Word from, Word to, Word size) {
  if (std::exchange(latest_move, std::nullopt) != std::tuple(from, to, size))
    append_move(from, to, size);
}

}  // namespace tbda::process
