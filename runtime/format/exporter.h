// Copies into the notes only those expressions and parameters that something there names.
#pragma once

#include <functional>

#include "runtime/format/algebra.h"

namespace tbda::format {

class Exporter {
 public:
  /// The region's blocks and arrays still hold `Value`s.
  Exporter(const Algebra& algebra, std::function<Parameter(Value)> describe, Region& region)
      : algebra_(algebra), describe_(std::move(describe)), region_(region) {}

  /// Has these values exported ahead of an atom, as if they were its operands.
  void put_first(std::function<std::vector<Value>(Value)> values_of) {
    first_ = std::move(values_of);
  }

  void export_blocks();

  /// Each returns its index in the region.
  Index export_value(Value value);
  Index export_parameter(Value parameter);

  const std::map<Value, Index>& expressions() const { return expressions_; }

  /// By their indices in the region.
  const std::vector<Value>& parameters() const { return exported_parameters_; }

 private:
  const Algebra& algebra_;
  std::function<Parameter(Value)> describe_;
  std::function<std::vector<Value>(Value)> first_;
  Region& region_;
  std::map<Value, Index> expressions_;
  std::vector<Value> exported_parameters_;
};

}  // namespace tbda::format
