#include "runtime/speculation/memory.h"

#include <bit>

namespace tbda::speculation {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Unit>
Unit* pointer_to(Address address) {
  return reinterpret_cast<Unit*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// Calls `access(pointer, shift)` for units that cover the masked bytes and no others.
template <class Access>
void for_each_unit(Address address, std::uint64_t mask, Access access) {
  if (mask == UINT64_MAX) return access(pointer_to<std::uint64_t>(address), 0);
  for (unsigned byte = 0; byte < Word::size; ++byte) {
    const std::uint64_t rest = mask >> (8 * byte);
    if (byte % 4 == 0 && static_cast<std::uint32_t>(rest) == UINT32_MAX) {
      access(pointer_to<std::uint32_t>(address + byte), 8 * byte);
      byte += 3;
    } else if ((rest & 1) != 0) {
      access(pointer_to<std::uint8_t>(address + byte), 8 * byte);
    }
  }
}

}  // namespace

Word Word::read(Address address, std::uint64_t mask) {
  Word word{address, mask};
  for_each_unit(address, mask, [&](auto* unit, unsigned shift) {
    word.bits |= std::uint64_t{__atomic_load_n(unit, __ATOMIC_RELAXED)} << shift;
  });
  return word;
}

void Word::write() const {
  for_each_unit(address, mask, [&]<class Unit>(Unit* unit, unsigned shift) {
    __atomic_store_n(unit, static_cast<Unit>(bits >> shift), __ATOMIC_RELAXED);
  });
}

std::size_t WriteBuffer::slot_of(Address address) const {
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  for (std::size_t slot = (address / Word::size * golden_ratio) >> 32;; ++slot) {
    slot &= slots_.size() - 1;
    if (slots_[slot] == 0 || words_[slots_[slot] - 1].address == address) return slot;
  }
}

void WriteBuffer::put(const Word& word) {
  std::uint32_t& slot = slots_[slot_of(word.address)];
  if (slot != 0) {
    Word& known = words_[slot - 1];
    known.bits = (known.bits & ~word.mask) | word.bits;
    known.mask |= word.mask;
    return;
  }
  words_.push_back(word);
  slot = words_.size();
  if (2 * words_.size() <= slots_.size()) return;
  slots_.assign(2 * slots_.size(), 0);
  for (std::size_t at = 0; at < words_.size(); ++at) slots_[slot_of(words_[at].address)] = at + 1;
}

Word WriteBuffer::find(Address address) const {
  const std::uint32_t slot = slots_[slot_of(address)];
  return slot == 0 ? Word{address} : words_[slot - 1];
}

void WriteBuffer::clear() {
  // Latest first: the way to a word's slot leads only over slots of earlier words.
  for (; !words_.empty(); words_.pop_back()) slots_[slot_of(words_.back().address)] = 0;
}

}  // namespace tbda::speculation
