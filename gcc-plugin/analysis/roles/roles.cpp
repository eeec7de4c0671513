#include "gcc-plugin/analysis/roles/roles.h"

#include "gcc-plugin/analysis/roles/exits.h"
#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

/// 0 for a statement that has no line in the function's own file.
std::uint32_t line_of(gimple* statement) {
  const expanded_location at = written_at(statement);
  const char* own = DECL_SOURCE_FILE(current_function_decl);
  const bool is_code = !gimple_clobber_p(statement) && gimple_code(statement) != GIMPLE_PREDICT;
  return is_code && at.file != nullptr && own != nullptr && std::string_view(at.file) == own
             ? at.line
             : 0;
}

bool manages_memory(gimple* statement) {
  tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
  if (callee == NULL_TREE) return false;
  if (DECL_IS_REPLACEABLE_OPERATOR(callee)) return true;
  static const std::set<std::string_view> names{
      "malloc", "calloc", "realloc", "reallocarray", "aligned_alloc", "posix_memalign",
      "free",   "strdup", "strndup", "mmap",         "munmap"};
  std::string_view name = name_of(callee);
  if (constexpr std::string_view prefix = "__builtin_"; name.starts_with(prefix)) {
    name.remove_prefix(prefix.size());
  }
  return names.contains(name);
}

std::vector<format::Register> registers_in(const std::vector<basic_block>& blocks, Index loop,
                                           const LoopTree& loops,
                                           const std::unordered_set<tree>& followed_writes) {
  std::map<std::pair<std::string, bool>, format::Register> by_name;
  const auto add = [&](tree value, gimple* statement) {
    const std::string name = register_variable(value);
    if (name.empty()) return;
    const Index scope = declaring_loop(SSA_NAME_VAR(value), loops.loop_of(statement), loops);
    const bool is_local = loops.encloses(loop, scope);
    format::Register& entry =
        by_name.try_emplace({name, is_local}, format::Register{name, is_local}).first->second;
    entry.is_structure |= is_member(value);
    if (SSA_NAME_DEF_STMT(value) != statement) return;
    entry.is_scratch |= !is_a<gphi*>(statement) && !followed_writes.contains(value);
    for (gimple* user : users_of(value)) {
      entry.is_used_afterwards |= !loops.contains(loop, gimple_bb(user));
    }
  };
  for (basic_block block : blocks) {
    for (gphi* phi : phis_of(block)) add(gimple_phi_result(phi), phi);
    for (gimple* statement : statements_of(block)) {
      if (gimple_clobber_p(statement)) continue;
      for (tree value : operand_names(statement, SSA_OP_USE | SSA_OP_DEF)) add(value, statement);
    }
  }
  std::vector<format::Register> registers;
  registers.reserve(by_name.size());
  for (auto& [key, entry] : by_name) registers.push_back(std::move(entry));
  return registers;
}

/// Ties each statement to those that compute its operands and to the branch that controls it.
class Stretches {
 public:
  Stretches(const LoopTree& loops, const Inductions& inductions, Index loop)
      : loops_(loops), inductions_(inductions), loop_(loop) {}

  void add(gimple* statement) {
    basic_block block = gimple_bb(statement);
    const std::uint32_t line = line_of(statement);
    if (line == 0 || !is_body(block) || is_own_step(gimple_get_lhs(statement)) ||
        (inductions_.is_memory_step(statement) && loops_.loop_of(statement) == loop_)) {
      return;
    }
    ties_.push_back({line, line});
    std::unordered_set<tree> seen;
    for (tree value : operand_names(statement, SSA_OP_USE)) tie_to_value(value, seen);
    const class loop* natural = loops_[loop_].natural;
    if (natural == nullptr || natural->latch == nullptr) return;
    for (; is_body(block) && (block->loop_father != natural ||
                              !dominated_by_p(CDI_DOMINATORS, natural->latch, block));) {
      block = get_immediate_dominator(CDI_DOMINATORS, block);
      if (EDGE_COUNT(block->succs) > 1) tie_to(last_statement(block));
    }
  }

