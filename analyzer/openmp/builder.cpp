// The plugin has said what the loop's code allows, and polyhedral/proof says what its arrays need.
// Together they give the clauses, the conditions and the gaps of a directive, and so its evidence:
//
//   no condition, no gap    proved
//   conditions alone        guarded, and they are its test
//   a gap                   observed, and only there does the run supply a clause
#include "analyzer/openmp/builder.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "analyzer/link/linked_loop.h"
#include "analyzer/link/linked_region.h"
#include "analyzer/openmp/clauses.h"
#include "analyzer/openmp/collapse.h"
#include "analyzer/openmp/formula_text.h"
#include "analyzer/openmp/rewrites.h"

namespace tbda::openmp {
namespace {

using format::Index;
using format::none;
using polyhedral::Concurrency;
using Kind = polyhedral::Condition::Kind;

constexpr std::uint64_t heavy_iteration = 1000;  // worth fetching one at a time
constexpr double hot_share = 0.005;
constexpr std::size_t max_cold_blocks = 100;
constexpr std::size_t max_cold_accesses = 400;

/// GCC's `ordered` hangs on an unsigned counter, and names a distance by the counter's values.
bool can_wait(const format::OpenMpLoop& loop) {
  const format::LoopHeader& header = loop.header;
  return std::abs(constant_of(loop, header.step).value_or(0)) == 1 && !header.type.wraps &&
         !header.is_pointer && !header.type.is_unsigned && header.type == header.compared_as &&
         header.relation != format::Relation::unequal && header.doubt.empty() &&
         !header.name.empty();
}

/// Whether it depends on an argument or on memory. Anything else may be a constant in an optimised
/// build, even if it was none in the profiled one.
bool is_surely_variable(const format::OpenMpLoop& loop, Index expression) {
  const auto origin = std::ranges::find(loop.links.origins, expression, &format::Origin::atom);
  if (origin != loop.links.origins.end()) return origin->kind != format::Origin::Kind::unknown;
  return std::ranges::any_of(loop.model.expressions[expression].operands,
                             [&](Index operand) { return is_surely_variable(loop, operand); });
}

/// For libgomp's schedules GCC converts an unsigned header to `long` if the counter is narrower, or
/// the upper end a constant. A narrow step then loses its sign, and a huge lower end gains one.
bool may_change_as_long(const format::OpenMpLoop& loop) {
  const format::LoopHeader& header = loop.header;
  if (!header.type.is_unsigned) return false;
  if (header.type.bits < 64) return !header.rises;
  const Index lower = header.rises ? header.first : header.limit;
  const Index upper = header.rises ? header.limit : header.first;
  return !is_surely_variable(loop, upper) && constant_of(loop, lower).value_or(-1) < 0;
}

/// Under libgomp's schedules GCC takes the counter's value for the number of an iteration. That is
/// wrong for `lastprivate(conditional:)` and for `linear`, unless it rises from zero or above.
bool needs_static_schedule(const format::OpenMpLoop& loop) {
  const auto counts_iterations = [](const format::LoopVariable& variable) {
    return variable.use == format::Use::stepped ||
           (variable.is_live_out && variable.no_conditional.empty() &&
            variable.use >= format::Use::partly_set);
  };
  if (has_selection(loop)) return true;  // each thread needs one stretch
  if (may_change_as_long(loop)) return true;
  return !loop.header.is_precounted && std::ranges::any_of(loop.variables, counts_iterations) &&
         !(loop.header.rises && constant_of(loop, loop.header.first) >= 0);
}

/// Whether `ordered(2)` can count the inner loop's iterations once, before the outer one starts.
bool is_rectangular(const format::OpenMpLoop& outer, const format::OpenMpLoop& inner) {
  const format::LoopHeader& header = inner.header;
  const std::function<bool(Index)> is_fixed = [&](Index expression) {
    const format::Expression& node = inner.model.expressions[expression];
    if (node.op == format::Opcode::parameter) {
      const std::string& source = inner.model.parameters[node.value].source;
      return !source.empty() && source.find_first_of("*[(.>%") == std::string::npos &&
             source != outer.header.name &&
             std::ranges::count(outer.variables, source, &format::LoopVariable::item) == 0;
    }
    return node.op == format::Opcode::sum && std::ranges::all_of(node.operands, is_fixed);
  };
  // The `j + 1` of a wait would wrap at the end of a narrow type.
  return inner.no_directive.empty() && inner.text.is_whole_body && can_wait(inner) &&
         header.type.bits >= 32 && is_fixed(header.first) && is_fixed(header.limit) &&
         constant_of(inner, header.rises ? header.first : header.limit) >= 0 &&
         (header.counter == none || !inner.variables[header.counter].is_live_out);
}

}  // namespace

bool has_selection(const format::OpenMpLoop& loop) {
  return std::ranges::any_of(loop.variables,
                             [](const format::LoopVariable& one) { return one.extremum != none; });
}

bool has_only_dependences(const analysis::Findings& findings) {
  return !findings.conflicts.empty() &&
         std::ranges::all_of(findings.conflicts, &analysis::Conflict::edge) &&
         std::ranges::none_of(findings.obstacles, &analysis::Obstacle::hides_conflicts);
}

/// The directive for one instance. What only affects speed follows the loop that was asked about.
class Builder::Writer {
 public:
  Writer(const Builder& builder, graph::LoopId asked, Instance instance, Request request)
      : builder_(builder),
        run_(builder.run_),
        asked_(asked),
        instance_(instance),
        atomics_(request.atomics),
        id_(run_.program().loop_id(instance.function, instance.loop)),
        function_(run_.program().function(instance.function)),
        loop_(function_.loops[instance.loop].openmp),
        findings_(builder.findings_[id_]),
        directive_{request.construct, Evidence::proved,
                   function_.language == format::Language::fortran} {
    directive_.collapsed = request.collapsed;
  }

