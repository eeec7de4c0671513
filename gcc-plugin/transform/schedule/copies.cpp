#include "gcc-plugin/transform/schedule/copies.h"

#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/transform/schedule/contents.h"

namespace tbda::plugin::schedule {
namespace {

using format::nest::Action;
using format::nest::Step;

tree memory_operand_of(gimple* access) {
  return gimple_store_p(access) ? gimple_assign_lhs(access) : gimple_assign_rhs1(access);
}

class Copier {
 public:
  Copier(const Step& step, const Nest& nest, Frame& frame)
      : step_(step), nest_(nest), frame_(frame), builder_(frame.builder()) {}

  void fetch() {
    const FetchRecipe& recipe = nest_.fetches[step_.target];
    tree value = NULL_TREE;
    if (recipe.definition != nullptr && gimple_assign_load_p(recipe.definition)) {
      value = loaded(frame_.place(step_.formulas[0], gimple_assign_rhs1(recipe.definition)));
    } else {
      compute_names(recipe.computed);
      if (recipe.definition != nullptr) copy(recipe.definition);
      value = builder_.value(translated(recipe.source));
    }
    frame_.set(step_.target,
               frame_.convert(value, POINTER_TYPE_P(TREE_TYPE(value)) ? ptr_type_node : ssizetype));
  }

  void move() {
    const Recipe& recipe = nest_.recipes[step_.target];
    const std::size_t access = step_.number - recipe.read.size();
    if (access < recipe.accesses.size()) locate(recipe.accesses[access]);
    tree place = place_of(step_.number, step_.formulas[0]);
    step_.action == Action::load ? frame_.set(step_.registers[0], loaded(place))
                                 : store(place, frame_.variable(step_.registers[0]));
  }

  void run() {
    const Recipe& recipe = nest_.recipes[step_.target];
    if (!recipe.steps.empty()) locate(recipe.steps.back());
    compute_names(recipe.computed);
    for (tree name : recipe.read) names_[name] = frame_.convert(read_operand(), TREE_TYPE(name));
    for (gimple* statement : recipe.steps)
      is_a<gcond*>(statement) ? copy_branch(gimple_bb(statement)) : copy(statement);
    for (tree value : recipe.written) write_operand(translated(value));
  }

 private:
  void locate(gimple* statement) {
    if (LOCATION_LOCUS(gimple_location(statement)) == UNKNOWN_LOCATION) return;
    frame_.is_outlined() ? builder_.set_location(gimple_location(statement))
                         : builder_.set_scoped_location(gimple_location(statement));
  }

  void compute_names(const std::vector<tree>& names) {
    for (std::size_t at = 0; at < names.size(); ++at) {
      tree value = frame_.formula(step_.formulas[at]);
      // A pointer converts only to an integer of its own width.
      if (POINTER_TYPE_P(TREE_TYPE(value)) != POINTER_TYPE_P(TREE_TYPE(names[at])))
        value = frame_.convert(value, sizetype);
      names_[names[at]] = frame_.convert(value, TREE_TYPE(names[at]));
    }
  }

  tree place_of(std::size_t operand, Index address) {
    const Recipe& recipe = nest_.recipes[step_.target];
    const format::nest::Statement& statement = nest_.request.statements[step_.target];
    if (operand < recipe.read.size())
      return frame_.scalar_place(address, nest_.scalar_types[statement.scalars_read[operand]]);
    operand -= recipe.read.size();
    if (operand < recipe.accesses.size())
      return frame_.place(address, memory_operand_of(recipe.accesses[operand]));
    return frame_.scalar_place(
        address, nest_.scalar_types[statement.scalars_written[operand - recipe.accesses.size()]]);
  }

  tree next_place() {
    const std::size_t operand = operand_++;
    return place_of(operand, step_.formulas[nest_.recipes[step_.target].computed.size() + operand]);
  }

  tree loaded(tree source) {
    tree value = make_ssa_name(TYPE_MAIN_VARIANT(TREE_TYPE(source)));
    builder_.add(gimple_build_assign(value, source));
    return value;
  }

  void store(tree place, tree value) {
    builder_.add(gimple_build_assign(place, frame_.convert(value, TREE_TYPE(place))));
  }

  tree read_operand() {
    return loaded(step_.registers.empty() ? next_place()
                                          : frame_.variable(step_.registers[operand_++]));
  }

