// The functions of one process, under the numbers that its events use.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string_view>
#include <vector>

#include "runtime/format/notes.h"

namespace tbda::format {

class Catalog {
 public:
  /// Takes an encoded unit, and returns the number of each of its functions. They count from 0 in
  /// the order of first appearance, and the copies of a function in several units share one.
  std::vector<std::uint32_t> add(std::string_view notes);

  /// Null for an unknown number. A function never moves.
  const Function* find(std::uint32_t number) const {
    return number < functions_.size() ? &functions_[number] : nullptr;
  }

  const std::deque<Function>& functions() const { return functions_; }

 private:
  std::deque<Function> functions_;
  std::map<std::uint64_t, std::uint32_t> numbers_;  // by identity
};

}  // namespace tbda::format
