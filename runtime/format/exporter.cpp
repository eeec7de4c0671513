#include "runtime/format/exporter.h"

#include <algorithm>

namespace tbda::format {

void Exporter::export_blocks() {
  for (Block& block : region_.blocks) {
    for (Branch& branch : block.branches) branch.condition = export_value(branch.condition);
    for (Access& access : block.accesses) {
      for (Value& row : access.row) row = export_value(row);
      access.offset = export_value(access.offset);
      access.size = export_value(access.size);
    }
  }
}

Index Exporter::export_parameter(Value parameter) {
  const Index index =
      std::ranges::find(exported_parameters_, parameter) - exported_parameters_.begin();
  if (index == exported_parameters_.size()) {
    exported_parameters_.push_back(parameter);
    region_.parameters.push_back(describe_(parameter));
  }
  return index;
}

Index Exporter::export_value(Value value) {
  if (!expressions_.contains(value)) {
    for (const Value earlier : first_ ? first_(value) : std::vector<Value>()) export_value(earlier);
    Expression expression = algebra_[value];
    for (Value& operand : expression.operands) operand = export_value(operand);
    if (expression.op == Opcode::parameter) expression.value = export_parameter(value);
    expressions_[value] = region_.expressions.size();
    region_.expressions.push_back(std::move(expression));
  }
  return expressions_[value];
}

}  // namespace tbda::format
