// What a record stands for. Its head settles that: one event, or those of a script.
#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "runtime/abi/event.h"
#include "runtime/format/script.h"
#include "runtime/format/validate.h"

namespace tbda::engine {

using abi::Word;

/// Each of its words is a constant, plus a word of the record.
struct Event {
  static constexpr abi::Op end = abi::Op::script;  // follows the last event of a record

  abi::Op op = end;
  std::array<std::uint8_t, 1 + abi::max_operands> positions{};
  std::uint32_t index = 0;  // unless it is a function's, which only the head tells
  // Of an access: how many follow one another from it on, and the largest of their indices.
  std::uint32_t accesses = 0;
  std::uint32_t largest_index = 0;
  std::array<Word, 1 + abi::max_operands> constants{};

  bool is_access() const { return op == abi::Op::access || op == abi::Op::scalar; }
  Word head(const Word* record) const { return record[positions[0]] + constants[0]; }
  Word operand(const Word* record, unsigned number) const {
    return record[positions[1 + number]] + constants[1 + number];
  }
};

struct Layout {
  Word head = 0;
  std::size_t size = 0;  // of the record, in words
  std::vector<Event> events;
  bool starts_iteration = false;  // with its last event
};

class Decoder {
 public:
  explicit Decoder(format::ScriptLookup scripts) : scripts_(std::move(scripts)) {
    recent_.fill(&no_layout);
  }

  /// Throws `Damaged` unless a whole record starts there.
  [[gnu::always_inline]] const Layout& layout_of(const Word* record, const Word* end) {
    const Layout*& recent = recent_[*record * golden_ratio >> (64 - recent_bits)];
    if (recent->head != *record || !has_room(*recent, record, end)) [[unlikely]] {
      recent = &find(record, end);
    }
    return *recent;
  }

 private:
  static constexpr Word golden_ratio = 0x9e3779b97f4a7c15;
  static constexpr unsigned recent_bits = 12;
  static const Layout no_layout;

  static bool has_room(const Layout& layout, const Word* record, const Word* end) {
    return layout.size <= static_cast<std::size_t>(end - record);
  }
  const Layout& find(const Word* record, const Word* end);
  format::Script script_of(Word head) const;

  format::ScriptLookup scripts_;
  std::unordered_map<Word, Layout> layouts_;
  std::array<const Layout*, 1 << recent_bits> recent_{};
};

}  // namespace tbda::engine
