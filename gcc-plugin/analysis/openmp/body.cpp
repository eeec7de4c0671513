#include "gcc-plugin/analysis/openmp/body.h"

#include "gcc-plugin/analysis/library/library.h"
#include "gcc-plugin/analysis/memory.h"
#include "gcc-plugin/analysis/model/regions.h"
#include "gcc-plugin/analysis/openmp/candidate.h"
#include "gcc-plugin/analysis/places.h"
#include "gcc-plugin/analysis/program/symbols.h"
#include "gcc-plugin/analysis/values.h"
#include "gcc-plugin/frontend/directives/placeholders.h"
#include "gcc-plugin/frontend/macros.h"
#include "gcc-plugin/frontend/source_text.h"

namespace tbda::plugin::openmp {
namespace {

using BlockSet = std::unordered_set<basic_block>;

constexpr std::size_t max_body_references = 4000;
constexpr std::size_t max_body_blocks = 1500;

bool is_exceptional(edge jump) { return (jump->flags & EDGE_EH) != 0; }

/// Without exceptions, and without going on from `limit`.
BlockSet connected(basic_block start, bool is_forwards, basic_block limit = nullptr) {
  BlockSet found;
  for (std::vector<basic_block> pending{start}; !pending.empty();) {
    basic_block block = pending.back();
    pending.pop_back();
    if (!found.insert(block).second || block == limit) continue;
    for (edge jump : is_forwards ? block->succs : block->preds) {
      if (!is_exceptional(jump)) pending.push_back(is_forwards ? jump->dest : jump->src);
    }
  }
  return found;
}

bool starts_with_any(std::string_view symbol, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return symbol.starts_with(prefix); });
}

bool exits(std::string_view symbol) {
  return starts_with_any(symbol, {"exit", "quick_exit", "err", "verr", "_gfortran_stop_",
                                  "_gfortran_error_stop_", "_gfortran_exit_"});
}

bool aborts(std::string_view symbol) {
  return starts_with_any(symbol, {"_exit", "_Exit", "abort", "__assert", "__builtin_trap",
                                  "_ZSt9terminatev", "_ZSt21__glibcxx_assert", "_gfortran_abort"});
}

/// No valid program with enough memory gets there.
bool is_fault(std::string_view symbol) {
  return starts_with_any(
      symbol, {"__builtin_unreachable", "_gfortran_runtime_error", "_gfortran_os_error"});
}

bool throws(std::string_view symbol) {
  return starts_with_any(symbol, {"__cxa_throw", "__cxa_rethrow", "__cxa_bad_"}) ||
         (symbol.starts_with("_ZSt") && symbol.find("__throw_") != std::string_view::npos);
}

/// Several threads may be on their way to an end at once. They can all print, but not close a file.
bool may_run_in_all_threads(gcall* call, std::string_view symbol) {
  if (symbol.find("close") != std::string_view::npos || symbol == "freopen") return false;
  return known_effects(call) || (gimple_call_flags(call) & (ECF_CONST | ECF_PURE)) != 0 ||
         starts_with_any(symbol, {"_Z", "__cxa_", "__builtin_", "__tbda_", "_gfortran_",
                                  "MPI_Abort", "mpi_abort", "strerror", "warn", "vwarn"});
}

class BodyFinder {
 public:
  BodyFinder(const LoopTree& loops, const Operations& operations)
      : loops_(loops), operations_(operations) {}

  /// `exit` is the one edge out of the living blocks that leads to no end.
  Body find(const BlockSet& living, edge exit) && {
    body_.members = in_running_order(loops_, [&](basic_block one) { return living.contains(one); });
    for (Extent::Member& member : body_.members) {
      // That of `do { } while (0)` does not repeat, and is no loop to the model.
      if (member.loop != none && loops_[member.loop].natural == nullptr && is_leaf(member.loop))
        member.loop = loops_.parent(member.loop);
      for (edge jump : member.block->succs) {
        if (jump == exit || jump->dest->index == EXIT_BLOCK) continue;
        if (is_exceptional(jump) || !living.contains(jump->dest)) ignore(jump);
      }
      for (gimple* statement : statements_of(member.block)) {
        if (directives::as_placeholder(statement)) rule_out("holds a directive");
        body_.add_if_library_call(statement);
        body_.endings.may_throw |= stmt_could_throw_p(cfun, statement) &&
                                   std::ranges::count(operations_.calls, statement) == 0;
      }
    }
    inspect_control();
    const auto is_within = [&](const Reference& one) {
      return living.contains(gimple_bb(one.statement));
    };
    if (body_.members.size() > max_body_blocks ||
        std::size_t(std::ranges::count_if(operations_.references, is_within)) > max_body_references)
      rule_out("is too large");
    return std::move(body_);
  }

