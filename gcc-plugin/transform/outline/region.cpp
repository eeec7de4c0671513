#include "gcc-plugin/transform/outline/region.h"

namespace tbda::plugin::outline {
namespace {

using Blocks = std::unordered_set<basic_block>;

bool is_normal(edge jump) { return (jump->flags & EDGE_EH) == 0; }

void add_reaching(basic_block block, Blocks& found) {
  if (!found.insert(block).second) return;
  for (edge jump : block->preds) {
    if (is_normal(jump)) add_reaching(jump->src, found);
  }
}

void add_in_postorder(basic_block block, Blocks& unvisited, Region& region) {
  if (unvisited.erase(block) == 0) return;
  for (edge jump : block->succs) {
    if (is_normal(jump)) add_in_postorder(jump->dest, unvisited, region);
  }
  region.push_back(block);
}

Region region_between(basic_block first, basic_block last) {
  Blocks on_the_way{first};
  add_reaching(last, on_the_way);
  Region region;
  add_in_postorder(first, on_the_way, region);
  std::ranges::reverse(region);
  return region;
}

/// These set `errno`, and so are not const. The gamma functions also set `signgam`.
bool is_mathematical(gcall* call) {
  if (!gimple_call_builtin_p(call, BUILT_IN_NORMAL)) return false;
  const std::string_view name = name_of(gimple_call_fndecl(call));
  if (name.find("gamma") != std::string_view::npos && name.find("tgamma") == std::string_view::npos)
    return false;
  bool takes_float = false;
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    tree type = TREE_TYPE(gimple_call_arg(call, i));
    if (POINTER_TYPE_P(type)) return false;
    takes_float |= FLOAT_TYPE_P(type);
  }
  return takes_float;
}

bool has_copyable_body(gcall* call) {
  cgraph_node* node = cgraph_node::get(gimple_call_fndecl(call));
  if (node == nullptr) return false;
  availability available = AVAIL_UNSET;
  node = node->ultimate_alias_target(&available);
  return available > AVAIL_INTERPOSABLE && node->has_gimple_body_p() &&
         !stdarg_p(TREE_TYPE(node->decl)) && gimple_call_chain(call) == NULL_TREE &&
         static_cast<unsigned>(list_length(DECL_ARGUMENTS(node->decl))) ==
             gimple_call_num_args(call);
}

std::string quoted_name(tree decl) {
  return "'" + std::string(lang_hooks.decl_printable_name(decl, 1)) + "'";
}

std::string why_opaque(gcall* call) {
  if (gimple_call_internal_p(call)) return "has a sanitizer's check or another of GCC's own calls";
  tree callee = gimple_call_fndecl(call);
  if (callee == NULL_TREE) return "calls a function through a pointer";
  if (gimple_alloca_call_p(call) || gimple_call_builtin_p(call, BUILT_IN_STACK_SAVE)) {
    return "has a local array of variable length";
  }
  cgraph_node* node = cgraph_node::get(callee);
  const bool is_replaceable = node != nullptr && node->get_availability() == AVAIL_INTERPOSABLE;
  return "calls " + quoted_name(callee) +
         (is_replaceable ? ", which another library may replace; make it static or hidden"
                         : ", whose effects TBDA cannot see");
}

/// Looks for what cannot be said in terms of plain bytes that all threads share.
tree find_odd_operand(tree* node, int* walk_subtrees, void* data) {
  auto& reason = *static_cast<std::string*>(data);
  if (TYPE_P(*node)) *walk_subtrees = 0;
  if (VAR_P(*node) && (DECL_THREAD_LOCAL_P(*node) || DECL_HARD_REGISTER(*node))) {
    reason = "uses " + quoted_name(*node) + ", of which each thread has its own";
  } else if (TREE_CODE(*node) == WITH_SIZE_EXPR) {
    reason = "copies an object of variable size";
  } else if (TREE_CODE(*node) == LABEL_DECL) {
    reason = "takes the address of a label";
  } else if (REFERENCE_CLASS_P(*node) && (reverse_storage_order_for_component_p(*node) ||
                                          TYPE_ADDR_SPACE(TREE_TYPE(*node)) != 0)) {
    reason = "accesses memory of another byte order or address space";
  } else if (TREE_CODE(*node) == COMPONENT_REF && DECL_BIT_FIELD(TREE_OPERAND(*node, 1)) &&
             int_size_in_bytes(TREE_TYPE(TREE_OPERAND(*node, 0))) < 0) {
    reason = "accesses a bit-field in a structure of variable size";
  }
  return reason.empty() ? NULL_TREE : *node;
}

class ObstacleFinder {
 public:
  std::optional<Obstacle> find(const Region& region) {
    for (basic_block block : region) {
      for (gimple* statement : effective_statements(block)) {
        if (std::optional<Obstacle> found = find(statement)) return found;
      }
    }
    return std::nullopt;
  }

