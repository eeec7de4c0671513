// Two iterations conflict if they touch one element and one of them writes it. An array without
// conflicts stays shared. Otherwise the first of these that works is taken:
//
//   a test        the conflicts need certain parameter values    a[i + k] = a[i]      k == 0 || ...
//   a reduction   all accesses are updates with one operator     y[j] += x[i][j]
//   a copy        each read follows a write of its iteration     t[0] = ...; ... = t[0]
//   an inspector  each iteration keeps to a stretch of its own   to[first[i] + k] = ...
//   a sum         as for a reduction, with copies on the heap    force[node[i]] += f
//   atomic        as for a reduction, where no copy can be made  h[key[i]]++
//   a sum         with copies that grow, as no size is known     mesh.force(node[i]) += f
//   an inspector  the subscripts come from distinct indices      to[at[i]] = from[i]
#include "polyhedral/proof/arrays.h"

#include <fmt/format.h>

#include <algorithm>

#include "polyhedral/cross_check/instances.h"
#include "polyhedral/dependences/dataflow.h"
#include "polyhedral/proof/header.h"
#include "polyhedral/proof/inspection.h"
#include "polyhedral/proof/privatisation.h"
#include "polyhedral/proof/sections.h"
#include "polyhedral/proof/thread_copies.h"
#include "polyhedral/proof/waits.h"

namespace tbda::polyhedral {
namespace {

using format::Operator;
using format::Use;
using Kind = Condition::Kind;

class ArrayProver {
 public:
  ArrayProver(const Scop& scop, const format::OpenMpLoop& loop, const Question& question,
              Index array, Guards& guards, Proof& proof, std::optional<OneIteration>& one_iteration)
      : scop_(scop),
        one_iteration_(one_iteration),
        structure_(scop.structure()),
        loop_(loop),
        question_(question),
        array_(array),
        note_(loop.arrays[array]),
        variable_(note_.variable != none ? &loop.variables[note_.variable] : nullptr),
        sites_(sites_of(structure_, array)),
        name_(name_of_array(structure_, array)),
        guards_(guards),
        proof_(proof),
        stack_bytes_(proof.stack_bytes_left),
        result_(proof.arrays[array]) {}

  void prove() {
    if (may_change_counter()) proof_.objection = "a callee or a library may change its counter";
    if (!leaves_trusted_loads_alone()) {
      return give_up(
          fmt::format("what it reads from {} for a bound or an address stays the same", name_));
    }
    if (variable_ != nullptr && variable_->is_threadprivate) return prove_threadprivate();
    if (variable_ != nullptr && variable_->moved_local && !sites_.empty()) {
      return try_copy() ? void()
                        : give_up(fmt::format("no call reads what another left in {}", name_));
    }
    if (note_.is_local ||
        std::ranges::none_of(sites_, [&](Index at) { return site(at).is_write(); }))
      return;
    if (!is_in_one_row() && !structure_.region().arrays[array_].are_rows_apart) {
      if (try_inspector(Inspection::Kind::apart) || (!may_reach_trusted_local() && try_atomics()))
        return;
      return give_up(
          fmt::format("the pointers by which it writes {} lead to different places", name_));
    }
    const Use use = variable_ != nullptr ? variable_->use : Use::elements;
    // As that of an implied `do` in output, which the library reads. No test can keep it shared.
    if (use == Use::elements && is_private_anyway())
      return try_copy() ? void()
                        : give_up(fmt::format("no iteration reads the {} of another", name_));
    if (use == Use::counter || is_private_anyway() ||
        (variable_ != nullptr && variable_->extremum != none))
      return take(Treatment::scalar_clause);
    find_conflicts();
    if (counts_within_vectors_only()) find_overtakings();
    if (conflicts_.empty()) return;
    if (variable_ != nullptr && !variable_->members.empty() && variable_->no_copy.empty() &&
        question_.may_rewrite && !may_be_shown())
      return take(Treatment::scalar_clause);
    // Where an inner loop sets it, the model may show that the last iteration does.
    if (use == Use::partly_set && variable_->is_live_out && !variable_->no_conditional.empty() &&
        try_copy())
      return;
    if ((use == Use::updated && variable_->no_reduction.empty()) || use == Use::always_set ||
        use == Use::partly_set) {
      return take(Treatment::scalar_clause);
    }
    if (!(try_test() || try_reduction() || try_sum_behind_pointer() || try_copy() || try_waits() ||
          try_inspector(Inspection::Kind::apart) || try_sum_of_copies() || try_sum_without_size() ||
          try_inspector(Inspection::Kind::distinct))) {
      give_up(
          variable_ != nullptr && variable_->is_scalar
              ? fmt::format("no iteration reads the {} of another", name_)
              : fmt::format("no iteration touches an element of {} that another writes", name_));
    }
  }