  Directive write() && {
    check_program();
    polyhedral::Proof proof = prove_with_callees(link::ColdCalls::modelled);
    if (!is_whole(proof) && linked_->has_cold_calls() && builder_.facts_[id_].iterations > 0) {
      Writer other = *this;
      polyhedral::Proof avoiding = other.prove_with_callees(link::ColdCalls::avoided);
      if (other.is_whole(avoiding)) return std::move(other).finish(avoiding);
    }
    return std::move(*this).finish(proof);
  }

 private:
  Directive finish(polyhedral::Proof& proof) && {
    if (!proof.objection.empty()) throw Declined(proof.objection);
    if (const std::string& no_model = linked_->note().no_model; !no_model.empty()) {
      if (!loop_.no_observed.empty()) throw Declined(loop_.no_observed);
      proof.gaps.push_back("its iterations are independent, although " + no_model);
    }
    directive_.may_end_program = linked_->may_end_program();
    directive_.locks = linked_->locks();
    directive_.globals = linked_->globals();
    directive_.thread_globals = linked_->thread_globals();
    directive_.reassociates = linked_->note().links.has_vector_mathematics;
    directive_.hides_flags = builder_.program_.notes_flags() && loop_.has_floating_point &&
                             directive_.construct != Construct::simd;
    if (directive_.collapsed == 1) add_schedule(proof);
    const Words sharing =
        Clauses(linked_->function(), instance_.loop, findings_, proof, directive_).list();
    if (directive_.collapsed > 1) collapse(proof, sharing);
    for (const link::ThreadGlobal& global : directive_.thread_globals) {
      copy_in(global, directive_);
      directive_.rests_on_callers |= global.is_confined;
    }
    directive_.clauses.insert(directive_.clauses.end(), sharing.begin(), sharing.end());
    if (directive_.is_fortran && !directive_.rewrite.thread.is_empty())
      append(directive_.rewrite.team_clauses,
             shared_clause(copied_scalars(linked_->note(), sharing)));
    for (format::AtomicUpdate& update : directive_.atomics)
      update.reference = linked_->sources(update.reference).front().reference;
    directive_.callees = linked_->callees();
    directive_.writes_back = writes_back(proof);
    directive_.copied_bytes = proof.copied_bytes;
    directive_.summed_bytes = proof.summed_bytes;
    directive_.stack_bytes = builder_.program_.stack_bytes() - proof.stack_bytes_left;
    for (const link::ThreadGlobal& global : directive_.thread_globals) {
      directive_.copied_bytes += global.items.empty() ? 0 : global.bytes;
      directive_.stack_bytes -= global.bytes;
    }
    directive_.trip_count = proof.trip_count;
    add_tests(proof);
    if (has_new_header()) add_new_header();
    if (!proof.inspections.empty()) inspect_indices(proof.inspections, directive_);
    for (const std::string& gap : proof.gaps) {
      if (std::ranges::count(directive_.assumptions, gap) == 0)
        directive_.assumptions.push_back(gap);
    }
    if (const std::string objection =
            builder_.program_.objection_to_text(function_, instance_.loop, line_of(directive_));
        !objection.empty())
      throw Declined(objection);
    if (!directive_.tests.empty()) directive_.evidence = Evidence::guarded;
    if (!directive_.assumptions.empty()) directive_.evidence = Evidence::observed;
    return std::move(directive_);
  }

