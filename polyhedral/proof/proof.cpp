// A proof takes for granted what it needs, and turns each such assumption into a condition on the
// loop's parameters. With none left the directive is proved, and otherwise they are its guard. This
// follows Doerfert, Grosser and Hack, "Optimistic loop optimization" (CGO 2017).
//
//   for (r = 0; r < rows; r++)
//     for (c = 0; c < width; c++) to[r * stride + c] = from[c];
//
//   the model    no integer wraps, and rows do not overlap     width <= stride
//   header.h     OpenMP runs the same iterations               (always)
//   arrays.h     no two iterations meet in one array           (always)
//   overlaps.h   nor in two                                    to and from are apart
//
// An assumption of the model that no test can express becomes a doubt, and the model is built again
// without it. Any other is a gap.
#include "polyhedral/proof/proof.h"

#include <algorithm>
#include <utility>

#include "polyhedral/proof/added_stores.h"
#include "polyhedral/proof/arrays.h"
#include "polyhedral/proof/header.h"
#include "polyhedral/proof/overlaps.h"

namespace tbda::polyhedral {
namespace {

using format::Opcode;
using Kind = Condition::Kind;

void add_wraps_within(const format::Region& region, Index expression, std::set<Index>& wraps,
                      std::set<Index>& visited) {
  if (!visited.insert(expression).second) return;
  if (is_wrap(region.expressions[expression].op)) wraps.insert(expression);
  for (const Index operand : region.expressions[expression].operands)
    add_wraps_within(region, operand, wraps, visited);
}

class Attempt {
 public:
  Attempt(const Structure& structure, const format::OpenMpLoop& loop, const Question& question)
      : structure_(structure), region_(structure.region()), loop_(loop), question_(question) {}

  /// Whether the proof has had to test that something does not wrap.
  bool has_tested_wraps() const { return has_tested_wraps_; }

  Proof prove(isl::ctx ctx, bool doubts_wraps) {
    doubts_wraps_ = doubts_wraps;
    Doubts doubts = first_doubts();
    for (;;) {
      Proof proof{std::vector<ArrayProof>(region_.arrays.size())};
      const Scop scop(ctx, structure_, doubts);
      Guards guards(scop, loop_.links.bounds, question_.hints, proof);
      const isl::set entered = prove_header(scop, loop_, question_, guards, proof);
      if (!test_assumptions(scop, entered, guards, proof, doubts)) continue;
      if (!avoid_barriers(scop, guards, proof)) return proof;
      limit_unsigned_offsets(scop, guards, proof);
      prove_arrays(scop, loop_, question_, guards, proof);
      prove_apart(scop, loop_, question_, guards, proof);
      keep_waits_in_range(scop, loop_.header, guards, proof);
      spare_constants(scop, guards, proof);
      if (!question_.may_write_back) spare_other_threads(scop, guards, proof);
      proof.trip_count = trip_count(scop, loop_.header, guards);
      if (std::ranges::any_of(proof.arrays, rests_on_model)) {
        for (Condition& condition : proof.conditions)
          condition.kind = std::max(condition.kind, Kind::clauses);
      }
      return proof;
    }
  }

 private:
  /// A copy that is right only for the elements that the model says.
  static bool rests_on_model(const ArrayProof& array) {
    return (array.treatment >= Treatment::private_copy &&
            array.treatment <= Treatment::heap_copy) ||
           array.treatment == Treatment::section_reduction ||
           array.treatment == Treatment::growing_sum;
  }

  /// Unseen code may name any variable, so no clause is right where it runs.
  bool avoid_barriers(const Scop& scop, Guards& guards, Proof& proof) const {
    bool is_assumed = false;
    for (const format::Barrier& barrier : loop_.links.barriers) {
      isl::set reached = scop.full_domain(barrier.block);
      if (barrier.condition != none && scop.evaluator().truth(barrier.condition).is_exact)
        reached = reached.intersect(scop.evaluator().truth(barrier.condition).holds);
      if (barrier.unless.empty()
              ? spares_what_ran(scop, barrier.block, reached.params(), guards) &&
                    guards.exclude(reached.params(), guards.with_iterations(1), Kind::clauses)
              : guards.require(source(barrier.unless), Kind::clauses))
        continue;
      // The model is still true of the run, which has never come there.
      const bool is_cold =
          (barrier.call != none || barrier.reference != none) && !question_.hints.executed.empty();
      if (!is_cold || !loop_.no_observed.empty()) {
        proof.barrier = barrier.reason;
        return false;
      }
      if (!std::exchange(is_assumed, true))
        proof.gaps.push_back("its iterations are independent, although it " + barrier.reason);
    }
    return true;
  }

