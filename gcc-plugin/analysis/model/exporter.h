// Copies into the notes only those expressions and parameters that something there names.
#pragma once

#include "gcc-plugin/analysis/model/parameters.h"

namespace tbda::plugin {

class Exporter {
 public:
  /// The region's blocks and arrays still hold `Value`s.
  Exporter(const Algebra& algebra, const Parameters& parameters, format::Region& region)
      : algebra_(algebra), parameters_(parameters), region_(region) {}

  void export_blocks();

  /// Each returns its index in the region.
  Index export_value(Value value);
  Index export_parameter(Value parameter);

  /// By their indices in the region.
  const std::vector<Value>& parameters() const { return exported_parameters_; }

 private:
  const Algebra& algebra_;
  const Parameters& parameters_;
  format::Region& region_;
  std::map<Value, Index> expressions_;
  std::vector<Value> exported_parameters_;
};

}  // namespace tbda::plugin
