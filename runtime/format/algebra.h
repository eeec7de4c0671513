// Builds the expressions of one region in a normal form, so that equal values have equal indices.
#pragma once

#include <bit>
#include <map>
#include <optional>

#include "runtime/format/model.h"

namespace tbda::format {

/// An expression of an `Algebra`.
using Value = Index;

/// A constant plus multiples of atoms, which are the values that are no sums.
struct Sum {
  std::int64_t constant = 0;
  std::map<Value, std::int64_t> factors;
};

class Algebra {
 public:
  const Expression& operator[](Value value) const { return nodes_[value].expression; }

  Value constant(std::int64_t value) { return make(Opcode::sum, value); }
  Value add(Value a, Value b, std::int64_t factor_of_b = 1);
  Value subtract(Value a, Value b) { return add(a, b, -1); }
  Value multiply(Value a, Value b);
  Value negation(Value truth);

  /// Any operation but a sum with operands. It is `data` if the result is beyond 64 bits.
  Value make(Opcode op, std::int64_t value, std::vector<Value> operands = {});

  /// Each call gives a new one. It can change whenever one of the outer `depth` loops moves on.
  Value data(int depth, std::vector<Value> limit = {});

  /// A comparison with data says nothing, and becomes plain data. But one is kept that bounds a
  /// loop by data which stands still with the outer `depth` loops.
  Value as_condition(Value truth, int depth);

  /// Marks an atom as an address.
  Value as_pointer(Value atom);

  /// The same value modulo 2 to the `bits`, without the wrapping that does not matter for that.
  Value unwrapped(Value value, unsigned bits);

  /// The value once the loop at `depth` has ended in iteration `last`.
  Value after_loop(Value value, int depth, Value last);

  /// An operation like `shape`, which is no atom, on other operands.
  Value remake(const Expression& shape, const std::vector<Value>& operands);

  std::size_t size() const { return nodes_.size(); }
  Sum sum_of(Value value) const;
  std::optional<std::int64_t> constant_of(Value value) const;

  /// The greatest number that is known to divide it. 0 for 0.
  std::int64_t divisor_of(Value value) const;

  /// The address that the value is an offset from, or `none`.
  Value base_of(Value value) const;

  /// The number of outer loops that must stand still for the value to do so.
  int depth_of(Value value) const { return std::bit_width(nodes_[value].loops); }
  bool has_data(Value value) const { return nodes_[value].data_depth >= 0; }
  bool has_pointer(Value value) const { return nodes_[value].has_pointer; }

 private:
  struct Node {
    Expression expression;
    std::uint32_t loops = 0;  // a bit for each depth whose iteration it depends on
    int data_depth = -1;      // the greatest of its data
    bool has_pointer = false;
  };

  Value append(Expression expression);
  Value intern(Expression expression);
  Value value_of(const Sum& sum);
  std::optional<Value> simplify(Opcode op, std::int64_t value, const std::vector<Value>& operands);
  Value substitute(Value value, int depth, std::map<Value, Value>& done);

  using Key = std::tuple<Opcode, std::int64_t, std::vector<Value>, std::vector<std::int64_t>>;
  std::vector<Node> nodes_;
  std::map<Key, Value> interned_;
};

}  // namespace tbda::format