  bool writes_back(const polyhedral::Proof& proof) const {
    const format::OpenMpLoop& note = linked_->note();
    const auto is_seen_outside = [](const format::LoopVariable& one) {
      return one.is_live_out && one.may_be_pointed_to;
    };
    for (Index index = 0; index < proof.arrays.size(); ++index) {
      using enum polyhedral::Treatment;
      const polyhedral::Treatment treatment = proof.arrays[index].treatment;
      if (treatment == scalar_clause
              ? is_seen_outside(note.variables[note.arrays[index].variable])
              : treatment >= first_and_last_copy && treatment <= sum_of_copies)
        return true;
    }
    return false;
  }

  void check_program() const {
    const std::string threads = directive_.construct == Construct::simd
                                    ? ""
                                    : builder_.program_.objection_to_threads(loop_);
    for (const std::string& reason :
         {loop_.no_directive, builder_.program_.objection_to_build(), threads,
          builder_.program_.objection_to_instances(function_, instance_.loop)}) {
      if (!reason.empty()) throw Declined(reason);
    }
    if (builder_.facts_[id_].early_exits > 0) throw Declined("an exception or a jump has left it");
  }

  bool has_new_header() const { return !loop_.text.new_header.lines.empty(); }

  void add_new_header() {
    if (directive_.construct != Construct::parallel_for || directive_.rewrite != Rewrite())
      throw Declined("it needs a new header, which goes with no other rewrite");
    // The bounds of a section are evaluated where the threads have their copies of the counter.
    for (const std::string& clause : directive_.clauses) {
      if (clause.ends_with("])") && has_word(clause, loop_.header.name))
        throw Declined("the section of its reduction depends on its counter");
    }
    Rewrite& rewrite = directive_.rewrite;
    (directive_.is_fortran ? rewrite.inner : rewrite.first_part).before =
        loop_.text.new_header.setup;
    directive_.remarks.emplace_back(directive_.is_fortran
                                        ? "ordinary loops stand for `do concurrent`"
                                        : "its header is put into canonical form");
  }

  /// Whether the clauses alone make it right, and all is proved.
  void check_plain(const polyhedral::Proof& proof) const {
    if (!proof.objection.empty() || !proof.barrier.empty() || !is_whole(proof) ||
        !proof.waits.empty() || !proof.inspections.empty() || directive_.rewrite != Rewrite())
      throw Declined("`collapse` needs a proof of each of its loops, and no rewrite");
  }

