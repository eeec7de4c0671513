// Writes GIMPLE in SSA form, statement by statement.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Appends to a block of the current function.
class Builder {
 public:
  explicit Builder(basic_block block) : block_(block) {}

  basic_block block() const { return block_; }
  void move_to(basic_block block) { block_ = block; }
  void set_location(location_t location) { location_ = LOCATION_LOCUS(location); }
  /// With its scope, which must be one of the current function's.
  void set_scoped_location(location_t location) { location_ = location; }

  void add(gimple* statement);
  /// Computes an expression into an operand.
  tree value(tree expression);
  void assign(tree target, tree expression);
  /// Arguments are expressions, converted to the parameters' types. Returns the result, if any.
  tree call(tree function, const std::vector<tree>& arguments);

  basic_block new_block() const;
  edge jump_to(basic_block target) const;
  /// Ends the block, and gives the empty blocks for true and for false.
  std::pair<basic_block, basic_block> branch(tree_code comparison, tree left, tree right,
                                             profile_probability if_true);

 private:
  basic_block block_;
  location_t location_ = UNKNOWN_LOCATION;
};

/// A variable of the current function that lives in memory.
tree make_local(tree type);
tree make_bytes(unsigned size, unsigned alignment);

/// A static function, named after `origin` and compiled with its options. The parameters and the
/// result are declarations that nothing else uses.
tree declare_function(tree origin, const char* suffix, const std::vector<tree>& parameters,
                      tree result);
tree make_parameter(tree type);
tree make_result(tree type);

/// Makes `decl` the current function while `write` gives it a body.
void define_function(tree decl, const std::function<void(Builder&)>& write);

/// Of the current function, which must be in a register.
tree parameter_value(unsigned position);

tree function_type(tree result, std::vector<tree> parameters);

/// One that another unit defines, and that throws nothing.
tree library_function(const char* name, tree result, const std::vector<tree>& parameters);

}  // namespace tbda::plugin
