// The history of every byte, and the extent of every heap object.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "runtime/abi/event.h"
#include "testsuite/reference/dependences.h"

namespace tbda::reference {

using abi::Word;

class Memory {
 public:
  std::vector<History*> bytes(Word address, Word size) {
    std::vector<History*> histories;
    for (Word offset = 0; offset < size; ++offset) histories.push_back(&bytes_[address + offset]);
    return histories;
  }

  void forget(Word address, Word size) {
    bytes_.erase(bytes_.lower_bound(address), bytes_.lower_bound(address + size));
  }

  /// Zero where no heap object is known to start.
  Word heap_size(Word address) const { return heap_.contains(address) ? heap_.at(address) : 0; }

  void allocate(Word address, Word size) {
    forget(address, size);
    heap_[address] = size;
  }

  void adopt(Word address, Word size) { heap_[address] = size; }

  void release(Word address) {
    forget(address, heap_size(address));
    heap_.erase(address);
  }

  void reallocate(Word from, Word to, Word size) {
    std::vector<History> moved;
    for (const History* byte : bytes(from, std::min(size, heap_size(from)))) moved.push_back(*byte);
    release(from);
    allocate(to, size);
    for (const History& byte : moved) bytes_[to++] = byte;
  }

 private:
  std::map<Word, History> bytes_;
  std::map<Word, Word> heap_;
};

}  // namespace tbda::reference