  void collapse(polyhedral::Proof& proof, const Words& sharing) {
    check_plain(proof);
    if (collapsible_loops(function_, instance_.loop) < directive_.collapsed)
      throw Declined("its loops are no perfect nest");
    Nest nest(linked_->note(), proof, sharing);
    for (int level = 1; level < directive_.collapsed; ++level) {
      const Instance inner{instance_.function, instance_.loop + level};
      const std::optional<polyhedral::Formula> count =
          Writer(builder_, run_.program().loop_id(inner.function, inner.loop), inner,
                 {directive_.construct, atomics_, directive_.collapsed})
              .join(nest);
      if (!proof.trip_count && count && level + 1 == directive_.collapsed) {
        proof.trip_count = count;
        directive_.counts_innermost = true;
      }
    }
    check_plain(proof);
    directive_.clauses.push_back(fmt::format("collapse({})", directive_.collapsed));
    if (nest.may_overflow_static_schedule() || is_uneven())
      directive_.clauses.emplace_back("schedule(guided)");
  }

  /// As an inner loop of the nest. Returns its trip count, if that can be said ahead of the nest.
  std::optional<polyhedral::Formula> join(Nest& nest) && {
    linked_.emplace(builder_.linked_program_, instance_.function, instance_.loop,
                    link::ColdCalls::modelled, std::set<link::Source>());
    format::Function function = linked_->function();
    nest.drop_tested_overlaps(function.loops[instance_.loop].openmp);
    polyhedral::Proof proof = polyhedral::prove(function, instance_.loop, question());
    const Words sharing = Clauses(function, instance_.loop, findings_, proof, directive_).list();
    check_plain(proof);
    if (!directive_.atomics.empty() || !directive_.unsaved.empty())
      throw Declined("the loop within it needs more than clauses");
    const bool is_counted = proof.trip_count && nest.is_known_ahead(*proof.trip_count);
    nest.add(linked_->note(), proof, sharing);
    return is_counted ? proof.trip_count : std::nullopt;
  }

  /// A proof of a large model takes seconds, which only a hot loop is worth.
  bool is_too_large(const format::Region& model) const {
    std::size_t accesses = 0;
    for (const format::Block& block : model.blocks) accesses += block.accesses.size();
    const graph::LoopFacts& facts = builder_.facts_[asked_];
    const bool is_hot = facts.most_iterations > 1 && facts.work > hot_share * run_.profile().work;
    return !is_hot && (model.blocks.size() > max_cold_blocks || accesses > max_cold_accesses);
  }

  /// No proof, however long it takes, can make up for a copy that the run has shown a need for.
  void check_copies(const format::OpenMpLoop& note) const {
    for (const analysis::Variable& seen : findings_.variables) {
      const auto variable =
          std::ranges::find(note.variables, seen.name, &format::LoopVariable::name);
      // An allocatable array is two: its descriptor, and its elements.
      if (std::ranges::count(note.variables, seen.name, &format::LoopVariable::name) > 1) continue;
      if (variable != note.variables.end() && !variable->no_copy.empty() && !variable->is_scalar &&
          note.no_model.empty() && !seen.is_local && seen.needs_clause() &&
          seen.kind != analysis::Class::reduction && seen.kind != analysis::Class::induction)
        throw Declined(variable->no_copy);
    }
  }

  bool is_whole(const polyhedral::Proof& proof) const {
    return proof.gaps.empty() && linked_->note().no_model.empty();
  }

  bool may_sum_copies() const { return atomics_ <= Atomics::as_last_resort; }

  polyhedral::GrowingCopies growing_copies() const {
    using enum polyhedral::GrowingCopies;
    if (!may_sum_copies()) return never;
    if (builder_.linked_program_.has_own_allocator()) return never;  // the threads would call it
    return atomics_ == Atomics::as_last_resort ? instead_of_atomics : where_atomics_fail;
  }