  /// It leads to no end, although the model leaves it out.
  void avoid(basic_block start) { doomed_.insert(start); }

  void add_endings(basic_block start) {
    if (doomed_.contains(start)) return;
    const BlockSet reached = connected(start, true);
    for (basic_block block : all_blocks()) {
      if (!reached.contains(block) || !doomed_.insert(block).second) continue;
      for (gimple* statement : statements_of(block)) add_ending(statement);
    }
    const bool ends = std::ranges::any_of(reached, [](basic_block block) {
      gimple* last = last_statement(block);
      tree callee = last != nullptr && is_gimple_call(last) ? gimple_call_fndecl(last) : NULL_TREE;
      return callee != NULL_TREE && gimple_call_noreturn_p(last) && !throws(symbol_name(callee));
    });
    for (const Reference& reference : operations_.references) {
      if (reference.is_scalar() || reference.is_hidden ||
          !reached.contains(gimple_bb(reference.statement)))
        continue;
      if (reference.is_release && ends) rule_out("releases memory before it ends the program");
      add_last_access(reference.address);
    }
    if (reached.contains(EXIT_BLOCK_PTR_FOR_FN(cfun))) rule_out("can be left by a jump");
  }

 private:
  void rule_out(const std::string& reason) {
    if (body_.no_model.empty()) body_.no_model = reason;
  }

  bool is_leaf(Index loop) const {
    return loop + 1 == loops_.loops().size() || loops_.parent(loop + 1) != loop;
  }

  void ignore(edge jump) {
    body_.ignored.insert(jump);
    if (!is_exceptional(jump)) add_endings(jump->dest);
  }

  void add_last_access(tree address) {
    tree target = target_of(address);
    const bool is_dummy =
        lang_GNU_Fortran() && TREE_CODE(target) == SSA_NAME && SSA_NAME_IS_DEFAULT_DEF(target) &&
        SSA_NAME_VAR(target) != cfun->static_chain_decl && TYPE_RESTRICT(TREE_TYPE(target));
    if (VAR_P(target) && DECL_THREAD_LOCAL_P(target))
      rule_out("uses the thread-local " + std::string(name_of(target)) +
               " before it ends the program");
    if (VAR_P(target) && is_global_var(target)) body_.endings.globals.push_back(link_name(target));
    body_.endings.follows_pointers |= TREE_CODE(target) == SSA_NAME && !is_dummy;
    body_.endings.reads_aggregates |=
        TREE_CODE(target) == SSA_NAME ||
        (DECL_P(target) && !DECL_ARTIFICIAL(target) && AGGREGATE_TYPE_P(TREE_TYPE(target)) &&
         !is_constant_object(target));
  }

  void add_ending(gimple* statement) {
    if (!is_gimple_call(statement) || gimple_call_internal_p(statement)) return;
    tree callee = gimple_call_fndecl(statement);
    if (callee == NULL_TREE)
      return rule_out(obstacle_of(statement) + " before it ends the program");
    const std::string symbol = symbol_name(callee);
    format::Endings& endings = body_.endings;
    if (is_system_symbol(callee)) body_.library_calls.insert(link_name(callee));
    if (!is_system_symbol(callee)) {
      endings.follows_pointers |= gimple_call_chain(statement) != NULL_TREE;
      endings.reads_aggregates |= gimple_call_chain(statement) != NULL_TREE;
      for (unsigned i = 0; i < gimple_call_num_args(statement); ++i) {
        if (POINTER_TYPE_P(TREE_TYPE(gimple_call_arg(statement, i))))
          add_last_access(gimple_call_arg(statement, i));
      }
      if (std::ranges::count(endings.callees, link_name(callee)) == 0)
        endings.callees.push_back(link_name(callee));
    } else if (throws(symbol)) {
      endings.may_throw = true;
    } else if (exits(symbol)) {
      endings.may_exit = true;
      if (lang_GNU_Fortran()) lock(statement);
    } else if (aborts(symbol)) {
      endings.may_abort = true;
    } else if (gimple_call_noreturn_p(statement) && !is_fault(symbol)) {
      rule_out("can be left by " + function_name(callee));
    } else if (!is_fault(symbol) && !may_run_in_all_threads(as_a<gcall*>(statement), symbol)) {
      rule_out("calls " + function_name(callee) + " before it ends the program");
    }
  }