  std::vector<format::Lines> merged() {
    std::sort(ties_.begin(), ties_.end(), [](auto a, auto b) { return a.first < b.first; });
    std::vector<format::Lines> stretches;
    for (const format::Lines& tie : ties_) {
      if (stretches.empty() || tie.first > stretches.back().last) stretches.push_back(tie);
      stretches.back().last = std::max(stretches.back().last, tie.last);
    }
    return stretches;
  }

 private:
  bool is_body(basic_block block) const {
    return loops_.contains(loop_, block) &&
           loops_.lifted(loops_.position(block), loop_).phase == Phase::body;
  }

  bool is_own_step(tree value) const {
    return inductions_.is_stepped(value) && loops_.loop_of(SSA_NAME_DEF_STMT(value)) == loop_;
  }

  void tie_to(gimple* statement) {
    const std::uint32_t line = statement != nullptr ? line_of(statement) : 0;
    if (line == 0 || !is_body(gimple_bb(statement))) return;
    ties_.back() = {std::min(ties_.back().first, line), std::max(ties_.back().last, line)};
  }

  void tie_to_value(tree value, std::unordered_set<tree>& seen) {
    if (TREE_CODE(value) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(value) || is_own_step(value) ||
        !loops_.contains(loop_, gimple_bb(SSA_NAME_DEF_STMT(value))) ||
        !seen.insert(value).second) {
      return;
    }
    auto* phi = dyn_cast<gphi*>(SSA_NAME_DEF_STMT(value));
    if (phi == nullptr) return tie_to(SSA_NAME_DEF_STMT(value));
    for (unsigned i = 0; i < gimple_phi_num_args(phi); ++i) {
      tie_to_value(gimple_phi_arg_def(phi, i), seen);
    }
  }

  const LoopTree& loops_;
  const Inductions& inductions_;
  Index loop_;
  std::vector<format::Lines> ties_;
};

void note_loops(const LoopTree& loops, const Inductions& inductions, const Operations& operations,
                format::Function& notes) {
  std::unordered_set<tree> followed_writes;
  for (const Reference& reference : operations.references) {
    if (reference.is_scalar() && reference.is_write) followed_writes.insert(reference.operand);
  }
  std::vector<std::vector<basic_block>> blocks(loops.loops().size());
  for (basic_block block : all_blocks()) {
    for (Index loop = loops.position(block).loop; loop != none; loop = loops.parent(loop)) {
      blocks[loop].push_back(block);
    }
  }
  for (Index loop = 0; loop < blocks.size(); ++loop) {
    format::LoopShape& shape = notes.loops[loop].shape;
    note_exits(loops, inductions, loop, blocks[loop], shape);
    shape.registers = registers_in(blocks[loop], loop, loops, followed_writes);
    Stretches stretches(loops, inductions, loop);
    for (basic_block block : blocks[loop]) {
      for (gimple* statement : statements_of(block)) stretches.add(statement);
    }
    shape.stretches = stretches.merged();
  }
}

}  // namespace

void Roles::note(const LoopTree& loops, const Inductions& inductions, const Operations& operations,
                 Places& places, format::Function& notes) const {
  for (Index index = 0; const Reference& reference : operations.references) {
    format::ReferenceRole& role = notes.references[index++].role;
    role = role_of(reference, loops, addressed_);
    role.is_step_amount = !reference.is_scalar() && inductions.loads_amount(reference.statement);
  }
  for (Index index = 0; gimple * call : operations.calls)
    notes.calls[index++].reach = reach_of(call, loops);
  note_loops(loops, inductions, operations, notes);
  note_reductions(loops, inductions, operations, combiners_, notes);

  std::set<std::uint32_t> lines;
  for (gimple* statement : all_statements()) {
    lines.insert(line_of(statement));
    if (manages_memory(statement)) notes.memory_calls.push_back(places.place(statement));
  }
  notes.code_lines = lines.size() - lines.count(0);
}

}  // namespace tbda::plugin