 private:
  std::optional<Obstacle> find(gimple* statement) {
    if (std::string reason = own_reason(statement); !reason.empty()) {
      return Obstacle{gimple_location(statement), std::move(reason)};
    }
    auto* call = dyn_cast<gcall*>(statement);
    if (call == nullptr || kind_of(call) != CallKind::visible) return std::nullopt;
    function* callee = callee_of(call);
    if (cleared_.contains(callee)) return std::nullopt;
    // On stale data a recursion could overflow the stack.
    if (!entered_.insert(callee).second) {
      return Obstacle{gimple_location(call), "calls " + quoted_name(callee->decl) + " recursively"};
    }
    std::optional<Obstacle> found = find(region_of(callee));
    cleared_.insert(callee);
    return found;
  }

  static std::string own_reason(gimple* statement) {
    if (gimple_has_volatile_ops(statement)) return "has a volatile access";
    switch (gimple_code(statement)) {
      case GIMPLE_SWITCH:
        return "";
      case GIMPLE_CALL:
        if (kind_of(as_a<gcall*>(statement)) == CallKind::opaque) {
          return why_opaque(as_a<gcall*>(statement));
        }
        break;
      case GIMPLE_ASSIGN:
      case GIMPLE_COND:
      case GIMPLE_RETURN:
        break;
      case GIMPLE_ASM:
        return "holds an asm statement";
      default:
        return "has a computed jump";
    }
    std::string reason;
    for (unsigned i = 0; i < gimple_num_ops(statement); ++i) {
      walk_tree(gimple_op_ptr(statement, i), find_odd_operand, &reason, nullptr);
    }
    return reason;
  }

  std::unordered_set<function*> entered_;
  std::unordered_set<function*> cleared_;
};

}  // namespace

Region region_of(class loop* loop) { return region_between(loop->header, loop->latch); }

Region region_of(function* callee) {
  basic_block exit = EXIT_BLOCK_PTR_FOR_FN(callee);
  Region region = region_between(ENTRY_BLOCK_PTR_FOR_FN(callee), exit);
  std::erase(region, exit);
  return region;
}

std::vector<gimple*> effective_statements(basic_block block) {
  std::vector<gimple*> statements = statements_of(block);
  std::erase_if(statements, [](gimple* statement) {
    return gimple_clobber_p(statement) || gimple_nop_p(statement) ||
           gimple_code(statement) == GIMPLE_PREDICT ||
           gimple_call_builtin_p(statement, BUILT_IN_PREFETCH);
  });
  return statements;
}

CallKind kind_of(gcall* call) {
  if (gimple_call_builtin_p(call, BUILT_IN_MEMCPY) ||
      gimple_call_builtin_p(call, BUILT_IN_MEMMOVE)) {
    return CallKind::move;
  }
  if (gimple_call_builtin_p(call, BUILT_IN_MEMSET)) return CallKind::fill;
  if (is_mathematical(call)) return CallKind::harmless;
  const bool is_const =
      (gimple_call_flags(call) & (ECF_CONST | ECF_LOOPING_CONST_OR_PURE)) == ECF_CONST;
  tree callee = gimple_call_fndecl(call);
  if (gimple_call_internal_p(call) || (callee != NULL_TREE && fndecl_built_in_p(callee))) {
    if (is_const) return CallKind::harmless;
  }
  if (callee == NULL_TREE) return CallKind::opaque;
  if (has_copyable_body(call)) return CallKind::visible;
  // The C library's const functions, such as the one behind `errno`, answer for the calling thread.
  return is_const && !DECL_IN_SYSTEM_HEADER(callee) && gimple_call_nothrow_p(call)
             ? CallKind::harmless
             : CallKind::opaque;
}

function* callee_of(gcall* call) {
  return cgraph_node::get(gimple_call_fndecl(call))->ultimate_alias_target()->get_fun();
}

std::optional<Obstacle> find_obstacle(const Region& region) {
  return ObstacleFinder().find(region);
}

}  // namespace tbda::plugin::outline
