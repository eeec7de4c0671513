#include "runtime/format/packed_events.h"

#include <memory>

#include "runtime/format/validate.h"

namespace tbda::format {
namespace {

using abi::Word;

// Numbers are stored as in LEB128: seven bits a byte, the lowest first.
constexpr unsigned digit_bits = 7;
constexpr Word continues = 1 << digit_bits;

// Several times what a writer gathers, and so a bound on what a damaged trace can make us allocate.
constexpr std::size_t max_unpacked_bytes = std::size_t{1} << 22;

constexpr std::size_t max_digits = 64 / digit_bits + 1;

void put_number(char*& end, Word number) {
  for (; number >= continues; number >>= digit_bits) *end++ = static_cast<char>(number | continues);
  *end++ = static_cast<char>(number);
}

Word take_number(std::string_view& bytes) {
  Word number = 0;
  for (unsigned shift = 0;; shift += digit_bits) {
    require(!bytes.empty() && shift < 64, "event");
    const Word digit = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    number |= (digit & ~continues) << shift;
    if (digit < continues) return number;
  }
}

// Moves the sign into the lowest bit, so that small negative differences stay short.
Word fold_sign(Word difference) { return difference << 1 ^ -(difference >> 63); }
Word unfold_sign(Word number) { return number >> 1 ^ -(number & 1); }

std::size_t operand_count(Word head) {
  const std::size_t size = abi::record_size(head);
  require(size > 0, "event");
  return size - 1;
}

}  // namespace

void EventPacker::add(std::span<const Word> records) {
  const auto digits = std::make_unique_for_overwrite<char[]>(max_digits * records.size());
  char* end = digits.get();
  while (!records.empty()) {
    const Word head = records.front();
    const std::size_t count = operand_count(head);
    require(count < records.size(), "event");
    put_number(end, head);
    Word* latest = history_.of(head);
    for (std::size_t i = 0; i < count; ++i) {
      put_number(end, fold_sign(records[1 + i] - latest[i]));
      latest[i] = records[1 + i];
    }
    records = records.subspan(1 + count);
  }
  bytes_.append(digits.get(), end);
}

std::string EventPacker::take(Effort effort) {
  std::string packed = compress(bytes_, effort);
  bytes_.clear();
  history_ = {};
  return packed;
}

std::vector<Word> unpack_events(std::string_view packed) {
  const std::string content = take_decompressed(packed, max_unpacked_bytes);
  OperandHistory history;
  std::vector<Word> records;
  records.reserve(content.size());
  for (std::string_view bytes = content; !bytes.empty();) {
    const Word head = records.emplace_back(take_number(bytes));
    Word* latest = history.of(head);
    for (std::size_t i = 0, count = operand_count(head); i < count; ++i) {
      records.push_back(latest[i] += unfold_sign(take_number(bytes)));
    }
  }
  return records;
}

}  // namespace tbda::format