 private:
  struct Conflict {
    Index source;
    Index sink;
    isl::map pairs;
    isl::set possible;  // the parameter values for which both ends run, in different iterations
  };

  const Site& site(Index index) const { return structure_.sites()[index]; }
  const isl::set& possible() const { return scop_.symbols().type_ranges(); }
  bool has_threads() const { return question_.concurrency != Concurrency::vector; }
  void take(Treatment treatment) { result_.treatment = treatment; }

  void give_up(std::string gap) {
    take(Treatment::unproved);
    proof_.gaps.push_back(std::move(gap));
  }

  isl::map meetings(Index a, Index b) const {
    return scop_.footprint(a)
        .elements.apply_range(scop_.footprint(b).elements.reverse())
        .intersect_params(possible());
  }

  bool may_change_counter() const {
    return note_.is_counter && std::ranges::any_of(sites_, [&](Index at) {
             return site(at).is_write() &&
                    (site(at).access->frame != 0 || !site(at).reference->is_step);
           });
  }

  /// OpenMP makes the counter of each `do` within the loop private.
  bool is_private_anyway() const {
    const format::Function& function = structure_.function();
    const auto counts_with_it = [&](const format::Block& block) {
      return std::ranges::count(function.loops[block.loop].inductions, variable_->name) > 0;
    };
    return function.language == format::Language::fortran && variable_ != nullptr &&
           variable_->use != Use::updated && variable_->is_scalar &&
           std::ranges::any_of(structure_.region().blocks, counts_with_it);
  }

  bool leaves_trusted_loads_alone() const {
    for (const Index write : sites_) {
      for (const Index load : sites_) {
        if (site(write).is_write() && structure_.betrays(write, load) &&
            !meetings(write, load).is_empty())
          return false;
      }
    }
    return true;
  }

  /// A pointer that an iteration computes may lead to that iteration's own variables.
  bool may_reach_trusted_local() const {
    return std::ranges::any_of(structure_.sites(), [&](const Site& other) {
      return other.access->is_trusted && loop_.arrays[other.access->array].is_local &&
             std::ranges::count(structure_.region().arrays[array_].overlaps, other.access->array);
    });
  }

  /// The model leaves out the way to an end, where a message may show what an array held before.
  bool may_be_shown() const { return loop_.links.endings.reads_aggregates; }

  /// Rows that pointers lead to may overlap each other in any way.
  bool is_in_one_row() const {
    const std::vector<Index>& row = site(sites_.front()).access->row;
    return std::ranges::all_of(sites_, [&](Index at) { return site(at).access->row == row; }) &&
           std::ranges::all_of(
               row, [&](Index level) { return structure_.depth_of_expression(level) == 0; });
  }

  std::optional<Conflict> conflict_between(Index source, Index sink) const {
    if (site(source).is_read() && site(sink).is_read()) return std::nullopt;
    const StaticEdge edge{source, sink, {}, 0, structure_.region().blocks[0].loop};
    isl::map pairs = meetings(source, sink).intersect(possible_pairs(scop_, edge));
    if (counts_within_vectors_only())
      pairs = at_distances(pairs, 1, static_cast<long>(question_.vector_length));
    if (pairs.is_empty() || guards_.in_valid_programs(pairs.wrap().params()).is_empty())
      return std::nullopt;
    return Conflict{source, sink, pairs, ordered_pairs(scop_, edge).wrap().params()};
  }

  void find_conflicts() {
    const bool is_one_enough = needs_one_conflict();
    std::set<std::tuple<Index, Index, Index, Index, Index, Index>> seen;
    for (const Index source : sites_) {
      for (const Index sink : sites_) {
        const format::Access& from = *site(source).access;
        const format::Access& to = *site(sink).access;
        if ((site(source).is_read() && site(sink).is_read()) ||
            !seen.emplace(site(source).block, from.offset, from.size, site(sink).block, to.offset,
                          to.size)
                 .second) {
          continue;
        }
        if (const std::optional<Conflict> conflict = conflict_between(source, sink))
          conflicts_.push_back(*conflict);
        if (is_one_enough && !conflicts_.empty()) return;
      }
    }
  }