  /// A test that keeps the loop from a block must not also keep it from the rest of that block's
  /// loop.
  bool spares_what_ran(const Scop& scop, Index block, const isl::set& excluded,
                       Guards& guards) const {
    const auto has_run = [&](const format::Access& access) {
      return question_.hints.executed.contains(access.reference);
    };
    for (Index other = 0; other < region_.blocks.size(); ++other) {
      if (structure_.common_depth(other, block) < structure_.depth(block) ||
          std::ranges::none_of(region_.blocks[other].accesses, has_run))
        continue;
      const isl::set runs = scop.domain(other).iterations.params();
      if (!runs.is_empty()) return guards.leaves_room(excluded, runs);
    }
    return true;
  }

  /// `reduction` and `lastprivate` write their variable even where the serial loop does not.
  void spare_constants(const Scop& scop, Guards& guards, Proof& proof) const {
    for (Index index = 0; const format::LoopVariable& variable : loop_.variables) {
      const std::size_t array =
          std::ranges::find(loop_.arrays, index++, &format::LoopArray::variable) -
          loop_.arrays.begin();
      const Treatment treatment =
          array < proof.arrays.size() ? proof.arrays[array].treatment : Treatment::shared;
      const bool is_written_back = variable.is_scalar || !variable.members.empty() ||
                                   treatment == Treatment::reduction ||
                                   treatment == Treatment::first_and_last_copy;
      const bool is_only_read = array < proof.arrays.size() && !is_written(array);
      if (!variable.may_be_constant || !is_written_back || is_only_read) continue;
      const bool is_spared = variable.may_stay_constant && array < proof.arrays.size()
                                 ? proof.arrays[array].is_on_heap ||
                                       require_one_of(scop, loop_, writes_of(array), guards)
                                 : require_iteration(scop, loop_.header, guards, proof);
      if (!is_spared) proof.gaps.push_back(variable.name + " is no constant");
    }
  }

  /// A variable that the serial loop leaves alone may belong to another of the program's threads.
  void spare_other_threads(const Scop& scop, Guards& guards, Proof& proof) const {
    for (Index array = 0; array < proof.arrays.size(); ++array) {
      if (proof.arrays[array].treatment != Treatment::scalar_clause) continue;
      const format::LoopVariable& variable = loop_.variables[loop_.arrays[array].variable];
      if (variable.is_live_out && variable.may_be_pointed_to &&
          !(variable.members.empty() && require_one_of(scop, loop_, writes_of(array), guards)))
        proof.gaps.push_back("no other thread of the program uses " + variable.name);
    }
  }

  std::vector<Index> writes_of(Index array) const {
    std::vector<Index> sites = sites_of(structure_, array);
    std::erase_if(sites, [&](Index site) { return !structure_.sites()[site].is_write(); });
    return sites;
  }

  bool is_written(Index array) const { return !writes_of(array).empty(); }

  bool matters(Index array) const {
    return is_written(array) || may_overlap(structure_, loop_, array);
  }

  /// What the proof does not rest on needs no test.
  Doubts first_doubts() const {
    Doubts doubts;
    std::set<Index> needed;
    std::set<Index> visited;
    for (const format::Block& block : region_.blocks) {
      for (const format::Branch& branch : block.branches) {
        if (!structure_.has_data(branch.condition))
          add_wraps_within(region_, branch.condition, needed, visited);
      }
      for (const format::Access& access : block.accesses) {
        if (!matters(access.array)) continue;
        add_wraps_within(region_, access.offset, needed, visited);
        add_wraps_within(region_, access.size, needed, visited);
      }
    }
    for (const Index part : {loop_.header.first, loop_.header.limit, loop_.header.step})
      add_wraps_within(region_, part, needed, visited);
    for (Index index = 0; index < region_.expressions.size(); ++index) {
      if (is_wrap(region_.expressions[index].op) && !needed.contains(index))
        doubts.wraps.insert(index);
    }
    for (Index array = 0; array < region_.arrays.size(); ++array) {
      if (!is_written(array) || loop_.arrays[array].is_local) doubts.arrays.insert(array);
    }
    return doubts;
  }

  /// False if one has joined the doubts.
  bool test_assumptions(const Scop& scop, const isl::set& entered, Guards& guards,
                        const Proof& proof, Doubts& doubts) {
    bool are_all_tested = true;
    has_tested_wraps_ = false;
    for (const Assumption& assumption : scop.assumptions()) {
      const std::size_t before = proof.conditions.size();
      const bool is_wrap = assumption.wrap != none;
      bool is_tested = false;
      if (assumption.violations) {
        is_tested = (is_wrap || leaves_array_in_use(scop, assumption, guards)) &&
                    guards.exclude(*assumption.violations,
                                   is_wrap ? entered : guards.with_iterations(1), Kind::order);
      } else {
        is_tested = is_wrap ? test_range(scop, assumption, guards)
                            : test_strides(scop, assumption.dimensions, guards);
      }
      const bool needs_test = is_wrap && proof.conditions.size() > before;
      has_tested_wraps_ |= needs_test;
      if (is_tested && !(needs_test && doubts_wraps_)) continue;
      are_all_tested = false;
      (is_wrap ? doubts.wraps : doubts.arrays).insert(is_wrap ? assumption.wrap : assumption.array);
    }
    return are_all_tested;
  }

