// Each store starts a statement, and draws in what computes its value in the same stretch of code.
// An SSA name comes to a statement in one of five ways:
//
//     for (j = 0; j < n; j++) {
//       t = alpha * b[j];               alpha is from outside
//       s = 0;                          j is a formula of the iteration
//       for (i = 0; i < n; i++) {
//         c[i] += t * a[j][i];          t is cheap, and nothing writes b: it is computed anew
//         s += a[j][i];                 the sum is part of the statement that needs it
//       }
//       r[j] = s;                       s is a scalar, written on each edge into its PHI node
//     }
//
// Statements that share a value, or whose accesses are interleaved so that neither can go first,
// are one.
#include "gcc-plugin/transform/schedule/statements.h"

#include "gcc-plugin/analysis/cost.h"
#include "gcc-plugin/analysis/walks.h"
#include "gcc-plugin/transform/schedule/contents.h"
#include "gcc-plugin/transform/schedule/declined.h"

namespace tbda::plugin::schedule {
namespace {

constexpr int most_recomputed = 4;  // operations and loads
constexpr int dearest_vector_operation = 20;
constexpr int operation_latency = 4;
constexpr std::size_t most_statements = 40;

/// A formula computes modulo 2 to the 64. These operations need the true value of their operand.
bool is_exact(const Algebra& algebra, Value value) {
  const format::Expression& expression = algebra[value];
  const bool is_word = expression.op == Opcode::wrap_unsigned && expression.value == 64;
  return !is_word && std::ranges::all_of(expression.operands,
                                         [&](Value one) { return is_exact(algebra, one); });
}

/// The names that a statement needs, without those in the address of its access.
std::vector<tree> needed_by(gimple* statement) {
  std::vector<tree> names;
  if (auto* phi = dyn_cast<gphi*>(statement)) {
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
      names.push_back(gimple_phi_arg_def(phi, i));
  } else if (gimple_store_p(statement)) {
    names = {gimple_assign_rhs1(statement)};
  } else if (!gimple_assign_load_p(statement)) {
    names = operand_names(statement, SSA_OP_USE);
  }
  std::erase_if(names, [](tree value) { return TREE_CODE(value) != SSA_NAME; });
  return names;
}

bool has_effect(gimple* statement) {
  return gimple_vdef(statement) != NULL_TREE && !gimple_clobber_p(statement);
}

class StatementFormer {
 public:
  StatementFormer(Parts& parts, Nest& nest)
      : parts_(parts),
        extent_(parts.extent),
        nest_(nest),
        branches_(extent_, parts.algebra, parts.values) {
    for (const auto& [statement, access] : parts.accesses) {
      if (gimple_store_p(statement)) written_arrays_.insert(access.array);
    }
  }

  void form() {
    nest_.arms = branches_.arms();
    for (auto [block, loop] : extent_.members()) {
      for (gphi* phi : phis_of(block)) note(phi, gimple_phi_result(phi));
      for (gimple* statement : statements_of(block)) note(statement, gimple_get_lhs(statement));
    }
    for (Index unit = 0; unit < units_.size(); ++unit) supply(unit);
    for (auto [block, loop] : extent_.members()) {
      for (const std::vector<Index>& units : statements_in(block)) add_statement(units, block);
    }
    if (nest_.recipes.size() > most_statements) throw Declined{"it is too large"};
  }

 private:
  enum class Source : std::uint8_t { outside, formula, recomputed, unit, phi };

  /// A GIMPLE statement or a branch that the new code needs, or else only the write of a scalar.
  struct Unit {
    gimple* statement;
    basic_block block;
    Index group;  // an earlier unit of the same statement, or itself
    std::vector<ScalarLink> writes = {};
    std::vector<tree> reads = {};
  };

  void note(gimple* statement, tree result) {
    order_[statement] = order_.size();
    if (!is_a<gphi*>(statement) && has_effect(statement)) unit_of(statement);
    if (result == NULL_TREE || TREE_CODE(result) != SSA_NAME) return;
    if (SSA_NAME_OCCURS_IN_ABNORMAL_PHI(result))
      throw Declined{"a long jump may use one of its values"};
    if (std::ranges::all_of(users_of(result),
                            [&](gimple* user) { return extent_.contains(gimple_bb(user)); }))
      return;
    const Index scalar = add_scalar(result, true);
    nest_.results.push_back({scalar, result});
    add_copy({scalar, result}, extent_.members().back().block);
  }