  void lock(gimple* stop) {
    const expanded_location at = expand_location(gimple_location(stop));
    tree procedure = inlined_from(stop) != NULL_TREE ? inlined_from(stop) : current_function_decl;
    const expanded_location start = expand_location(DECL_SOURCE_LOCATION(procedure));
    const text::FortranText& text = SourceText::of(at.file).fortran();
    std::vector<format::AddedLines> locks = text.lock_for_stop(at.line);
    // The test of a logical `if` is made twice, unlike what computes the stop's own operand.
    const auto is_in_statement = [&](gimple* other) {
      return text.is_one_statement(written_at(other).line, written_at(stop).line);
    };
    const auto leaves_statement = [&](basic_block block) {
      return block->index == EXIT_BLOCK ||
             std::ranges::any_of(statements_of(block), [&](gimple* one) {
               return written_at(one).line != 0 && !is_in_statement(one);
             });
    };
    const auto repeats_effect = [&](gimple* other) {
      const bool has_effect = is_gimple_call(other)
                                  ? !only_computes(other)
                                  : inlined_from(other) != inlined_from(stop) &&
                                        gimple_store_p(other) && !gimple_clobber_p(other);
      return other != stop && has_effect && is_in_statement(other) &&
             std::ranges::any_of(connected(gimple_bb(other), true), leaves_statement);
    };
    if (locks.empty() || start.file == nullptr || std::string_view(at.file) != start.file ||
        text.is_pure(start.line) ||
        !macro_among(gimple_location(stop), {"omp", "critical(", "then", "end", "if"}).empty() ||
        (locks.size() == 1 && std::ranges::any_of(all_statements(), repeats_effect)))
      return rule_out("may stop where no line can keep two threads from doing so at once");
    for (format::AddedLines& lines : locks) {
      lines.file = describe_file(at.file);
      body_.endings.locks.push_back(lines);
    }
  }

  void inspect_control() {
    if (body_.members.empty()) return;
    const Extent extent(loops_, body_.members, body_.ignored);
    std::set<Index> opened;
    for (Index at = 0; auto [block, loop] : body_.members) {
      for (Index outer = loop; outer != none; outer = extent.parent(outer)) {
        class loop* natural = loops_[outer].natural;
        if (natural == nullptr || natural->latch == nullptr || !extent.contains(natural->latch) ||
            (opened.insert(outer).second && natural->header != block) ||
            has_abnormal_or_eh_predecessor(natural->header)) {
          return rule_out("holds a loop that never repeats, or can be entered in the middle");
        }
      }
      if (extent.depth(loop) > format::max_region_depth) return rule_out("is nested too deeply");
      for (edge jump : extent.successors(block)) {
        const bool repeats = loop != none && loops_[loop].natural->latch == block;
        if ((jump->flags & EDGE_COMPLEX) != 0) rule_out("may jump to a computed label");
        if (extent.position(jump->dest) <= at && !repeats)
          rule_out("jumps back other than to the start of a loop");
      }
      ++at;
    }
  }

  const LoopTree& loops_;
  const Operations& operations_;
  Body body_;
  BlockSet doomed_;
};

}  // namespace

void Body::add_if_library_call(gimple* statement) {
  if (is_modelled_call(statement)) library_calls.insert(link_name(gimple_call_fndecl(statement)));
}

void Body::describe(format::Links& links) const {
  links.endings = endings;
  links.library_calls = {library_calls.begin(), library_calls.end()};
}

Body body_of_loop(const LoopTree& loops, const Operations& operations, Index loop, gimple* test,
                  std::span<const Reallocation> avoided) {
  class loop* natural = loops[loop].natural;
  BlockSet living = connected(natural->latch, false, natural->header);
  const BlockSet reached = connected(natural->header, true);
  std::erase_if(living, [&](basic_block block) { return !reached.contains(block); });
  edge exit = nullptr;
  for (edge jump : gimple_bb(test)->succs) {
    if (!living.contains(jump->dest)) exit = jump;
  }
  BodyFinder finder(loops, operations);
  for (const Reallocation& reallocation : avoided) {
    std::erase_if(living, [&](basic_block block) { return reallocation.contains(block); });
    finder.avoid(reallocation.entry);
  }
  Body body = std::move(finder).find(living, exit);
  if (!living.contains(natural->header)) body.no_model = "repeats only after an exception";
  for (const Reference& reference : operations.references) {
    basic_block block = gimple_bb(reference.statement);
    if (loops.contains(loop, block) && !dominated_by_p(CDI_DOMINATORS, block, natural->header))
      body.no_model = "has code ahead of the point to which it jumps back";
  }
  return body;
}

Body body_of_function(const LoopTree& loops, const Operations& operations) {
  BlockSet living = connected(EXIT_BLOCK_PTR_FOR_FN(cfun), false);
  const BlockSet reached = connected(ENTRY_BLOCK_PTR_FOR_FN(cfun), true);
  std::erase_if(living, [&](basic_block block) {
    return !reached.contains(block) || block->index < NUM_FIXED_BLOCKS;
  });
  BodyFinder finder(loops, operations);
  if (living.empty()) finder.add_endings(single_succ(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
  return std::move(finder).find(living, nullptr);
}

}  // namespace tbda::plugin::openmp