  /// Whether it has a sum for which plain copies might serve, if their size were known.
  bool lacks_size(const polyhedral::Proof& proof) const {
    for (Index index = 0; index < proof.arrays.size(); ++index) {
      const polyhedral::Treatment treatment = proof.arrays[index].treatment;
      if ((treatment == polyhedral::Treatment::atomic ||
           treatment == polyhedral::Treatment::growing_sum) &&
          linked_->note().arrays[index].handle.kind == format::Handle::Kind::pointer)
        return may_sum_copies();
    }
    return false;
  }

  /// A proof that holds for any caller is preferred, even if it needs a test.
  polyhedral::Proof prove_with_callees(link::ColdCalls cold_calls) {
    directive_.rests_on_callers = false;
    link::LinkedLoop& linked =
        linked_.emplace(builder_.linked_program_, instance_.function, instance_.loop, cold_calls,
                        may_use_threadprivate() ? carrying() : std::set<link::Source>(),
                        directive_.construct == Construct::simd ? link::AccessOrder::kept
                                                                : link::AccessOrder::may_change);
    if (loop_.local_bytes > builder_.program_.stack_bytes())
      throw Declined("the variables that it declares would not fit on the stack of a thread");
    if (linked.note().local_bytes > builder_.program_.stack_bytes())
      throw Declined("the variables of its callees would not fit on the stack of a thread");
    if (directive_.construct != Construct::simd) {
      const std::string threads = builder_.program_.objection_to_threads(linked.note());
      if (!threads.empty()) throw Declined(threads);
    } else if (!loop_.links.calls.empty() || loop_.links.endings.has_any()) {
      linked.drop_model("it holds a call");
    }
    if (is_too_large(linked.note().model)) linked.drop_model("it is too large");
    if (directive_.construct == Construct::parallel_for) check_copies(linked.note());
    polyhedral::Proof proof = prove();
    if (proof.barrier.empty() && (!proof.gaps.empty() || lacks_size(proof)) &&
        linked.trust_callers()) {
      polyhedral::Proof trusting = prove();
      directive_.rests_on_callers = !proof.gaps.empty() || !lacks_size(trusting);
      if (directive_.rests_on_callers) proof = std::move(trusting);
    }
    if (proof.barrier.empty()) return proof;
    directive_.rests_on_callers = false;
    linked.drop_model("it " + proof.barrier);
    return prove();
  }

  bool may_use_threadprivate() const {
    return may_rewrite(loop_, directive_.construct) && loop_.text.body_begin && !has_new_header() &&
           directive_.collapsed == 1 && !builder_.program_.has_own_threads();
  }

  /// The references at the ends of the edges that the loop carried.
  std::set<link::Source> carrying() const {
    std::set<link::Source> ends;
    for (const format::Edge* edge : builder_.facts_[id_].carried) {
      for (const Index end : {edge->source, edge->sink}) {
        const format::Site& site = run_.profile().sites[end];
        ends.insert({run_.context(site.context).function, site.reference});
      }
    }
    return ends;
  }

  polyhedral::Hints hints() const {
    const graph::LoopFacts& facts = builder_.facts_[id_];
    polyhedral::Hints hints{std::max<std::uint64_t>(facts.most_iterations, 2)};
    hints.work = facts.work / std::max<std::uint64_t>(facts.iterations, 1);
    for (Index inner = instance_.loop + 1;
         inner < function_.loops.size() && link::is_within_loop(function_, inner, instance_.loop);
         ++inner) {
      const graph::LoopFacts& own =
          builder_.facts_[run_.program().loop_id(instance_.function, inner)];
      hints.inner_iterations = std::max(hints.inner_iterations, own.most_iterations);
    }
    const std::set<link::Source> carrying = this->carrying();
    for (Index index = 0; index < linked_->function().references.size(); ++index) {
      for (const auto& [function, reference] : linked_->sources(index)) {
        if (facts.iterations > 0 && builder_.linked_program_.has_run_reference(function, reference))
          hints.executed.insert(index);
        if (carrying.contains({function, reference})) hints.carrying.insert(index);
      }
    }
    return hints;
  }