  /// A scalar that carries a value keeps the compiler from making vectors, whatever the distance.
  bool counts_within_vectors_only() const {
    return !has_threads() && !note_.is_in_header && (variable_ == nullptr || !variable_->is_scalar);
  }

  /// The pairs whose iterations are at least `least` and less than `limit` apart.
  static isl::map at_distances(const isl::map& pairs, long least, long limit) {
    const isl::set both = pairs.wrap();
    const isl::pw_aff distance =
        dimension_of(both, pairs.domain_tuple_dim()).sub(dimension_of(both, 0));
    const auto constant = [&](long value) {
      return constant_on(both, isl::val(pairs.ctx(), value));
    };
    return both.intersect(distance.ge_set(constant(least)))
        .intersect(distance.lt_set(constant(limit)))
        .unwrap();
  }

  /// Whether each iteration touches the bytes next to those of the one before.
  bool is_contiguous(Index at) const {
    const Polynomial offset = scop_.evaluator().polynomial(site(at).access->offset);
    const auto size = static_cast<std::int64_t>(site(at).reference->size);
    const auto moves = [&](Index factor) { return structure_.depth_of_expression(factor) > 0; };
    return std::ranges::all_of(offset.terms(), [&](const auto& term) {
      const auto& [factors, coefficient] = term;
      return std::ranges::none_of(factors, moves) ||
             (factors.size() == 1 && (coefficient == size || coefficient == -size) &&
              structure_.region().expressions[factors.front()].op == format::Opcode::iteration);
    });
  }

  /// Whether GCC may make one vector access of it and a neighbour, as of `p[i].x` and `p[i].y`.
  /// It may know more than the model of where two accesses lie. If all of the array's have one
  /// offset, it can tell that too.
  bool is_interleaved(Index at) const {
    return !is_contiguous(at) && std::ranges::any_of(sites_, [&](Index other) {
      return site(other).access->offset != site(at).access->offset;
    });
  }

  /// GCC makes interleaved loads at the first of them, and stores at the last. With `safelen` it
  /// does so even past an access of the same iteration, if it cannot tell where that lies.
  void find_overtakings() {
    for (const Index write : sites_) {
      if (!site(write).is_write()) continue;
      for (const Index later : sites_) {
        const bool may_follow =
            later > write ||
            structure_.common_depth(site(write).block, site(later).block) > structure_.depth(0);
        if (!may_follow || !(is_interleaved(write) || is_interleaved(later))) continue;
        const isl::map pairs = at_distances(meetings(write, later), 0, 1);
        if (pairs.is_empty()) continue;
        const auto runs = [&](Index at) { return scop_.domain_of_site(at).iterations.params(); };
        conflicts_.push_back({write, later, pairs, runs(write).intersect(runs(later))});
      }
    }
  }

  bool is_carrying() const {
    return std::ranges::any_of(sites_, [&](Index at) {
      return question_.hints.carrying.contains(site(at).access->reference);
    });
  }

  bool has_run(Index at) const {
    return question_.hints.executed.empty() ||
           question_.hints.executed.contains(site(at).access->reference);
  }

  /// Neither a test nor waits will be sought, which would need them all.
  bool needs_one_conflict() const {
    return question_.concurrency == Concurrency::all && is_carrying();
  }

  /// A test is of no use if it passes only where accesses that the run has made do not run.
  bool leaves_conflicts_running(const isl::set& violations) const {
    return violations.is_empty() || std::ranges::all_of(conflicts_, [&](const Conflict& conflict) {
             return !has_run(conflict.source) || !has_run(conflict.sink) ||
                    guards_.leaves_room(violations, conflict.possible);
           });
  }

  bool leaves_accesses_running(const isl::set& violations) const {
    std::set<Index> blocks;
    for (const Index at : sites_) {
      if (has_run(at)) blocks.insert(site(at).block);
    }
    return violations.is_empty() || std::ranges::all_of(blocks, [&](Index block) {
             const isl::set runs = scop_.domain(block).iterations.params();
             return runs.is_empty() || guards_.leaves_room(violations, runs);
           });
  }

