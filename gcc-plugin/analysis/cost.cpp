// No event counts arithmetic, so each block's is charged to something that a profile does count: a
// reference in the block, or else whatever its dominator is charged to, and in the end the
// iteration or the call. Each branch on that way is taken to go either way equally often.
//
//     for (i = 0; i < n; i++) {
//       x = x * x + c;             2 to the iteration
//       if (x > 2) x = sqrt(x);    half of 20 to the iteration
//       if (x < 0) a[i] = exp(x);  50 to the write of a[i]
//     }
//
// Integer arithmetic that only forms addresses or steps a counter is free, as the optimiser removes
// most of it. The weights are rounded from the throughput of glibc 2.36 (docs/costs.md).
#include "gcc-plugin/analysis/cost.h"

#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin {
namespace {

constexpr int division_cost = 12;
constexpr int library_call_cost = 50;
constexpr int io_cost = 800;

/// Also for the variants that end in `f` or `l`.
int cost_of_library_function(std::string_view name) {
  static const std::map<std::string_view, int> costs{
      {"fabs", 1},  {"abs", 1},    {"labs", 1},   {"llabs", 1}, {"copysign", 1}, {"fma", 2},
      {"fmin", 2},  {"fmax", 2},   {"floor", 4},  {"ceil", 4},  {"trunc", 4},    {"rint", 4},
      {"powi", 4},  {"sqrt", 20},  {"sin", 80},   {"cos", 80},  {"tan", 100},    {"sincos", 100},
      {"asin", 80}, {"acos", 80},  {"atan", 80},  {"sinh", 80}, {"cosh", 80},    {"tanh", 80},
      {"pow", 100}, {"cbrt", 100}, {"atan2", 100}};
  if (constexpr std::string_view prefix = "__builtin_"; name.starts_with(prefix))
    name.remove_prefix(prefix.size());
  auto found = costs.find(name);
  if (found == costs.end() && (name.ends_with('f') || name.ends_with('l')))
    found = costs.find(name.substr(0, name.size() - 1));
  return found != costs.end() ? found->second : library_call_cost;
}

/// The names whose values are stored, returned, passed on or branched on in a loop's body.
std::unordered_set<tree> names_of_data(const LoopTree& loops) {
  const auto sources = [](tree name) {
    gimple* definition = SSA_NAME_DEF_STMT(name);
    std::vector<tree> names;
    if (auto* phi = dyn_cast<gphi*>(definition)) {
      for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i)
        names.push_back(gimple_phi_arg_def(phi, i));
    } else if (is_gimple_assign(definition) && !gimple_assign_load_p(definition)) {
      names = operand_names(definition, SSA_OP_USE);
    }
    return names;
  };
  std::unordered_set<tree> data;
  const auto add = [&](tree value) {
    flood(value, sources, [&](tree name) {
      return TREE_CODE(name) == SSA_NAME && !POINTER_TYPE_P(TREE_TYPE(name)) &&
             data.insert(name).second;
    });
  };
  for (gimple* statement : all_statements()) {
    if (is_gimple_assign(statement)) {
      if (gimple_store_p(statement)) add(gimple_assign_rhs1(statement));
    } else if (loops.position(gimple_bb(statement)).phase == Phase::body) {
      std::ranges::for_each(operand_names(statement, SSA_OP_USE), add);
    }
  }
  return data;
}

class Prices {
 public:
  Prices(const LoopTree& loops, const Inductions& inductions, const Operations& operations)
      : inductions_(inductions),
        data_(names_of_data(loops)),
        counted_calls_(operations.calls.begin(), operations.calls.end()) {
    for (const Reference& reference : operations.references) {
      if (reference.is_hidden && reference.variable == format::io_state)
        io_calls_.insert(reference.statement);
    }
  }

  int of(gimple* statement) const {
    if (auto* call = dyn_cast<gcall*>(statement)) {
      if (counted_calls_.contains(call)) return 0;
      return io_calls_.contains(call) ? io_cost : price_of(call);
    }
    const int price = price_of(statement);
    return price >= division_cost || (price > 0 && is_data(gimple_get_lhs(statement))) ? price : 0;
  }

 private:
  bool is_data(tree name) const {
    return data_.contains(name) && !inductions_.is_stepped(name) &&
           TREE_CODE(TREE_TYPE(name)) != BOOLEAN_TYPE;
  }

