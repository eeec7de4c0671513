// The latest accesses to each byte, as far as they are the sources of conflicts.
#pragma once

#include <algorithm>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "analyzer/core/program.h"

namespace tbda::limit {

struct Touch {
  std::uint64_t time = 0;  // the work done when it ended; 0 for none
  graph::ReferenceId reference = 0;
  bool is_write = false;
  std::uint8_t bytes = 0;  // of its word, a bit each
};

class History {
 public:
  using Touches = std::vector<Touch>;  // oldest first

  /// Calls `visit(touches, bytes)` for each word of the range that has a history or is to get one.
  template <class Visit>
  void for_each_word(abi::Word address, abi::Word size, bool creates, Visit visit) {
    for (const abi::Word end = address + size; address < end;) {
      const abi::Word word = address / word_size;
      const abi::Word next = std::min(end, (word + 1) * word_size);
      const auto found = creates ? words_.try_emplace(word).first : words_.find(word);
      if (found != words_.end()) {
        visit(found->second, ((1U << (next - address)) - 1) << address % word_size);
      }
      address = next;
    }
  }

  static void erase(Touches& touches, std::uint8_t bytes) {
    for (Touch& touch : touches) touch.bytes &= ~bytes;
    std::erase_if(touches, [](const Touch& touch) { return touch.bytes == 0; });
  }

  void forget(abi::Word address, abi::Word size) {
    if (size / word_size <= words_.size()) return for_each_word(address, size, false, erase);
    std::erase_if(words_,
                  [&](const auto& word) { return word.first * word_size - address < size; });
  }

  /// Both addresses are aligned, as those of heap objects are.
  void move(abi::Word from, abi::Word to, abi::Word size) {
    for (abi::Word offset = 0; from != to && offset < size; offset += word_size) {
      words_.erase((to + offset) / word_size);
      if (auto word = words_.extract((from + offset) / word_size)) {
        word.key() = (to + offset) / word_size;
        words_.insert(std::move(word));
      }
    }
  }

 private:
  static constexpr abi::Word word_size = 8;

  std::unordered_map<abi::Word, Touches> words_;
};

}  // namespace tbda::limit