  polyhedral::Question question() const {
    return {// GCC counts the loops of `collapse` as it does those of `ordered`.
            .concurrency = directive_.collapsed > 1 ? Concurrency::ordered : Concurrency::all,
            .needs_static_schedule = needs_static_schedule(loop_),
            .may_use_atomics = atomics_ != Atomics::where_the_run_collided,
            .may_inspect = atomics_ != Atomics::where_the_run_collided,
            .may_sum_copies = may_sum_copies(),
            .growing_copies = growing_copies(),
            .may_write_back = !builder_.program_.has_own_threads(),
            .may_rewrite = may_rewrite(loop_, directive_.construct) && !has_new_header(),
            .stack_bytes = builder_.program_.stack_bytes() - linked_->note().local_bytes,
            .hints = hints()};
  }

  polyhedral::Proof prove() {
    polyhedral::Question question = this->question();
    if (directive_.construct == Construct::simd) {
      if (loop_.header.is_pointer && function_.language == format::Language::cxx)
        throw Declined("its counter may be an iterator, which `simd` does not take");
      question.concurrency = Concurrency::vector;
      question.vector_length = directive_.width =
          builder_.findings_[asked_].safe_vector_length.value_or(1);
    } else if (directive_.construct == Construct::ordered) {
      question.concurrency = Concurrency::ordered;
      return prove_ordered(question);
    }
    return polyhedral::prove(linked_->function(), instance_.loop, question);
  }

  polyhedral::Proof prove_ordered(polyhedral::Question& question) {
    if (!can_wait(loop_) || has_new_header())
      throw Declined("`ordered` needs a signed counter with a step of one");
    const Index inner = instance_.loop + 1;
    const bool is_nest = inner < function_.loops.size() &&
                         function_.loops[inner].parent == instance_.loop &&
                         builder_.findings_[asked_].safe_vector_length == 1U &&
                         is_rectangular(loop_, function_.loops[inner].openmp);
    question.ordered_loops = is_nest ? 2 : 1;
    directive_.waiting_loop = is_nest ? inner : instance_.loop;
    const format::OpenMpLoop& waiting = function_.loops[directive_.waiting_loop].openmp;
    if (!waiting.text.body_begin || waiting.may_skip_end)
      throw Declined("its body has no end that every iteration passes");
    polyhedral::Proof proof = polyhedral::prove(linked_->function(), instance_.loop, question);
    if (proof.waits.empty() ||
        !std::ranges::all_of(findings_.conflicts, [&](const analysis::Conflict& conflict) {
          return is_waited_for(conflict, proof);
        })) {
      throw Declined("the distances of its conflicts are not constant");
    }
    for (const format::DistanceVector& distance : proof.waits) {
      Words entries;
      for (std::size_t at = 0; at < distance.size(); ++at) {
        const format::LoopHeader& header = (at == 0 ? loop_ : waiting).header;
        const std::int64_t offset = header.rises ? -distance[at] : distance[at];
        entries.push_back(header.name + (offset == 0 ? "" : fmt::format("{:+}", offset)));
      }
      directive_.waits.push_back(fmt::format("depend(sink: {})", fmt::join(entries, ", ")));
    }
    directive_.clauses = {fmt::format("ordered({})", question.ordered_loops),
                          "schedule(static, 1)"};
    if (!is_nest) directive_.width = proof.waits.begin()->front();
    return proof;
  }

  /// Whether both of its ends are in one array whose conflicts the proof has dealt with.
  bool is_waited_for(const analysis::Conflict& conflict, const polyhedral::Proof& proof) const {
    const auto array_of = [&](Index site) {
      const format::Site& end = run_.profile().sites[site];
      const auto is_end = [&](const link::Source& source) {
        return source.function == run_.context(end.context).function &&
               source.reference == end.reference;
      };
      for (const format::Block& block : linked_->note().model.blocks) {
        for (const format::Access& access : block.accesses) {
          if (access.reference != none &&
              std::ranges::any_of(linked_->sources(access.reference), is_end))
            return access.array;
        }
      }
      return none;
    };
    const Index array = conflict.edge != nullptr ? array_of(conflict.edge->sink) : none;
    return array != none && array == array_of(conflict.edge->source) &&
           proof.arrays[array].treatment == polyhedral::Treatment::shared;
  }