  Index add_scalar(tree name, bool is_pinned) {
    nest_.scalar_types.push_back(TREE_TYPE(name));
    nest_.request.scalars.push_back(
        {static_cast<std::uint32_t>(int_size_in_bytes(TREE_TYPE(name))), is_pinned});
    return nest_.scalar_types.size() - 1;
  }

  void add_copy(ScalarLink write, basic_block block) {
    units_.push_back({nullptr, block, static_cast<Index>(units_.size()), {write}});
  }

  Index unit_of(gimple* statement) {
    if (basic_block fork = branches_.fork_of(statement)) statement = last_statement(fork);
    const auto [found, is_new] = unit_numbers_.try_emplace(statement, units_.size());
    if (is_new) units_.push_back({statement, gimple_bb(statement), found->second});
    return found->second;
  }

  Index group_of(Index unit) const {
    return units_[unit].group == unit ? unit : group_of(units_[unit].group);
  }

  void join(Index a, Index b) {
    const auto [first, second] = std::minmax({group_of(a), group_of(b)});
    units_[second].group = first;
  }

  /// A unit's GIMPLE, with all of a branch.
  std::vector<gimple*> contents_of(gimple* statement) const {
    if (statement == nullptr) return {};
    std::vector<gimple*> all{statement};
    if (!is_a<gcond*>(statement)) return all;
    const Arms& arms = branches_.arms().at(gimple_bb(statement));
    for (basic_block block : arms) {
      for (gphi* phi : phis_of(block)) all.push_back(phi);
      if (block == arms.back()) break;
      std::ranges::copy_if(statements_of(block), std::back_inserter(all), is_copied);
    }
    return all;
  }

  std::vector<tree> inputs_of(const Unit& unit) const {
    std::vector<tree> names;
    for (gimple* statement : contents_of(unit.statement)) {
      std::ranges::copy_if(needed_by(statement), std::back_inserter(names), [&](tree name) {
        return !is_a<gcond*>(unit.statement) ||
               branches_.fork_of(SSA_NAME_DEF_STMT(name)) != unit.block;
      });
    }
    if (unit.statement == nullptr && TREE_CODE(unit.writes[0].value) == SSA_NAME)
      names.push_back(unit.writes[0].value);
    return names;
  }

  Source source_of(tree name, basic_block user) {
    gimple* definition = SSA_NAME_DEF_STMT(name);
    basic_block home = gimple_bb(definition);
    if (!extent_.contains(home)) return Source::outside;
    const bool is_at_hand = extent_.encloses(extent_.loop_of(home), user);
    const bool is_operation = is_gimple_assign(definition) && !gimple_assign_load_p(definition);
    if (!(is_operation && is_at_hand) && is_countable_type(TREE_TYPE(name)) &&
        is_formula(parts_.algebra, parts_.values.of_name(name, user)))
      return Source::formula;
    if (branches_.fork_of(definition) != nullptr) return Source::unit;
    if (is_at_hand && price_to_recompute(name) <= most_recomputed) return Source::recomputed;
    return is_a<gphi*>(definition) && !single_pred_p(home) ? Source::phi : Source::unit;
  }

  /// Of a name whose loop has not ended.
  int price_to_recompute(tree name) {
    if (const auto found = prices_.find(name); found != prices_.end()) return found->second;
    gimple* definition = SSA_NAME_DEF_STMT(name);
    constexpr int too_much = most_recomputed + 1;
    if (!is_gimple_assign(definition)) return too_much;
    int price = price_as_data(definition);
    if (gimple_assign_load_p(definition))
      price = written_arrays_.contains(parts_.accesses.at(definition).array) ? too_much : 1;
    for (tree operand : needed_by(definition)) {
      const Source source = source_of(operand, gimple_bb(definition));
      price += source == Source::recomputed  ? price_to_recompute(operand)
               : source > Source::recomputed ? too_much
                                             : 0;
    }
    return prices_[name] = std::min(price, too_much);
  }

  /// Counters and their kin cost next to nothing.
  int price_as_data(gimple* statement) {
    tree result = gimple_get_lhs(statement);
    const bool is_counter = result != NULL_TREE && TREE_CODE(result) == SSA_NAME &&
                            is_countable_type(TREE_TYPE(result)) &&
                            !parts_.algebra.has_data(parts_.values.of(result, statement));
    return is_counter ? 0 : price_of(statement);
  }