  bool try_test() {
    if (has_threads() && is_carrying()) return false;
    isl::set violations = isl::set::empty(possible().space());
    for (const Conflict& conflict : conflicts_)
      violations = violations.unite(conflict.pairs.wrap().params()).coalesce();
    if (!leaves_conflicts_running(violations)) return false;
    // OpenMP reads the header once, even on one thread.
    return note_.is_in_header
               ? guards_.exclude(violations, possible(), Kind::clauses)
               : guards_.exclude(violations, guards_.with_iterations(2), Kind::order);
  }

  /// The sites that are parts of updates, and the others.
  std::pair<std::vector<Index>, std::vector<Index>> updates_and_others() const {
    std::pair<std::vector<Index>, std::vector<Index>> parts;
    for (const Index at : sites_)
      (site(at).reference->role.update ? parts.first : parts.second).push_back(at);
    return parts;
  }

  /// The operator, if all of these are updates with it and their order cannot matter.
  std::optional<Operator> only_update(const std::vector<Index>& sites) const {
    if (sites.empty()) return std::nullopt;
    const format::Reference& first = *site(sites.front()).reference;
    const auto is_alike = [&](Index at) {
      const format::Reference& reference = *site(at).reference;
      return reference.role.update == first.role.update && reference.size == first.size &&
             reference.role.hazard == format::UpdateHazard::nothing;
    };
    // For an extremum of reals and for `&&`, each element's first value would need a test.
    const bool needs_test =
        first.role.update >= Operator::logical_and ||
        ((first.role.update == Operator::min || first.role.update == Operator::max) &&
         loop_.has_floating_point);
    return std::ranges::all_of(sites, is_alike) && !needs_test ? first.role.update : std::nullopt;
  }

  bool can_be_on_heap() const {
    return question_.may_rewrite && variable_->rank > 0 && !variable_->type_keyword.empty();
  }

  bool must_be_on_heap() const {
    return variable_->bytes > stack_bytes_ || note_.handle.kind == format::Handle::Kind::component;
  }

  bool has_room_for_copy() const { return !must_be_on_heap() || can_be_on_heap(); }

  /// A section is about as long as an inner loop, which in production has the square of its count.
  bool may_outgrow_stack() const {
    const std::uint64_t iterations = question_.hints.inner_iterations;
    return variable_ == nullptr &&
           iterations * iterations * note_.element_size > stack_bytes_ / 2 &&
           !has_constant_section();
  }

  bool has_constant_section() const {
    const std::optional<Bounds> offsets = offsets_of(scop_, array_, guards_.translator());
    return offsets && offsets->low.is_constant() && offsets->high.is_constant();
  }

  bool put_on_heap() {
    const Formula size = source(variable_->size, address_bits);
    if (!can_be_on_heap() || (!variable_->size.empty() &&
                              !require_small_copies(scop_, loop_, size, question_.hints, guards_)))
      return false;
    result_.is_on_heap = true;
    proof_.copied_bytes += variable_->bytes;
    return true;
  }

  /// Takes a copy of the variable from the room on the stack, if it fits there.
  bool reserve_copy() {
    if (must_be_on_heap()) return put_on_heap();
    if (!variable_->size.empty()) {
      const std::uint64_t share = stack_bytes_ / 2;
      if (!guards_.require(at_most(source(variable_->size, address_bits), number(share)),
                           Kind::form))
        return false;
      stack_bytes_ -= share;
    }
    stack_bytes_ -= variable_->bytes;
    proof_.copied_bytes += variable_->bytes;
    return true;
  }

  bool try_reduction() {
    const std::optional<Operator> update = only_update(sites_);
    if (!update || !has_threads() || !question_.may_write_back || variable_ == nullptr ||
        !variable_->no_reduction.empty() || may_be_shown())
      return false;
    // A size that only the run knows would bound the input, and a constant must not be written.
    const bool prefers_heap =
        variable_->may_stay_constant || (!variable_->size.empty() && can_be_on_heap());
    if (!(prefers_heap ? put_on_heap() : reserve_copy())) return false;
    if (variable_->bytes == 0) proof_.summed_bytes += site(sites_.front()).reference->size;
    take(Treatment::reduction);
    result_.update = *update;
    return true;
  }

  std::optional<Section> usable_section(std::int64_t element_size) {
    const std::optional<Section> section =
        has_threads() ? find_section(scop_, loop_, array_, element_size, guards_) : std::nullopt;
    return section && (question_.may_write_back || section->elements.is_singleton()) ? section
                                                                                     : std::nullopt;
  }