  void write_operand(tree value) {
    step_.registers.empty() ? store(next_place(), value)
                            : frame_.set(step_.registers[operand_++], value);
  }

  tree translated(tree operand) {
    operand = unshare_expr_without_location(operand);  // which may name a scope of another function
    const auto replace = [](tree* node, int* descend, void* data) -> tree {
      if (TREE_CODE(*node) != SSA_NAME) return NULL_TREE;
      auto& self = *static_cast<Copier*>(data);
      *node = self.names_.contains(*node) ? self.names_.at(*node) : self.frame_.import(*node);
      *descend = 0;
      return NULL_TREE;
    };
    walk_tree(&operand, replace, this, nullptr);
    return operand;
  }

  /// An SSA name, as the operands of addresses must be.
  void define(tree name, tree value) {
    names_[name] = TREE_CODE(value) == SSA_NAME ? value : loaded(value);
  }

  void copy(gimple* statement) {
    locate(statement);
    tree result = gimple_get_lhs(statement);
    if (auto* phi = dyn_cast<gphi*>(statement))
      return define(result, translated(gimple_phi_arg_def(phi, 0)));
    if (gimple_store_p(statement)) return write_operand(translated(gimple_assign_rhs1(statement)));
    if (gimple_assign_load_p(statement))
      return define(result, frame_.convert(read_operand(), TREE_TYPE(result)));

    gimple* made = gimple_copy(statement);
    for (unsigned i = 1; i < gimple_num_ops(made); ++i) {
      if (gimple_op(made, i) != NULL_TREE) gimple_set_op(made, i, translated(gimple_op(made, i)));
    }
    if (result != NULL_TREE)
      gimple_set_lhs(made, names_[result] = make_ssa_name(TREE_TYPE(result), made));
    gimple_set_vuse(made, NULL_TREE);
    gimple_set_vdef(made, NULL_TREE);
    if (auto* call = dyn_cast<gcall*>(made)) gimple_call_reset_alias_info(call);
    builder_.add(made);
  }

  /// Each PHI node becomes a temporary that the edges into its block set.
  void copy_branch(basic_block fork) {
    const Arms& arms = nest_.arms.at(fork);
    std::unordered_map<basic_block, basic_block> blocks;
    std::unordered_map<gphi*, tree> merged;
    for (basic_block arm : arms) {
      blocks[arm] = builder_.new_block();
      for (gphi* phi : phis_of(arm))
        merged[phi] = create_tmp_reg(TYPE_MAIN_VARIANT(TREE_TYPE(gimple_phi_result(phi))));
    }
    const auto follow = [&](edge jump) {
      for (gphi* phi : phis_of(jump->dest))
        builder_.add(
            gimple_build_assign(merged.at(phi), translated(PHI_ARG_DEF_FROM_EDGE(phi, jump))));
      builder_.jump_to(blocks.at(jump->dest));
    };
    const auto leave = [&](basic_block block) {
      if (single_succ_p(block)) return follow(single_succ_edge(block));
      auto* test = as_a<gcond*>(last_statement(block));
      edge if_true = nullptr;
      edge if_false = nullptr;
      extract_true_false_edges_from_block(block, &if_true, &if_false);
      locate(test);
      const auto [taken, not_taken] =
          builder_.branch(gimple_cond_code(test), translated(gimple_cond_lhs(test)),
                          translated(gimple_cond_rhs(test)), if_true->probability);
      builder_.move_to(taken);
      follow(if_true);
      builder_.move_to(not_taken);
      follow(if_false);
    };
    leave(fork);
    for (basic_block arm : arms) {
      builder_.move_to(blocks.at(arm));
      for (gphi* phi : phis_of(arm)) define(gimple_phi_result(phi), merged.at(phi));
      if (arm == arms.back()) break;
      for (gimple* statement : statements_of(arm)) {
        if (is_copied(statement) && !is_a<gcond*>(statement)) copy(statement);
      }
      leave(arm);
    }
  }

  const Step& step_;
  const Nest& nest_;
  Frame& frame_;
  Builder& builder_;
  std::unordered_map<tree, tree> names_;
  std::size_t operand_ = 0;  // the next
};

}  // namespace

void write_copy(const Step& step, const Nest& nest, Frame& frame) {
  Copier copier(step, nest, frame);
  step.action == Action::fetch ? copier.fetch()
  : step.action == Action::run ? copier.run()
                               : copier.move();
}

}  // namespace tbda::plugin::schedule