  void supply(Index unit) {
    for (tree name : inputs_of(units_[unit])) {
      const Source source = source_of(name, units_[unit].block);
      if (source < Source::unit) continue;
      gimple* definition = SSA_NAME_DEF_STMT(name);
      if (source == Source::unit &&
          branches_.stretch_of(gimple_bb(definition)) == branches_.stretch_of(units_[unit].block)) {
        join(unit_of(definition), unit);
        continue;
      }
      units_[unit].reads.push_back(name);
      if (scalars_.contains(name)) continue;
      const Index scalar = scalars_[name] = add_scalar(name, false);
      if (source == Source::phi) {
        add_copies_into(as_a<gphi*>(definition), scalar);
      } else {
        const Index writer = unit_of(definition);
        units_[writer].writes.push_back({scalar, name});
      }
    }
  }

  void add_copies_into(gphi* phi, Index scalar) {
    for (edge jump : *gimple_bb(phi)->preds) {
      const ScalarLink write{scalar, PHI_ARG_DEF_FROM_EDGE(phi, jump)};
      if (extent_.contains(jump->src)) {
        add_copy(write, jump->src);
      } else {
        nest_.inputs.push_back(write);
        nest_.request.scalars[scalar].is_pinned = true;
      }
    }
  }

  bool must_precede(const Unit& first, const Unit& second) const {
    // The PHI nodes of a block all take their values at once.
    for (tree name : first.reads) {
      if (std::ranges::count(second.writes, scalars_.at(name), &ScalarLink::scalar) > 0)
        return true;
    }
    if (first.statement == nullptr || second.statement == nullptr ||
        order_.at(first.statement) >= order_.at(second.statement))
      return false;
    for (gimple* a : contents_of(first.statement)) {
      for (gimple* b : contents_of(second.statement)) {
        if (parts_.accesses.contains(a) && parts_.accesses.contains(b) &&
            (gimple_store_p(a) || gimple_store_p(b)) &&
            parts_.accesses.at(a).array == parts_.accesses.at(b).array)
          return true;
      }
    }
    return false;
  }

  /// The units of each statement of a stretch, all in an order in which they can run.
  std::vector<std::vector<Index>> statements_in(basic_block stretch) {
    std::vector<Index> units;
    for (Index unit = 0; unit < units_.size(); ++unit) {
      if (branches_.stretch_of(units_[unit].block) == stretch) units.push_back(unit);
    }
    const auto position = [&](Index unit) {
      return units_[unit].statement != nullptr ? order_.at(units_[unit].statement) : order_.size();
    };
    std::ranges::stable_sort(units, {}, position);

    std::map<Index, std::set<Index>> before;  // by group: those that must not follow it, and itself
    for (const Index second : units) {
      before[group_of(second)].insert(group_of(second));
      for (const Index first : units) {
        if (must_precede(units_[first], units_[second]))
          before[group_of(second)].insert(group_of(first));
      }
    }
    for (const auto& [via, further] : before) {
      for (auto& [group, earlier] : before) {
        if (earlier.contains(via)) earlier.insert(further.begin(), further.end());
      }
    }
    // The groups of a cycle have the same set, and a later group's includes an earlier one's.
    std::vector<std::vector<Index>> statements;
    const auto set_of = [&](const std::vector<Index>& statement) -> const std::set<Index>& {
      return before.at(group_of(statement[0]));
    };
    for (const Index unit : units) {
      const auto found = std::ranges::find(statements, before.at(group_of(unit)), set_of);
      (found != statements.end() ? *found : statements.emplace_back()).push_back(unit);
    }
    std::ranges::stable_sort(statements, {},
                             [&](const auto& statement) { return set_of(statement).size(); });
    return statements;
  }

  void add_statement(const std::vector<Index>& units, basic_block stretch) {
    nest_.recipes.push_back({stretch});
    nest_.request.statements.push_back({parts_.blocks.at(stretch)});
    known_.clear();
    for (const Index number : units) {
      const Unit& unit = units_[number];
      for (tree name : inputs_of(unit)) add_input(name, unit.block);
      if (unit.statement != nullptr) add_step(unit.statement);
      for (auto [scalar, value] : unit.writes) {
        nest_.request.statements.back().scalars_written.push_back(scalar);
        nest_.recipes.back().written.push_back(value);
        if (TREE_CODE(value) == ADDR_EXPR) nest_.request.options.uses_threads = false;
      }
    }
  }