  /// Whether heavy iterations differ in length, as those of a triangle do.
  bool is_uneven() const {
    const graph::LoopFacts& facts = builder_.facts_[asked_];
    if (facts.work < heavy_iteration * facts.iterations) return false;
    std::uint64_t uneven = 0;
    for (const format::Context& inner : run_.profile().contexts) {
      if (inner.is_loop() && 4 * inner.iterations < 3 * inner.invocations * inner.most_iterations &&
          std::ranges::count(run_.open_loops(inner.parent), asked_) > 0) {
        uneven = std::max(uneven, inner.work);
      }
    }
    return 2 * uneven > facts.work;
  }

  void add_schedule(const polyhedral::Proof& proof) {
    if (directive_.construct == Construct::simd) {
      directive_.clauses.push_back(fmt::format("safelen({})", directive_.width));
    } else if (directive_.construct == Construct::parallel_for && !needs_static_schedule(loop_) &&
               is_uneven()) {
      directive_.clauses.emplace_back("schedule(dynamic)");
    } else if (has_selection(loop_)) {
      directive_.clauses.emplace_back("schedule(static)");
    } else if (proof.overflows_static_schedule) {
      directive_.clauses.emplace_back("schedule(guided)");
    }
  }

  void add_tests(polyhedral::Proof& proof) {
    const auto needs_copy = [&](const polyhedral::Condition& condition) {
      return condition.kind != Kind::order || directive_.construct != Construct::parallel_for;
    };
    if (!loop_.text.end && std::ranges::any_of(proof.conditions, needs_copy)) {
      if (std::ranges::count(proof.conditions, Kind::form, &polyhedral::Condition::kind) > 0) {
        throw Declined(
            "its test needs a serial copy of the loop, which its labels, statics or macros rule "
            "out");
      }
      std::erase_if(proof.conditions, [&](const polyhedral::Condition& condition) {
        proof.gaps.push_back(fmt::format(
            "{}", fmt::join(spell_test(condition.test, directive_.is_fortran), " and ")));
        return true;
      });
    }
    polyhedral::Formula test = polyhedral::truth(true);
    for (const polyhedral::Condition& condition : proof.conditions)
      test = both(test, condition.test);
    directive_.tests = spell_test(test, directive_.is_fortran);
    directive_.needs_copy = std::ranges::any_of(proof.conditions, needs_copy);
    for (const std::string& name : loop_.hidden_intrinsics) {
      if (test_of(directive_).find(name + "(") != std::string::npos) {
        throw Declined(
            fmt::format("the name {} may not be the intrinsic that its test needs", name));
      }
    }
  }