  /// Where a stride has no name, only a loop that never gets to the array would pass the test.
  bool leaves_array_in_use(const Scop& scop, const Assumption& assumption, Guards& guards) const {
    const std::set<Index>& executed = question_.hints.executed;
    return std::ranges::all_of(sites_of(structure_, assumption.array), [&](Index site) {
      const isl::set runs = scop.domain_of_site(site).iterations.params();
      return !executed.contains(structure_.sites()[site].access->reference) || runs.is_empty() ||
             guards.leaves_room(assumption.violations.value(), runs);
    });
  }

  bool test_range(const Scop& scop, const Assumption& assumption, Guards& guards) const {
    const format::Expression& wrap = region_.expressions[assumption.wrap];
    const std::optional<Bounds> bounds = guards.translator().bounds_of(
        {{scop.evaluator().polynomial(wrap.operands[0]), {}, assumption.domain.value()}});
    const Integer count = Integer{1} << wrap.value;
    const Integer low = wrap.op == Opcode::wrap_signed ? -count / 2 : 0;
    return bounds &&
           guards.require(both(bounds->given, both(at_most(number(low), bounds->low),
                                                   at_most(bounds->high, number(low + count - 1)))),
                          Kind::order);
  }

  /// Each stride must exceed all that the smaller ones reach together.
  static bool test_strides(const Scop& scop, std::vector<Dimension> dimensions, Guards& guards) {
    std::ranges::reverse(dimensions);
    const isl::set declared = declared_sizes(scop);
    const auto size_of = [&](const Dimension& dimension) {
      return value_at(dimension.stride, declared);
    };
    const bool is_order_known = std::ranges::all_of(
        dimensions, [&](const Dimension& one) { return size_of(one).has_value(); });
    if (is_order_known)
      std::ranges::stable_sort(dimensions,
                               [&](auto& a, auto& b) { return size_of(a)->lt(*size_of(b)); });
    std::vector<std::pair<Formula, Formula>> steps;  // the stride, and how many of it are taken
    for (const Dimension& dimension : dimensions) {
      const std::optional<Formula> stride = guards.translator().formula_of(dimension.stride);
      const std::optional<Bounds> used = guards.translator().bounds_of(dimension.used);
      if (!stride || !used) return false;
      steps.emplace_back(*stride, add(used->high, used->low, -1));
    }
    const auto nests = [&] {
      Formula test = truth(true);
      Formula reach = number(0);
      for (const auto& [stride, span] : steps) {
        test = both(test, at_most(add(reach, number(1)), stride));
        reach = add(reach, multiply(stride, span));
      }
      return test;
    };
    Formula test = nests();
    if (!is_order_known) {
      std::reverse(steps.begin() + 1, steps.end());
      test = either(test, nests());
    }
    return guards.require(test, Kind::order);
  }

  /// An address is computed modulo 2 to the 64, so a huge `size_t` in an offset is a small negative
  /// number. That makes no difference if all of an array's accesses just add it.
  void limit_unsigned_offsets(const Scop& scop, Guards& guards, Proof& proof) const {
    for (Index array = 0; array < region_.arrays.size(); ++array) {
      if (!matters(array) || loop_.arrays[array].is_local) continue;
      const std::vector<Index> sites = sites_of(structure_, array);
      const auto offset_of = [&](Index site) {
        return scop.evaluator().polynomial(structure_.sites()[site].access->offset);
      };
      for (const Index site : sites) {
        const Polynomial offset = offset_of(site);
        for (const auto& term : offset.terms()) {
          const auto is_shared = [&](Index other) {
            const Polynomial::Terms terms = offset_of(other).terms();
            return terms.contains(term.first) && terms.at(term.first) == term.second;
          };
          const bool is_fixed = std::ranges::all_of(term.first, [&](Index factor) {
            return structure_.depth_of_expression(factor) == 0;
          });
          if (is_fixed && !may_overlap(structure_, loop_, array) &&
              std::ranges::all_of(sites, is_shared))
            continue;
          for (const Index factor : term.first) {
            if (!limit(scop, factor, site, guards))
              proof.gaps.push_back("no offset into " + name_of_array(structure_, array) +
                                   " wraps around");
          }
        }
      }
    }
  }

