// Finds the words of a straight stretch of code that differ only by a constant.
#pragma once

#include "gcc-plugin/analysis/values.h"

namespace tbda::plugin {

/// `constant + factor * atom + ...`, modulo 2 to the 64.
struct LinearForm {
  std::map<Index, std::uint64_t> factors = {};  // by atom; none is 0
  std::uint64_t constant = 0;

  void add(const LinearForm& other, std::uint64_t factor);
};

/// Forms from one of these are comparable. It takes values in the order of the code.
class Linearizer {
 public:
  /// Of an integer or a pointer, as a word.
  LinearForm of(tree value) { return of(value, 0); }

 private:
  LinearForm of(tree value, int depth);
  std::optional<LinearForm> of_operation(tree_code code, tree type, tree a, tree b, int depth);
  LinearForm of_address(tree place, int depth);
  LinearForm atom(tree value);

  std::vector<tree> atoms_;  // the latest mention of each
  std::unordered_map<tree, LinearForm> forms_;
};

}  // namespace tbda::plugin