  /// A section must fit on a stack, and so would bound the input.
  bool try_sum_behind_pointer() {
    if (!only_update(sites_) || !may_outgrow_stack()) return try_section();
    return question_.may_sum_copies && (try_sum_of_copies() || try_section());
  }

  bool try_section() {
    const std::optional<Operator> update = only_update(sites_);
    const std::int64_t size = note_.element_size;
    const std::optional<Section> section =
        update && !note_.pointer.empty() &&
                site(sites_.front()).reference->size == note_.element_size
            ? usable_section(size)
            : std::nullopt;
    if (!section || depends_on_clause(section->first_text) ||
        depends_on_clause(section->length_text))
      return false;
    const auto& [touched, length, first_text, length_text] = *section;
    const std::uint64_t bytes =
        length_text.is_constant() ? length_text.value * size : stack_bytes_ / 2;
    const isl::val most(possible().ctx(), static_cast<long>(bytes / size));
    const isl::set fitting = length.le_set(length.scale(0).add_constant(most));
    if (bytes > stack_bytes_ ||
        !guards_.exclude(possible().subtract(fitting), possible(), Kind::form))
      return false;
    stack_bytes_ -= bytes;
    proof_.copied_bytes += length_text.is_constant() ? bytes : 0;
    result_ = {Treatment::section_reduction, *update, first_text, length_text};
    return true;
  }

  /// A section's bounds are evaluated where the threads have their copies already.
  bool depends_on_clause(const Formula& formula) const {
    const auto is_named = [&](const format::LoopVariable& variable) {
      return formula.text == variable.item;
    };
    return (formula.op == Formula::Op::source && std::ranges::any_of(loop_.variables, is_named)) ||
           std::ranges::any_of(formula.operands,
                               [&](const Formula& part) { return depends_on_clause(part); });
  }

  const OneIteration& one_iteration() {
    if (!one_iteration_) one_iteration_.emplace(scop_, loop_);
    return *one_iteration_;
  }

  bool has_bounds_from_data() const {
    return std::ranges::any_of(sites_, [&](Index at) { return !scop_.is_certain(at); });
  }

  bool reads_only_its_own() {
    const Scop& scop = one_iteration().scop();
    return exposed_elements(scop, array_).intersect_params(scop.symbols().type_ranges()).is_empty();
  }

  /// Where its test fails, the serial loop may read other elements than the model says.
  bool rests_on_assumption() const {
    return std::ranges::any_of(scop_.assumptions(), [&](const Assumption& one) {
      return !proof_.conditions.empty() && (one.wrap != none || one.array == array_);
    });
  }

  bool try_copy() {
    const bool has_handle = variable_ == nullptr && has_usable_handle();
    if (!has_threads() || (variable_ != nullptr ? !variable_->no_copy.empty() : !has_handle))
      return false;
    const std::optional<Section> section =
        has_handle && loop_.text.body_begin ? usable_section(scop_.unit(array_)) : std::nullopt;
    if (has_handle && !section && !note_.handle.is_dead_after) return false;
    isl::set exposed = exposed_elements(scop_, array_).intersect_params(possible());
    if (!exposed.is_empty() && has_bounds_from_data() && reads_only_its_own())
      exposed = isl::set::empty(exposed.space());
    isl::set violations =
        exposed.intersect(written_elements(scop_, array_, false).range()).params();
    const bool needs_first = !exposed.is_empty();
    if (needs_first && variable_ != nullptr && variable_->moved_local) return false;
    const bool may_be_read_again =
        needs_first || rests_on_assumption() || (has_handle && !loop_.links.barriers.empty());
    const bool needs_last = (has_handle ? !note_.handle.is_dead_after : variable_->is_live_out) ||
                            (may_be_read_again && loop_.may_reenter);
    if (needs_last && !question_.may_write_back) return false;
    if (needs_last) violations = violations.unite(unrewritten(scop_, loop_, array_));
    const auto stays = [&](const Conflict& conflict) {
      return guards_.leaves_room(violations, conflict.pairs.wrap().params());
    };
    if (!leaves_accesses_running(violations) ||
        (!needs_one_conflict() && !conflicts_.empty() && std::ranges::none_of(conflicts_, stays)))
      return false;
    if (has_handle)
      return take_heap_copy(section, needs_first || may_be_shown(), needs_last, violations);
    if (!has_room_for_copy() ||
        !guards_.exclude(violations, guards_.with_iterations(1), Kind::clauses) || !reserve_copy())
      return false;
    take(needs_last ? Treatment::first_and_last_copy
         : needs_first || (may_be_shown() && !variable_->moved_local) ? Treatment::first_copy
                                                                      : Treatment::private_copy);
    return true;
  }

