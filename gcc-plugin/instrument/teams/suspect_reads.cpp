#include "gcc-plugin/instrument/teams/suspect_reads.h"

#include "gcc-plugin/analysis/walks.h"

namespace tbda::plugin::teams {
namespace {

/// What the function does to one variable.
struct Uses {
  std::unordered_set<gimple*> reads = {};
  std::vector<gimple*> writes = {};  // and the statements that may lead to one
};

class UseFinder {
 public:
  explicit UseFinder(directives::ClauseTag tag) : tag_(tag) {}

  /// By DECL_UID.
  std::map<unsigned, Uses> find(const Operations& operations) && {
    std::unordered_set<gimple*> understood;
    for (const Reference& reference : operations.references) {
      if (reference.is_scalar() || !tag_.is_original) continue;
      tree address = tree_strip_nop_conversions(reference.address);
      if (TREE_CODE(address) != ADDR_EXPR) continue;
      add(get_base_address(TREE_OPERAND(address, 0)), reference.statement, reference.is_write);
      understood.insert(reference.statement);
    }
    for (gimple* statement : all_statements()) {
      for (tree name : operand_names(statement, SSA_OP_USE))
        add(SSA_NAME_VAR(name), statement, false);
      for (tree name : operand_names(statement, SSA_OP_DEF))
        add(SSA_NAME_VAR(name), statement, true);
      if (tag_.is_original && !understood.contains(statement)) add_unseen_writes(statement);
    }
    return std::move(uses_);
  }

 private:
  void add(tree variable, gimple* statement, bool is_write) {
    if (variable == NULL_TREE || !DECL_P(variable)) return;
    for (const directives::ClauseTag& tag : directives::tags_of(variable)) {
      if (tag != tag_) continue;
      Uses& uses = uses_[DECL_UID(variable)];
      is_write ? uses.writes.push_back(statement) : void(uses.reads.insert(statement));
      if (!is_gimple_reg(variable)) in_memory_.insert(variable);
    }
  }

  void add_unseen_writes(gimple* statement) {
    for (tree variable : in_memory_) {
      if (stmt_may_clobber_ref_p(statement, variable))
        uses_.at(DECL_UID(variable)).writes.push_back(statement);
    }
  }

  directives::ClauseTag tag_;
  std::map<unsigned, Uses> uses_;
  std::unordered_set<tree> in_memory_;
};

/// The reads that a path from the start reaches before any write, in the function's order.
std::vector<gimple*> first_reads(gimple* start, const Uses& uses) {
  const std::unordered_set<gimple*> writes(uses.writes.begin(), uses.writes.end());
  std::unordered_set<gimple*> found;
  std::unordered_set<basic_block> seen;
  std::vector<gimple_stmt_iterator> pending{gsi_for_stmt(start)};
  while (!pending.empty()) {
    gimple_stmt_iterator at = pending.back();
    pending.pop_back();
    basic_block block = gsi_bb(at);
    for (; !gsi_end_p(at); gsi_next(&at)) {
      if (uses.reads.contains(gsi_stmt(at))) found.insert(gsi_stmt(at));
      if (writes.contains(gsi_stmt(at))) break;
    }
    if (!gsi_end_p(at) || block->succs == nullptr) continue;
    for (edge onward : *block->succs) {
      if (seen.insert(onward->dest).second) pending.push_back(gsi_start_bb(onward->dest));
    }
  }
  std::vector<gimple*> reads = found.empty() ? std::vector<gimple*>() : all_statements();
  std::erase_if(reads,
                [&](gimple* read) { return !found.contains(read) || is_reentry_point(read); });
  return reads;
}

void insert_before(gimple* statement, gimple* added) {
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  gimple_set_location(added, gimple_location(statement));
  gsi_insert_before(&at, added, GSI_SAME_STMT);
}

void insert_at_entry(gimple* added) {
  gimple_stmt_iterator at = gsi_after_labels(single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
  gsi_insert_before(&at, added, GSI_SAME_STMT);
}

}  // namespace

std::vector<gimple*> add_read_tests(const directives::Placeholder& start,
                                    const Operations& operations, Places& places,
                                    format::Directive& note) {
  const bool is_original = start.name == "lost";
  const auto clause = static_cast<Index>(tree_to_uhwi(gimple_call_arg(start.call, 1)));
  std::vector<gimple*> tests;
  for (const auto& [uid, uses] :
       UseFinder({start.directive, clause, is_original}).find(operations)) {
    const std::vector<gimple*> reads = first_reads(start.call, uses);
    if (reads.empty()) continue;
    tree flag = create_tmp_var(uint64_type_node, "tbda_has_no_value");
    TREE_ADDRESSABLE(flag) = 1;
    const auto set = [&](int value) { return gimple_build_assign(flag, word(value)); };
    if (is_original) insert_at_entry(set(0));
    insert_before(start.call, set(1));
    for (gimple* read : reads) {
      tree value = make_ssa_name(uint64_type_node);
      insert_before(read, gimple_build_assign(value, flag));
      tree call = directives::note(abi::Step::misread, start.directive,
                                   {value, word(note.suspect_reads.size())});
      tests.push_back(gimple_build_call_from_tree(call, NULL_TREE));
      insert_before(read, tests.back());
      note.suspect_reads.push_back({clause, places.place(read).location, is_original});
    }
    // One report of each loss is enough.
    for (gimple* read : reads) insert_before(read, set(0));
    for (gimple* write : uses.writes) {
      if (!is_reentry_point(write)) insert_before(write, set(0));
    }
  }
  return tests;
}

}  // namespace tbda::plugin::teams