  void add_input(tree name, basic_block user) {
    if (!known_.try_emplace(name, 0).second) return;
    format::nest::Statement& statement = nest_.request.statements.back();
    switch (source_of(name, user)) {
      case Source::outside:
        return;
      case Source::formula:
        statement.values.push_back(parts_.values.of_name(name, user));
        return nest_.recipes.back().computed.push_back(name);
      case Source::recomputed:
        for (tree operand : needed_by(SSA_NAME_DEF_STMT(name)))
          add_input(operand, gimple_bb(SSA_NAME_DEF_STMT(name)));
        return add_step(SSA_NAME_DEF_STMT(name));
      default:  // those of its own units are known by now
        statement.scalars_read.push_back(scalars_.at(name));
        nest_.recipes.back().read.push_back(name);
    }
  }

  void add_step(gimple* step) {
    format::nest::Statement& statement = nest_.request.statements.back();
    nest_.recipes.back().steps.push_back(step);
    for (gimple* part : contents_of(step)) {
      const bool is_access = parts_.accesses.contains(part);
      if (is_access) {
        statement.references.push_back(parts_.accesses.at(part).reference);
        nest_.recipes.back().accesses.push_back(part);
      }
      if (needs_own_frame(part)) nest_.request.options.uses_threads = false;
      const int price = price_as_data(part);
      statement.arithmetic += price;
      if (price > dearest_vector_operation || (is_gimple_call(part) && has_effect(part)) ||
          (is_access && part != step))
        statement.is_vectorisable = false;

      tree result = gimple_get_lhs(part);
      if (result == NULL_TREE) continue;
      // In a vector, GCC 12 makes -1 of a truth that becomes a pointer.
      if (POINTER_TYPE_P(TREE_TYPE(result)) && gimple_store_p(part))
        statement.is_vectorisable = false;
      if (gimple_store_p(part) || TREE_CODE(result) == SSA_NAME)
        statement.may_reassociate = !FLOAT_TYPE_P(TREE_TYPE(result)) || flag_associative_math;
      std::uint32_t ready = 0;
      for (tree name : needed_by(part)) ready = std::max(ready, known_[name]);
      known_[result] =
          ready +
          (price > 0 ? price + (FLOAT_TYPE_P(TREE_TYPE(result)) ? operation_latency - 1 : 0) : 0);
      statement.latency = std::max(statement.latency, known_[result]);
    }
  }

  Parts& parts_;
  const Extent& extent_;
  Nest& nest_;
  Branches branches_;
  std::set<Index> written_arrays_;
  std::unordered_map<gimple*, std::size_t> order_;
  std::vector<Unit> units_;
  std::unordered_map<gimple*, Index> unit_numbers_;
  std::unordered_map<tree, Index> scalars_;
  std::unordered_map<tree, int> prices_;
  std::unordered_map<tree, std::uint32_t> known_;  // to the latest statement, after so many cycles
};

}  // namespace

bool is_small(const Algebra& algebra, Value value) {
  constexpr std::size_t most_operations = 100;
  std::vector<Value> parts{value};
  for (std::size_t at = 0; at < parts.size() && parts.size() <= most_operations; ++at)
    std::ranges::copy(algebra[parts[at]].operands, std::back_inserter(parts));
  return parts.size() <= most_operations;
}

bool is_formula(const Algebra& algebra, Value value) {
  if (!is_small(algebra, value)) return false;
  const format::Expression& expression = algebra[value];
  switch (expression.op) {
    case Opcode::data:
    case Opcode::is_not_negative:  // of a difference that may overflow
    case Opcode::is_zero:
      return false;
    case Opcode::first_failure:
      return !algebra.has_data(value);
    case Opcode::floor_quotient:
    case Opcode::quotient:
    case Opcode::minimum:
    case Opcode::maximum:
    case Opcode::select:
      if (!is_exact(algebra, value)) return false;
      [[fallthrough]];
    default:
      return std::ranges::all_of(expression.operands,
                                 [&](Value one) { return is_formula(algebra, one); });
  }
}

void form_statements(Parts& parts, Nest& nest) { StatementFormer(parts, nest).form(); }

}  // namespace tbda::plugin::schedule
