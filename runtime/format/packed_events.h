// Event records in few bytes. Each operand becomes its difference from the last record with the
// same head, so that a loop with constant strides repeats the same bytes, which zstd then removes.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/event.h"
#include "runtime/format/compression.h"

namespace tbda::format {

/// The latest operands for each head. Heads share entries, which costs only bytes.
class OperandHistory {
 public:
  abi::Word* of(abi::Word head) {
    return &words_[(head * golden_ratio >> (64 - index_bits)) * abi::max_operands];
  }

 private:
  static constexpr abi::Word golden_ratio = 0x9e3779b97f4a7c15;
  static constexpr unsigned index_bits = 10;

  // The operands of a script run on into the entries of other heads.
  std::vector<abi::Word> words_ =
      std::vector<abi::Word>((abi::max_operands << index_bits) + abi::max_script_operands);
};

class EventPacker {
 public:
  /// Takes whole records.
  void add(std::span<const abi::Word> records);

  bool empty() const { return bytes_.empty(); }
  bool is_worth_taking() const { return bytes_.size() >= std::size_t{1} << 20; }

  /// What was added since the last call. It can be unpacked on its own.
  std::string take(Effort effort = Effort::usual);

 private:
  OperandHistory history_;
  std::string bytes_;
};

/// Whole records. Throws `Damaged`.
std::vector<abi::Word> unpack_events(std::string_view packed);

}  // namespace tbda::format