  /// OpenMP may read the header before a thread has filled its copy, or after.
  bool has_usable_handle() const {
    return question_.may_rewrite && note_.handle.kind != format::Handle::Kind::absent &&
           structure_.function().language != format::Language::fortran && !note_.is_in_header &&
           std::ranges::none_of(sites_,
                                [&](Index at) { return site(at).reference->role.is_release; });
  }

  bool take_heap_copy(const std::optional<Section>& section, bool needs_first, bool needs_last,
                      const isl::set& violations) {
    const std::int64_t unit = scop_.unit(array_);
    ThreadCopy copy{.has_contents = needs_first || needs_last};
    const bool uses_section =
        needs_last || (section && note_.handle.kind == format::Handle::Kind::pointer);
    if (uses_section) {
      if (!section || !section->first_text.is_constant() || section->first_text.value < 0 ||
          !guards_.exclude(possible().subtract(section->elements.params()), possible(),
                           Kind::form) ||
          !guards_.require_safe(section->length_text, Kind::form))
        return false;
      copy.first_kept = static_cast<std::int64_t>(section->first_text.value) * unit;
      copy.kept_bytes = multiply(number(unit), section->length_text);
      copy.bytes = add(number(copy.first_kept), copy.kept_bytes);
    }
    if (!guards_.exclude(violations, possible(), Kind::clauses)) return false;
    if (!uses_section || note_.handle.kind != format::Handle::Kind::pointer) {
      const std::optional<Formula> bytes =
          size_of_copy(scop_, loop_, array_, copy.has_contents, question_.hints, guards_);
      if (!bytes) return false;
      copy.bytes = *bytes;
    }
    if (!needs_last) copy.kept_bytes = number(0);
    result_ = {.treatment = Treatment::heap_copy, .copy = copy};
    return true;
  }

  bool try_inspector(Inspection::Kind kind) {
    const bool is_cheap = kind == Inspection::Kind::apart;
    if (!question_.may_rewrite || !(question_.may_inspect || is_cheap) || note_.is_in_header ||
        loop_.links.lookups.empty() || is_carrying() ||
        kind_of_inspection(one_iteration(), loop_, array_) != kind)
      return false;
    const std::optional<Inspection> inspection =
        inspect(scop_, one_iteration(), loop_, array_, guards_);
    if (!inspection) return false;
    if (std::ranges::count(proof_.inspections, *inspection) == 0)
      proof_.inspections.push_back(*inspection);
    take(Treatment::inspected);
    for (const Inspection::Element& element : inspection->elements)
      proof_.arrays[element.array].treatment = Treatment::inspected;
    return true;
  }

  bool try_waits() {
    if (question_.concurrency != Concurrency::ordered || note_.is_in_header) return false;
    const int loops = question_.ordered_loops;
    isl::set distances = isl::set::empty(universe(possible().ctx(), loops).space());
    for (const Conflict& conflict : conflicts_) {
      if (structure_.common_depth(site(conflict.source).block, site(conflict.sink).block) < loops)
        return false;
      distances =
          distances.unite(distances_of(conflict.pairs, loops).project_out_all_params()).coalesce();
    }
    const std::optional<Waits> waits = waits_for(distances, proof_.waits);
    if (waits) proof_.waits = *waits;
    return waits.has_value();
  }

  /// Without a name for it, the loop can neither fill the copies nor keep the last one.
  void prove_threadprivate() {
    const bool is_named =
        !variable_->item.empty() && (!variable_->type_keyword.empty() ||
                                     structure_.function().language != format::Language::fortran);
    if (is_named ? try_copy() : !variable_->is_live_out && reads_only_its_own()) {
      if (!is_named) take(Treatment::private_copy);
    } else {
      give_up(fmt::format("no iteration{} reads what another left in {}",
                          is_named ? "" : " and no later code", name_));
    }
  }

  /// Whether it has that type, and lies a whole number of such terms into its array. A member of a
  /// packed structure may not.
  bool is_term(Index at, format::ScalarType type) const {
    const format::Reference& reference = *site(at).reference;
    return reference.type == type &&
           scop_.evaluator().polynomial(site(at).access->offset).content() % reference.size == 0;
  }