  const Builder& builder_;
  const graph::Run& run_;
  graph::LoopId asked_;
  Instance instance_;
  Atomics atomics_;
  graph::LoopId id_;
  const format::Function& function_;
  const format::OpenMpLoop& loop_;
  const analysis::Findings& findings_;
  Directive directive_;
  std::optional<link::LinkedLoop> linked_;
};

Builder::Builder(const graph::Run& run, const graph::LoopTable& facts,
                 std::span<const analysis::Findings> findings)
    : run_(run),
      facts_(facts),
      findings_(findings),
      program_(run.profile()),
      linked_program_(run.profile()) {
  for (Index index = 0; const format::Function& function : run.profile().functions) {
    for (Index loop = 0; loop < function.loops.size(); ++loop) {
      if (function.loops[loop].form == format::LoopForm::implicit) continue;
      instances_[graph::position_of(function, function.loops[loop].location).key()].push_back(
          {index, loop});
    }
    ++index;
  }
}

Directive Builder::build(graph::LoopId id, Construct construct, Atomics atomics) const {
  return build(id, Request{construct, atomics});
}

Directive Builder::build_collapsed(graph::LoopId id, int loops) const {
  return build(id, Request{.construct = Construct::parallel_for, .collapsed = loops});
}

bool Builder::can_also_have(const Instance& instance, const Words& needed,
                            const Words& given) const {
  const Words& idle = run_.program().function(instance.function).loops[instance.loop].openmp.idle;
  const auto essentials = [&](const Words& clauses) {
    std::set<std::pair<std::string, std::string>> items = items_in(clauses);
    std::erase_if(items, [&](const auto& item) {
      return (item.first == "private(" || item.first == "reduction(+:") &&
             std::ranges::count(idle, item.second) > 0;
    });
    return items;
  };
  return needed == given || essentials(needed) == essentials(given);
}

Directive Builder::build(graph::LoopId id, Request request) const {
  const graph::Loop& loop = run_.program().loop(id);
  Directive directive = Writer(*this, id, {loop.function, loop.index}, request).write();
  std::vector<Instance> served{{loop.function, loop.index}};
  const auto new_header_of = [&](const Instance& one) {
    const format::NewHeader& header =
        run_.program().function(one.function).loops[one.loop].openmp.text.new_header;
    return std::tie(header.lines, header.setup, header.closing);
  };
  for (const Instance& other : instances_.at(loop.position.key())) {
    // The loops of one `do concurrent` have one place.
    if (other.function == loop.function && (other.loop == loop.index || directive.is_fortran))
      continue;
    const analysis::Findings& seen = findings_[run_.program().loop_id(other.function, other.loop)];
    const bool is_vouched_for =
        request.construct == Construct::parallel_for
            ? seen.verdict == analysis::Verdict::parallel
            : has_only_dependences(seen) &&
                  seen.safe_vector_length >= findings_[id].safe_vector_length;
    try {
      const Directive own = Writer(*this, id, other, request).write();
      directive.rests_on_callers |= own.rests_on_callers;
      directive.callees.insert(own.callees.begin(), own.callees.end());
      directive.may_end_program |= own.may_end_program;
      directive.reassociates |= own.reassociates;
      directive.hides_flags |= own.hides_flags;
      directive.stack_bytes = std::max(directive.stack_bytes, own.stack_bytes);
      if (own.globals && directive.globals) {
        directive.globals->insert(own.globals->begin(), own.globals->end());
      } else {
        directive.globals.reset();
      }
      if (own.clauses != directive.clauses && std::ranges::all_of(served, [&](const Instance& one) {
            return can_also_have(one, directive.clauses, own.clauses);
          }))
        directive.clauses = own.clauses;
      served.push_back(other);
      directive.serves_one_instance = false;
      if (own.trip_count != directive.trip_count ||
          own.counts_innermost != directive.counts_innermost)
        directive.trip_count.reset();
      const auto text = [](const Directive& one) {
        std::set<std::tuple<Index, std::uint32_t, std::uint32_t>> places;
        for (const format::AtomicUpdate& update : one.atomics)
          places.emplace(update.callee, update.begin.line, update.begin.column);
        return std::tuple(one.tests, one.needs_copy, one.waits, places, one.rewrite, one.unsaved,
                          one.evidence);
      };
      if (text(own) == text(directive) && new_header_of(other) == new_header_of(served.front()) &&
          own.thread_globals.empty() && directive.thread_globals.empty() &&
          can_also_have(other, own.clauses, directive.clauses) &&
          (is_vouched_for || seen.verdict == analysis::Verdict::not_run ||
           own.evidence != Evidence::observed))
        continue;
    } catch (const Declined&) {  // for a reason that this instance does not have
    }
    throw Declined("another instance of its function needs another directive");
  }
  return directive;
}

}  // namespace tbda::openmp
