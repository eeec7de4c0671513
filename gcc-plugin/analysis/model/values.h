// GIMPLE's integers and pointers as expressions in a region's iterations and parameters.
#pragma once

#include "gcc-plugin/analysis/model/parameters.h"
#include "gcc-plugin/analysis/model/stores.h"
#include "gcc-plugin/analysis/types.h"

namespace tbda::plugin {

/// The model of a single loop speaks of what the source can name just ahead of that loop.
class SourceTerms {
 public:
  virtual ~SourceTerms() = default;

  /// Whether a name from outside the loop is a parameter, whatever it was computed from.
  virtual bool is_parameter(tree name) const = 0;

  /// Whether a member is a variable of its own to the source, as one in COMMON is.
  virtual bool is_variable(tree place) const = 0;

  /// Source for the size of a row of this type in what `base` points to, or nothing.
  virtual std::string row_size(tree base, tree row) const = 0;

  /// A simpler value that the name has wherever it is used, or null.
  virtual tree stand_in(tree name) const = 0;

  /// For a member of a descriptor, the constant that it holds or the one that it is the negative
  /// of. Otherwise null.
  virtual tree implied_by_shape(tree /*place*/) const { return NULL_TREE; }

  virtual tree memory_at_entry() const = 0;
};

class Values {
 public:
  Values(const Extent& extent, const Operations& operations, Algebra& algebra,
         Parameters& parameters, const SourceTerms* terms = nullptr)
      : extent_(extent),
        stores_(extent, operations),
        algebra_(algebra),
        parameters_(parameters),
        terms_(terms) {}

  /// A GIMPLE value, or a GENERIC expression over such, as the statement `user` sees it.
  Value of(tree expression, gimple* user);

  /// The same for an SSA name that is an integer or a pointer, as a block sees it.
  Value of_name(tree name, basic_block user) { return seen_from({name}, user); }

  /// For the operand of an access, a subscript that is data is known to stay within its bounds.
  Value address_of(tree place, gimple* user, bool is_accessed);

  /// The truth that decides whether control takes this edge out of its block.
  Value condition_of(edge jump);
  Value test_for(edge jump);  // the same, even if the extent ignores that edge or the other

  int depth_of(gimple* statement) const { return extent_.depth(gimple_bb(statement)); }

  /// If `base` was loaded from a table of pointers that the region leaves alone, from where.
  std::optional<Value> row_address(Value base) const;

  /// Whether a value has been derived from what the statement loads.
  bool trusts(gimple* load) const { return trusted_loads_.contains(load); }

  /// What a load of an integer or a pointer just ahead of `user` would give. The caller must note
  /// that it trusts this.
  std::optional<Value> content(tree place, gimple* user);

  /// What an atom stands for. The operands are the address of a load, that of the whole if `source`
  /// is the address of a member, or the two of a difference.
  struct Provenance {
    tree source = NULL_TREE;
    std::vector<Value> operands = {};
  };
  Provenance provenance(Value atom) const;

 private:
  using Key = std::tuple<tree, std::optional<Cell>, tree>;

  /// An SSA name. Or a state of memory and a load of a cell: what that would read in the state.
  struct Variable {
    tree name = NULL_TREE;
    std::optional<Cell> cell = std::nullopt;
    tree place = NULL_TREE;

    tree type() const { return TREE_TYPE(cell ? place : name); }
    Key key() const { return {name, cell, cell ? type() : NULL_TREE}; }
  };

  // values.cpp: from uses to definitions.
  Value seen_from(const Variable& variable, basic_block user);
  Value after_loop(Value value, Index loop);
  Value defined(const Variable& variable);
  Value assigned(tree name);
  Value stored(const Variable& variable);
  Value loaded(tree name, tree place);
  Value invariant_load(tree name, tree place, Value address, tree state);
  Value argument(const Variable& variable, edge jump);
  Value recurrence(const Variable& variable);
  Value merged(const Variable& variable);
  Value last_iteration(Index loop);
  Value opaque(const Variable& variable);
  Value data(tree type, int depth);

  // arithmetic.cpp: operators. Nothing where the result has no expression.
  std::optional<Value> operate(tree_code code, tree type, std::span<const tree> operands,
                               gimple* user);
  std::optional<Value> calculate(tree_code code, tree type, Value a, Value b);
  std::optional<Value> compare(tree_code code, Value a, Value b, gimple* user);
  std::optional<Value> range_test(tree tested, tree limit, gimple* user);
  std::optional<Value> distance(Value to, Value from, gimple* user);
  Value convert(Value value, tree from, tree to, int depth);
  Value constant_of_type(std::int64_t bits, tree type);
  Value wrapped(Value value, tree type);
  Value unwrapped(Value value, tree type);
  Value in_rows(Value bytes, Value address, tree row);
  Value subscript(tree element, gimple* user, bool is_accessed);

  const Extent& extent_;
  Stores stores_;
  Algebra& algebra_;
  Parameters& parameters_;
  const SourceTerms* terms_;

  std::map<Key, Value> known_;
  std::vector<Key> learned_;                                   // the keys of `known_`, oldest first
  std::map<std::pair<Value, tree>, Value> loads_;              // by address and type
  std::vector<std::tuple<Value, Index, Value>> final_values_;  // within a loop, and after it
  std::map<Value, Value> row_addresses_;
  std::map<Value, Provenance> provenances_;
  std::unordered_set<gimple*> trusted_loads_;
  int steps_ = 0;
  int nesting_ = 0;
};

}  // namespace tbda::plugin