  /// The other members of an array's structures may be read, in a copy that starts with them.
  bool try_sum_of_copies() {
    const auto [updates, others] = updates_and_others();
    if (!question_.may_sum_copies || !has_usable_handle() || may_be_shown() ||
        only_update(updates) != Operator::add)
      return false;
    const format::Reference& first = *site(updates.front()).reference;
    if (first.type < format::ScalarType::integer_32 || first.type > format::ScalarType::real_64 ||
        !std::ranges::all_of(updates, [&](Index at) { return is_term(at, first.type); }))
      return false;
    ThreadCopy copy{.has_contents = !others.empty(), .type = first.type};
    const std::uint64_t element_size = note_.handle.element_size;
    if (copy.has_contents) {
      if (element_size == 0 || element_size % first.size != 0 ||
          !std::ranges::all_of(others, [&](Index at) { return site(at).is_read(); }))
        return false;
      const auto summed = summed_members(scop_, updates, others, element_size);
      if (!summed || summed->empty()) return false;
      copy.summed = *summed;
    }
    const std::optional<Formula> bytes =
        size_of_copy(scop_, loop_, array_, copy.has_contents, question_.hints, guards_);
    if (!bytes) return false;
    copy.bytes = *bytes;
    const std::uint64_t known = variable_ != nullptr   ? variable_->bytes
                                : bytes->is_constant() ? static_cast<std::uint64_t>(bytes->value)
                                                       : 0;
    proof_.copied_bytes += known;
    proof_.summed_bytes += known > 0 ? 0 : std::max(element_size, first.size);
    result_ = {.treatment = Treatment::sum_of_copies, .copy = copy};
    return true;
  }

  bool try_sum_without_size() {
    return question_.growing_copies == GrowingCopies::instead_of_atomics
               ? try_growing_sum() || try_atomics()
               : try_atomics() || try_growing_sum();
  }

  /// The statement that makes this write, if `atomic` can stand before it.
  const format::AtomicUpdate* statement_of(Index at) const {
    const auto found = std::ranges::find(loop_.updates, site(at).access->reference,
                                         &format::AtomicUpdate::reference);
    return found != loop_.updates.end() ? &*found : nullptr;
  }

  bool has_conflict(Index one) const {
    return std::ranges::any_of(
        sites_, [&](Index at) { return conflict_between(one, at) || conflict_between(at, one); });
  }

  void take_for_updates(Treatment treatment, Operator update, const std::vector<Index>& updates) {
    result_ = {treatment, update};
    for (const Index at : updates) {
      if (site(at).is_write()) result_.updates.push_back(site(at).access->reference);
    }
  }

  /// The other members of an array's structures may be read and written, where that is no conflict.
  bool try_atomics() {
    const auto [updates, others] = updates_and_others();
    const auto has_statement = [&](Index at) {
      return site(at).is_read() || statement_of(at) != nullptr;
    };
    const auto conflicts = [&](Index other) { return has_conflict(other); };
    const std::optional<Operator> update = only_update(updates);
    if (!update || !has_threads() || !question_.may_use_atomics ||
        !std::ranges::all_of(updates, has_statement) ||
        (!others.empty() && (!is_in_one_row() || std::ranges::any_of(others, conflicts))))
      return false;
    take_for_updates(Treatment::atomic, *update, updates);
    return true;
  }

  /// The original gets the terms only after the loop, so nothing may look at it before: neither
  /// code that the model leaves out, nor the updating iteration itself.
  bool try_growing_sum() {
    const auto [updates, others] = updates_and_others();
    const auto is_own = [&](Index at) { return site(at).access->frame == 0; };
    const bool may_be_seen = may_be_shown() || !loop_.links.barriers.empty() ||
                             (loop_.links.endings.has_any() && note_.is_reached_by_address);
    if (question_.growing_copies == GrowingCopies::never || !question_.may_use_atomics ||
        !question_.may_rewrite || !question_.may_write_back || may_be_seen ||
        only_update(updates) != Operator::add || !std::ranges::all_of(updates, is_own))
      return false;
    const bool can_grow = structure_.function().language == format::Language::fortran
                              ? others.empty() && require_allocatable()
                              : fits_window(updates, others);
    if (can_grow) take_for_updates(Treatment::growing_sum, Operator::add, updates);
    return can_grow;
  }