  bool limit(const Scop& scop, Index factor, Index site, Guards& guards) const {
    const std::optional<isl::pw_aff> value =
        has_unsigned_word(factor) ? scop.evaluator().value(factor) : std::nullopt;
    if (!value) return true;
    const isl::set& domain = scop.full_domain(structure_.sites()[site].block);
    const isl::set huge =
        value->gt_set(constant_on(scop.evaluator().space(), isl::val(domain.ctx(), 56).pow2()));
    return guards.exclude(huge.intersect(domain).params(),
                          domain.params().intersect(scop.symbols().type_ranges()), Kind::order);
  }

  bool has_unsigned_word(Index expression) const {
    const format::Expression& node = region_.expressions[expression];
    if (node.op == Opcode::parameter)
      return region_.parameters[node.value].bits == 64 &&
             region_.parameters[node.value].is_unsigned;
    return std::ranges::any_of(node.operands,
                               [&](Index operand) { return has_unsigned_word(operand); });
  }

  const Structure& structure_;
  const format::Region& region_;
  const format::OpenMpLoop& loop_;
  const Question& question_;
  bool doubts_wraps_ = false;
  bool has_tested_wraps_ = false;
};

/// Lower is better.
auto cost_of(const Proof& proof) {
  const auto is_costly = [](const ArrayProof& array) {
    return array.treatment > Treatment::scalar_clause;
  };
  return std::tuple(!proof.objection.empty(), !proof.barrier.empty(), proof.gaps.size(),
                    std::ranges::count_if(proof.arrays, is_costly));
}

std::optional<Proof> prove_in(const format::Function& function, const format::Region& region,
                              const format::OpenMpLoop& loop, const Question& question,
                              Workspace& workspace) {
  const Structure structure(function, region);
  Attempt attempt(structure, loop, question);
  const auto run = [&](bool doubts_wraps) {
    std::optional<Proof> proof;
    const auto compute = [&] {
      try {
        proof = attempt.prove(workspace.ctx(), doubts_wraps);
      } catch (const Unwieldy&) {  // then there is none
      }
    };
    return workspace.within(step_budget, compute) ? proof : std::nullopt;
  };
  std::optional<Proof> hopeful = run(false);
  if (hopeful && !attempt.has_tested_wraps()) return hopeful;
  // A test that a value does not wrap may fail for larger inputs, so it must be good for something.
  const std::optional<Proof> cautious = run(true);
  return cautious && (!hopeful || cost_of(*cautious) <= cost_of(*hopeful)) ? cautious : hopeful;
}

format::Region with_constant_rows(format::Region region) {
  for (format::Expression& expression : region.expressions) {
    const std::int64_t size =
        expression.op == Opcode::parameter ? region.parameters[expression.value].declared_value : 0;
    if (size != 0) expression = {Opcode::sum, size};
  }
  return region;
}

}  // namespace

Proof prove(const format::Function& function, Index loop, const Question& question) {
  const format::OpenMpLoop& note = function.loops[loop].openmp;
  Workspace workspace;
  std::optional<Proof> proof =
      prove_in(function, with_constant_rows(note.model), note, question, workspace);
  const bool has_rows = std::ranges::any_of(
      note.model.parameters, [](const format::Parameter& one) { return one.declared_value != 0; });
  if (proof && has_rows && !proof->conditions.empty()) {
    const std::optional<Proof> general = prove_in(function, note.model, note, question, workspace);
    if (general && cost_of(*general) <= cost_of(*proof)) proof = general;
  }
  if (proof && note.links.may_add_stores && question.concurrency != Concurrency::vector &&
      proof->barrier.empty() && proof->objection.empty())
    allow_for_added_stores(function, loop, question, *proof);
  if (proof) return *proof;

  // The header alone is quick, and without it not even a run vouches for the directive.
  format::OpenMpLoop bare = note;
  bare.arrays.clear();
  bare.links = {};
  bare.model.arrays.clear();
  bare.model.blocks = {{.loop = loop, .branches = {}, .accesses = {}, .inputs = {}}};
  proof = prove_in(function, bare.model, bare, question, workspace)
              .value_or(Proof{.objection = "its header is too intricate"});
  if (!note.links.barriers.empty()) proof->barrier = note.links.barriers.front().reason;
  proof->arrays.assign(note.arrays.size(), {Treatment::unproved});
  proof->gaps.emplace_back(workspace.has_timed_out()
                               ? "its iterations are independent, as the proof ran out of time"
                               : "its iterations are independent, which is too intricate to prove");
  return *proof;
}

}  // namespace tbda::polyhedral
