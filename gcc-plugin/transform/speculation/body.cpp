//   body(variables, first, count, windows):
//     load the invariants, and the carried variables as they are at iteration `first`
//     for (done = 0; done != count && the loop's test holds; ++done) the iteration
//     store the carried variables
//     return done
#include "gcc-plugin/transform/speculation/body.h"

#include "gcc-plugin/analysis/evolution.h"
#include "gcc-plugin/transform/speculation/declarations.h"

namespace tbda::plugin::speculation {
namespace {

using outline::Carried;
using outline::effective_statements;
using outline::LoopState;
using outline::portable_type;
using outline::Region;
using outline::Slot;

/// The exit of a test at the top that has no effect. Taking it ends the chunk like any other.
edge find_clean_exit(class loop* loop) {
  const bool has_effect = std::ranges::any_of(effective_statements(loop->header), [](gimple* each) {
    return gimple_vdef(each) != nullptr;
  });
  if (has_effect || !safe_dyn_cast<gcond*>(last_statement(loop->header))) return nullptr;
  for (edge jump : loop->header->succs) {
    if (loop_exit_edge_p(loop, jump)) return jump;
  }
  return nullptr;
}

/// `void update(T* variable, const U* operand)`, which does what the statement does.
tree build_update(gimple* statement, bool is_running_value_first) {
  tree update = declare_speculative(current_function_decl,
                                    {make_parameter(ptr_type_node), make_parameter(ptr_type_node)},
                                    make_result(void_type_node));
  define_function(update, [&](Builder& builder) {
    const auto operand = [&](tree original, bool is_running_value) {
      return Slot{original, 0}.within(parameter_value(is_running_value ? 0 : 1));
    };
    tree variable = operand(gimple_assign_lhs(statement), true);
    tree left = builder.value(operand(gimple_assign_rhs1(statement), is_running_value_first));
    tree right = builder.value(operand(gimple_assign_rhs2(statement), !is_running_value_first));
    builder.assign(variable,
                   build2(gimple_assign_rhs_code(statement), TREE_TYPE(variable), left, right));
    builder.add(gimple_build_return(NULL_TREE));
    make_single_succ_edge(builder.block(), EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
  });
  return update;
}

class BodyWriter {
 public:
  BodyWriter(Builder& builder, const LoopState& state, Copies& copies)
      : builder_(builder), state_(state), copier_(builder, copies, parameter_value(3)) {}

  void write(class loop* loop, const Region& region, edge clean_exit) {
    load_invariants();
    std::vector<tree> starts;
    for (const Carried& carried : state_.carried) starts.push_back(start_of(carried));

    basic_block head = builder_.new_block();
    edge entry = builder_.jump_to(head);
    const auto merge = [&](tree start, tree type) {
      gphi* phi = create_phi_node(make_ssa_name(portable_type(type)), head);
      add_phi_arg(phi, start, entry, UNKNOWN_LOCATION);
      return phi;
    };
    gphi* done = merge(build_zero_cst(uint64_type_node), uint64_type_node);
    for (std::size_t i = 0; i < starts.size(); ++i) {
      const Carried& carried = state_.carried[i];
      if (carried.kind == Carried::Kind::reduction) {
        copier_.omit(carried.versions, [this, &carried](gimple* each) { defer(carried, each); });
      } else {
        gphi* phi = merge(starts[i], TREE_TYPE(carried.slot.value));
        merges_.emplace_back(&carried, phi);
        operands().define(carried.slot.value, gimple_phi_result(phi));
      }
    }

    builder_.move_to(head);
    const auto [finish, iteration] = builder_.branch(
        EQ_EXPR, gimple_phi_result(done), parameter_value(2), profile_probability::very_unlikely());
    basic_block next = builder_.new_block();
    copier_.divert(loop_latch_edge(loop), next);
    if (clean_exit != nullptr) copier_.divert(clean_exit, finish);
    builder_.move_to(iteration);
    copier_.copy(region);

    builder_.move_to(next);
    write_next(loop_latch_edge(loop), done);
    builder_.move_to(finish);
    write_finish(gimple_phi_result(done));
  }

 private:
  Operands& operands() { return copier_.operands(); }
  static tree saved(const Slot& slot) { return slot.within(parameter_value(0)); }

  void load_invariants() {
    for (const Slot& slot : state_.invariants) {
      operands().define(slot.value, builder_.value(saved(slot)));
    }
    for (const Slot& slot : state_.addresses) {
      operands().share(TREE_OPERAND(slot.value, 0), builder_.value(saved(slot)));
    }
  }

  tree start_of(const Carried& carried) {
    tree place = saved(carried.slot);
    if (carried.kind == Carried::Kind::other) return operands().load(place, SiteKind::logged_load);
    if (carried.kind != Carried::Kind::induction) return build_zero_cst(TREE_TYPE(place));
    return builder_.value(advanced(place, saved(carried.step), parameter_value(1)));
  }

  void defer(const Carried& reduction, gimple* statement) {
    if (gimple_assign_ssa_name_copy_p(statement)) return;
    const bool is_first = reduction.versions.contains(gimple_assign_rhs1(statement));
    tree operand = operands().read(gimple_op(statement, is_first ? 2 : 1));
    tree staged = make_local(TREE_TYPE(operand));
    builder_.assign(staged, operand);
    builder_.call(runtime_function("spec_defer"),
                  {build_fold_addr_expr(build_update(statement, is_first)),
                   fold_build_pointer_plus_hwi(parameter_value(0), reduction.slot.offset),
                   build_fold_addr_expr(staged), TYPE_SIZE_UNIT(TREE_TYPE(staged))});
  }

  void write_next(edge latch, gphi* done) {
    edge back = builder_.jump_to(gimple_bb(done));
    tree one_more = build2(PLUS_EXPR, uint64_type_node, gimple_phi_result(done),
                           build_one_cst(uint64_type_node));
    add_phi_arg(done, builder_.value(one_more), back, UNKNOWN_LOCATION);
    for (const auto& [carried, phi] : merges_) {
      auto* original = as_a<gphi*>(SSA_NAME_DEF_STMT(carried->slot.value));
      add_phi_arg(phi, operands().translate(PHI_ARG_DEF_FROM_EDGE(original, latch)), back,
                  UNKNOWN_LOCATION);
    }
  }

  void write_finish(tree done) {
    const auto [ran, end] = builder_.branch(NE_EXPR, done, build_zero_cst(uint64_type_node),
                                            profile_probability::very_likely());
    builder_.move_to(ran);
    for (const auto& [carried, phi] : merges_) {
      if (carried->kind == Carried::Kind::induction) continue;
      operands().store(saved(carried->slot), gimple_phi_result(phi));
    }
    builder_.jump_to(end);
    builder_.move_to(end);
    builder_.add(gimple_build_return(done));
    make_single_succ_edge(end, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
  }

  Builder& builder_;
  const LoopState& state_;
  Copier copier_;
  std::vector<std::pair<const Carried*, gphi*>> merges_;
};

}  // namespace

tree build_body(class loop* loop, const Region& region, const LoopState& state, Copies& copies) {
  std::vector<tree> parameters;
  for (tree type : {ptr_type_node, uint64_type_node, uint64_type_node, ptr_type_node}) {
    parameters.push_back(make_parameter(type));
  }
  tree body = declare_speculative(current_function_decl, parameters, make_result(uint64_type_node));
  edge clean_exit = find_clean_exit(loop);
  define_function(body, [&](Builder& builder) {
    BodyWriter(builder, state, copies).write(loop, region, clean_exit);
  });
  return body;
}

}  // namespace tbda::plugin::speculation