  const Inductions& inductions_;
  std::unordered_set<tree> data_;
  std::unordered_set<gimple*> counted_calls_;  // the run shows what they do, or that it cannot
  std::unordered_set<gimple*> io_calls_;
};

/// A block runs `share` times for each time that a profile counts what `arithmetic` belongs to.
struct Account {
  std::uint32_t* arithmetic = nullptr;
  double share = 1;
};

/// 1 unless the block is one arm of a branch. A way out of the loop is no arm.
double share_of_branch(const LoopTree& loops, basic_block block) {
  if (!single_pred_p(block)) return 1;
  const Index loop = loops.position(block).loop;
  basic_block branch = single_pred(block);
  if (loops.position(branch).loop != loop) return 1;
  if ((single_pred_edge(block)->flags & EDGE_COMPLEX) != 0) return 0;
  int arms = 0;
  for (edge way : *branch->succs) {
    if ((way->flags & EDGE_COMPLEX) == 0 && loops.contains(loop, way->dest)) ++arms;
  }
  return 1.0 / arms;
}

}  // namespace

int price_of(gimple* statement) {
  if (is_gimple_call(statement)) {
    tree callee = gimple_call_fndecl(statement);
    return callee == NULL_TREE || is_inexpensive_builtin(callee)
               ? 0
               : cost_of_library_function(name_of(callee));
  }
  if (!is_gimple_assign(statement) || gimple_assign_single_p(statement)) return 0;
  const int parts = TREE_CODE(TREE_TYPE(gimple_assign_lhs(statement))) == COMPLEX_TYPE ? 2 : 1;
  switch (gimple_assign_rhs_code(statement)) {
    case RDIV_EXPR:
    case TRUNC_DIV_EXPR:
    case FLOOR_DIV_EXPR:
    case TRUNC_MOD_EXPR:
    case FLOOR_MOD_EXPR:
      // A constant divisor may have become a factor already, depending on the -O level.
      if (!CONSTANT_CLASS_P(gimple_assign_rhs2(statement))) return parts * division_cost;
      [[fallthrough]];
    case MULT_EXPR:
      return 1 + 5 * (parts - 1);
    case PLUS_EXPR:
    case MINUS_EXPR:
    case MIN_EXPR:
    case MAX_EXPR:
    case LSHIFT_EXPR:
    case RSHIFT_EXPR:
    case LROTATE_EXPR:
    case RROTATE_EXPR:
    case BIT_AND_EXPR:
    case BIT_IOR_EXPR:
    case BIT_XOR_EXPR:
    case FLOAT_EXPR:
    case FIX_TRUNC_EXPR:
      return parts;
    default:
      return 0;
  }
}

void note_arithmetic(const LoopTree& loops, const Inductions& inductions,
                     const Operations& operations, format::Function& notes) {
  basic_block entry = ENTRY_BLOCK_PTR_FOR_FN(cfun);
  std::unordered_map<basic_block, Account> accounts;
  for (Index index = 0; const Reference& reference : operations.references) {
    const Account own{&notes.references[index++].arithmetic};
    if (reference.operand != NULL_TREE && !reference.is_scalar())
      accounts.try_emplace(gimple_bb(reference.statement), own);
  }
  const auto inherited_account = [&](basic_block block) {
    const Index loop = loops.position(block).loop;
    basic_block above = get_immediate_dominator(CDI_DOMINATORS, block);
    for (; above != entry && loops.contains(loop, above);
         above = get_immediate_dominator(CDI_DOMINATORS, above)) {
      if (loops.position(above).loop != loop) continue;
      const Account& account = accounts.at(above);
      return Account{account.arithmetic, account.share * share_of_branch(loops, block)};
    }
    return Account{loop == none ? &notes.arithmetic : &notes.loops[loop].arithmetic};
  };

  const Prices prices(loops, inductions, operations);
  std::unordered_map<std::uint32_t*, double> totals;
  for (std::vector<basic_block> pending{single_succ(entry)}; !pending.empty();) {
    basic_block block = pending.back();
    pending.pop_back();
    const Account account = accounts.try_emplace(block, inherited_account(block)).first->second;
    for (gimple* statement : statements_of(block))
      totals[account.arithmetic] += account.share * prices.of(statement);
    for (basic_block below = first_dom_son(CDI_DOMINATORS, block); below != nullptr;
         below = next_dom_son(CDI_DOMINATORS, below)) {
      pending.push_back(below);
    }
  }
  for (const auto& [arithmetic, total] : totals) *arithmetic = std::lround(total);
}

}  // namespace tbda::plugin