  /// Its handle has a line for each update.
  bool require_allocatable() {
    if (note_.handle.kind != format::Handle::Kind::array || variable_ == nullptr) return false;
    const std::string& name = note_.handle.path;
    std::string elements = last_length_of(name);
    for (int dimension = 1; dimension < variable_->rank; ++dimension)
      elements += fmt::format(" * ubound({}, {}, 8)", name, dimension);
    const Formula bytes =
        multiply(number(note_.handle.element_size), source("(" + elements + ")", address_bits));
    return require_small_copies(scop_, loop_, bytes, question_.hints, guards_);
  }

  /// A window is a class, and takes the address of what stands between the start of a statement
  /// and its operator. Other members of the array's structures stay in the original.
  bool fits_window(const std::vector<Index>& updates, const std::vector<Index>& others) const {
    const format::ScalarType type = site(updates.front()).reference->type;
    const auto can_be_led_there = [&](Index at) {
      const format::AtomicUpdate* statement = statement_of(at);
      const format::Location& operation = site(at).reference->place.location;
      return is_term(at, type) &&
             (site(at).is_read() ||
              (statement != nullptr &&
               statement->begin.stored() < std::tie(operation.line, operation.column)));
    };
    const auto is_apart = [&](Index other) {
      return !site(other).reference->role.is_release && !has_conflict(other) &&
             std::ranges::all_of(updates, [&](Index at) { return meetings(other, at).is_empty(); });
    };
    return structure_.function().language == format::Language::cxx &&
           (type == format::ScalarType::real_32 || type == format::ScalarType::real_64) &&
           std::ranges::all_of(updates, can_be_led_there) && std::ranges::all_of(others, is_apart);
  }

  const Scop& scop_;
  std::optional<OneIteration>& one_iteration_;  // made when the first array needs it
  const Structure& structure_;
  const format::OpenMpLoop& loop_;
  const Question& question_;
  Index array_;
  const format::LoopArray& note_;
  const format::LoopVariable* variable_;
  std::vector<Index> sites_;
  std::string name_;
  Guards& guards_;
  Proof& proof_;
  std::uint64_t& stack_bytes_;
  ArrayProof& result_;
  std::vector<Conflict> conflicts_;
};

}  // namespace

std::vector<Index> sites_of(const Structure& structure, Index array) {
  std::vector<Index> sites;
  for (Index at = 0; const Site& site : structure.sites()) {
    if (site.access->array == array && site.reference != nullptr) sites.push_back(at);
    ++at;
  }
  return sites;
}

bool require_one_of(const Scop& scop, const format::OpenMpLoop& loop,
                    const std::vector<Index>& sites, Guards& guards) {
  if (loop.links.endings.has_any() || !loop.links.barriers.empty()) return false;
  const isl::set& possible = scop.symbols().type_ranges();
  return std::ranges::any_of(sites, [&](Index site) {
    const Domain& domain = scop.domain_of_site(site);
    return domain.is_exact && scop.structure().sites()[site].reference->size > 0 &&
           guards.exclude(possible.subtract(domain.iterations.params()), possible, Kind::form);
  });
}

std::optional<Bounds> offsets_of(const Scop& scop, Index array, Translator& translator) {
  std::vector<Translator::Use> uses;
  for (const Index at : sites_of(scop.structure(), array)) {
    const Site& site = scop.structure().sites()[at];
    uses.push_back({scop.evaluator().polynomial(site.access->offset),
                    scop.evaluator().polynomial(site.access->size), scop.full_domain(site.block)});
  }
  return translator.bounds_of(uses);
}

std::string name_of_array(const Structure& structure, Index array) {
  std::string name = structure.region().arrays[array].name;
  if (structure.function().language == format::Language::fortran) {
    if (constexpr std::string_view member = ".data"; name.ends_with(member))
      name.erase(name.size() - member.size());
    std::ranges::replace(name, '.', '%');
  }
  return name.empty() ? "unnamed storage" : name;
}

void prove_arrays(const Scop& scop, const format::OpenMpLoop& loop, const Question& question,
                  Guards& guards, Proof& proof) {
  proof.stack_bytes_left = question.stack_bytes;
  std::optional<OneIteration> one_iteration;
  for (Index array = 0; array < loop.arrays.size(); ++array) {
    ArrayProver(scop, loop, question, array, guards, proof, one_iteration).prove();
  }
}

}  // namespace tbda::polyhedral
