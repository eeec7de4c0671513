// No affine model can tell which elements this sets, since data decides how often it counts:
//
//   count = 0;
//   for (j = 0; j < n; j++) if (near(j)) list[count++] = j;
//
// But the count only starts from one constant and rises by one, and each such step has a store to
// the element that it passes. So all elements below the count have been set, by induction.
#include "gcc-plugin/analysis/openmp/lists.h"

#include "gcc-plugin/analysis/variables.h"
#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin::openmp {
namespace {

/// The address that the element with the count 0 would have, and its size.
using Lists = std::set<std::pair<Value, std::int64_t>>;

class Count {
 public:
  Count(Modeller& modeller, gphi* phi, tree start)
      : modeller_(modeller), loop_(gimple_bb(phi)->loop_father), start_(start) {
    if (!follow(gimple_phi_result(phi))) lists_.reset();
  }

  void add_fills(std::vector<std::pair<basic_block, format::Fill>>& fills) const {
    Algebra& algebra = modeller_.algebra;
    for (tree name : lists_ ? names_ : std::vector<tree>()) {
      for (gimple* user : users_of(name)) {
        basic_block block = gimple_bb(user);
        if (is_a<gphi*>(user) || flow_bb_inside_loop_p(loop_, block) ||
            !modeller_.extent.contains(block))
          continue;
        const Value first = modeller_.values.of(start_, user);
        const Value length = algebra.subtract(modeller_.values.of(name, user), first);
        for (const auto& [origin, size] : algebra.has_data(length) ? *lists_ : Lists()) {
          fills.push_back({block,
                           {0, algebra.add(origin, first, size),
                            algebra.multiply(length, algebra.constant(size))}});
        }
      }
    }
  }

 private:
  /// Whether the value is always the count of a list that is full up to there.
  bool follow(tree value) {
    if (TREE_CODE(copied_value(value)) == INTEGER_CST)
      return tree_int_cst_equal(copied_value(value), start_);
    if (TREE_CODE(value) != SSA_NAME) return false;
    if (std::ranges::count(names_, value) > 0) return true;
    names_.push_back(value);
    gimple* definition = SSA_NAME_DEF_STMT(value);
    if (gimple_bb(definition) == nullptr || !flow_bb_inside_loop_p(loop_, gimple_bb(definition)))
      return false;
    if (auto* phi = dyn_cast<gphi*>(definition)) {
      for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
        if (!follow(gimple_phi_arg_def(phi, i))) return false;
      }
      return true;
    }
    if (gimple_assign_ssa_name_copy_p(definition)) return follow(gimple_assign_rhs1(definition));
    const bool is_step = is_gimple_assign(definition) &&
                         gimple_assign_rhs_code(definition) == PLUS_EXPR &&
                         integer_onep(gimple_assign_rhs2(definition));
    return is_step && keep_lists_of(definition) && follow(gimple_assign_rhs1(definition));
  }

  /// False if none is left.
  bool keep_lists_of(gimple* step) {
    if (!modeller_.extent.contains(gimple_bb(step))) return false;
    Algebra& algebra = modeller_.algebra;
    const Value count =
        algebra.unwrapped(modeller_.values.of(gimple_assign_rhs1(step), step), POINTER_SIZE);
    Lists kept;
    for (gimple* store : statements_of(gimple_bb(step))) {
      tree place =
          gimple_store_p(store) && !gimple_clobber_p(store) ? gimple_get_lhs(store) : NULL_TREE;
      const std::int64_t size = place != NULL_TREE ? int_size_in_bytes(TREE_TYPE(place)) : 0;
      if (size <= 0 || !is_gimple_assign(store) || contains_bitfld_component_ref_p(place)) continue;
      const Value origin =
          algebra.add(modeller_.values.address_of(place, store, false), count, -size);
      if (algebra.base_of(origin) != none &&
          algebra.depth_of(origin) < modeller_.extent.depth(loop_->header) &&
          (!lists_ || lists_->contains({origin, size})))
        kept.emplace(origin, size);
    }
    lists_ = kept;
    return !kept.empty();
  }

  Modeller& modeller_;
  class loop* loop_;
  tree start_;
  std::vector<tree> names_;
  std::optional<Lists> lists_;
};

}  // namespace

std::vector<std::pair<basic_block, format::Fill>> find_lists(Modeller& modeller) {
  std::vector<std::pair<basic_block, format::Fill>> fills;
  const std::vector<Extent::Member>& members = modeller.extent.members();
  for (const Extent::Member& member : members) {
    if (member.loop == members[0].loop || !modeller.extent.is_header(member.block)) continue;
    for (gphi* phi : phis_of(member.block)) {
      tree start = copied_value(entry_argument(phi));
      tree type = TREE_TYPE(gimple_phi_result(phi));
      if (TREE_CODE(start) == INTEGER_CST && INTEGRAL_TYPE_P(type) && computes_as_word(type))
        Count(modeller, phi, start).add_fills(fills);
    }
  }
  return fills;
}

}  // namespace tbda::plugin::openmp
