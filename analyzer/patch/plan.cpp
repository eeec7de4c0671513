// Each promising loop is offered the directives that can be built for it, and keeps the one whose
// forecast is best. Then the loops are chosen that gain most while none is within another. What a
// loop gains depends on whether its neighbours have threads, so the offers are weighed again until
// the choice stays. Loops that are left over may get `simd`.
#include "analyzer/patch/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "analyzer/core/whereabouts.h"
#include "analyzer/limit/selection.h"
#include "analyzer/limit/study.h"
#include "analyzer/openmp/collapse.h"
#include "analyzer/patch/forecast.h"
#include "analyzer/patch/shared_team.h"
#include "analyzer/patch/speculation.h"
#include "runtime/format/file.h"

namespace tbda::parallelize {
namespace {

using graph::LoopId;
using openmp::Construct;
using openmp::Declined;
using openmp::Directive;

constexpr double hot_share = 0.01;
constexpr double least_speculative_speedup = 1.3;
constexpr double outer_loop_margin = 0.01;  // it depends less on the guess of sizes and forks
constexpr double provable_share = 0.001;  // of the cost; bounds the proofs for `ordered` and `simd`
constexpr double tolerable_atomics = 0.1;  // of a loop's cost; more is worth a longer patch
constexpr int most_rounds = 4;

class Planner {
 public:
  /// Without a folder it reads no source.
  Planner(const analysis::Verdicts& verdicts, const Machine& machine,
          std::optional<std::string> source_folder)
      : verdicts_(verdicts),
        program_(verdicts.run().program()),
        machine_(machine),
        source_folder_(std::move(source_folder)),
        study_(verdicts, {.cores = machine.cores, .is_brief = true}),
        forecast_(study_, machine) {}

  Plan make() && {
    for (const auto& [id, tally] : study_.loops()) {
      if (is_freed_by_rewrite(id) && cost_of(id) > forecast_.least_gain()) consider_rewrite(id);
      if (!forecast_.is_promising(id, limit::Model::doacross)) continue;
      if (verdicts_[id].verdict == analysis::Verdict::parallel) {
        consider(id, Construct::parallel_for);
        consider_collapse(id);
      }
      if (could_gain_by_waiting(id)) consider(id, Construct::ordered);
    }
    settle();
    choose();
    if (machine_.speculates) try_marks();
    add_given();
    for (const auto& [id, tally] : study_.loops()) explain(id);
    std::ranges::stable_sort(plan_.edits, std::greater(), &Edit::gain);
    return std::move(plan_);
  }

 private:
  struct Offer {
    LoopId loop;
    Directive directive;
    Synchronisations synchronisations;
  };

  double cost_of(LoopId id) const { return study_.costs().of_loop(id); }

  bool has_threads_already(LoopId id) const {
    const graph::GivenDirectives& given = verdicts_.given();
    return given.is_within(id) || given.is_around(id) ||
           (given.at(id) != nullptr && given.at(id)->has_threads());
  }

  /// The program's own directives stay, and count as if they were right.
  void add_given() {
    for (const auto& [id, tally] : study_.loops()) {
      const graph::GivenDirective* own = verdicts_.given().at(id);
      if (own == nullptr || !own->has_threads() || verdicts_.given().is_within(id)) continue;
      const Directive plain{.collapsed = static_cast<int>(own->notes->collapsed)};
      plan_.given.push_back(id);
      plan_.given_gain += std::max(forecast_.of_directive(id, plain, {}).gain, 0.0);
      plan_.threaded.insert(std::ranges::upper_bound(plan_.threaded, id), id);
    }
  }

  bool is_worth_another_proof(LoopId id) const {
    return openmp::has_only_dependences(verdicts_[id]) &&
           cost_of(id) > provable_share * study_.costs().of_run();
  }

  /// A proof takes long, so none is sought where one wait for each iteration is too much already.
  bool could_gain_by_waiting(LoopId id) const {
    const Synchronisations waits{verdicts_.facts()[id].iterations};
    return is_worth_another_proof(id) &&
           forecast_.of_directive(id, {Construct::ordered}, waits).gain > forecast_.least_gain();
  }

  std::vector<LoopId> best_loops() const {
    limit::Gains gains;
    for (const auto& [id, edit] : candidates_) {
      if (edit.directive.construct != Construct::simd) gains[id] = edit.gain;
    }
    return limit::select_loops(verdicts_, gains, outer_loop_margin);
  }

  void settle() {
    std::vector<LoopId> before;
    for (int round = 0; round < most_rounds; ++round) {
      const std::vector<LoopId> threaded = best_loops();
      if (threaded == before) return;
      forecast_.take_as_threaded(threaded);
      candidates_.clear();
      for (const Offer& offer : offers_) weigh(offer);
      before = threaded;
    }
  }

  void choose() {
    plan_.edits.clear();
    edit_numbers_.clear();
    plan_.threaded = best_loops();
    std::ranges::stable_sort(plan_.threaded, std::greater(),
                             [&](LoopId id) { return candidates_.at(id).gain; });
    for (const LoopId id : plan_.threaded) take(id);
    std::erase_if(plan_.threaded, [&](LoopId id) { return edit_at(id) == nullptr; });
    std::ranges::sort(plan_.threaded);
    for (const auto& [id, tally] : study_.loops()) {
      if (!std::ranges::binary_search(plan_.threaded, id)) consider_simd(id);
    }
  }

  /// A mark can displace directives around and within it, so the plans are compared as wholes.
  void try_marks() {
    const double without_marks = predicted_speedup(verdicts_, plan_.edits, 0);
    std::map<LoopId, Edit> unmarked = candidates_;
    for (const auto& [id, tally] : study_.loops()) consider_mark(id);
    choose();
    if (predicted_speedup(verdicts_, plan_.edits, 0) > without_marks) return;
    candidates_ = std::move(unmarked);
    choose();
  }

  const SourceText& source_of(const format::SourceFile& file) {
    const graph::Whereabouts place = graph::locate(file, source_folder_.value_or(""));
    const std::string path = place.path;
    if (place.state == graph::Whereabouts::gone) {
      throw Declined("its source " + path + " is not there; --source FOLDER finds it");
    }
    if (place.state == graph::Whereabouts::changed || file.checksum == 0) {
      throw Error(path +
                  " has changed since the profiled program was built; build and run it again");
    }
    return plan_.sources.try_emplace(path, path, format::read_file(path)).first->second;
  }

  void add_insertions(Edit& edit) {
    const Directive& directive = edit.directive;
    const graph::Loop& loop = program_.loop(edit.loop);
    const SourceText& source = source_of(*loop.position.file);
    for (const Insertion& insertion :
         insertions_for(directive, program_.function(loop.function), loop.index, source)) {
      edit.insertions.push_back({&source, insertion});
    }
    for (const Insertion& insertion :
         ordinary_loops_for(program_.function(loop.function), loop.index, source))
      edit.ordinary_loops.push_back({&source, insertion});
    for (const format::AtomicUpdate& update : directive.atomics) {
      if (update.callee == format::none) continue;
      const format::Function& callee = program_.function(update.callee);
      const SourceText& text = source_of(callee.files[callee.location.file]);
      edit.insertions.push_back({&text, atomic_in_callee(update, callee, text)});
    }
    add_lines(directive.locks, edit);
    for (const link::ThreadGlobal& global : directive.thread_globals) add_lines(global.lines, edit);
    for (const auto& [function, local] : directive.unsaved) {
      const format::Function& callee = program_.function(function);
      withhold_save(callee, callee.openmp.moved_locals[local], edit);
    }
    if (directive.construct != Construct::speculative)
      std::ranges::copy(saves(), std::back_inserter(edit.insertions));
  }

  void withhold_save(const format::Function& callee, const format::MovedLocal& local, Edit& edit) {
    const openmp::ProgramFacts& facts = verdicts_.builder().program();
    if (facts.has_other_instance(callee) && facts.can_save(callee, local)) {
      throw Declined(
          fmt::format("another instance of {} needs a SAVE for {}", callee.name, local.name));
    }
    edit.withheld.push_back(save_for(callee, local));
  }

  void add_lines(const std::vector<format::AddedLines>& all, Edit& edit) {
    for (const format::AddedLines& lines : all) {
      const SourceText& source = source_of(lines.file);
      edit.insertions.push_back({&source, insertion_of(lines, source)});
    }
  }

  FileInsertion save_for(const format::Function& function, const format::MovedLocal& local) {
    const SourceText& source = source_of(function.files[function.location.file]);
    return {&source, save_statement(local, function.openmp.is_fixed_form, source)};
  }

  /// Any directive means that the whole program is built with -fopenmp.
  const std::vector<FileInsertion>& saves() {
    if (saves_) return *saves_;
    std::vector<FileInsertion> all;
    for (const format::Function& function : verdicts_.run().profile().functions) {
      for (const format::MovedLocal& local : function.openmp.moved_locals) {
        if (verdicts_.builder().program().can_save(function, local))
          all.push_back(save_for(function, local));
      }
    }
    return saves_.emplace(std::move(all));
  }

  void check_evidence(const Directive& directive) const {
    if (directive.evidence != openmp::Evidence::observed || machine_.trusts_runs) return;
    throw Declined(fmt::format("only the run shows that {}; --observed writes its directive",
                               fmt::join(directive.assumptions, ", and that ")));
  }

  Directive directive_for(LoopId id, Construct construct) const {
    const analysis::Findings& findings = verdicts_[id];
    if (construct == Construct::parallel_for && !findings.directive)
      throw Declined(findings.no_directive);
    Directive directive = construct == Construct::parallel_for
                              ? *findings.directive
                              : verdicts_.builder().build(id, construct);
    check_evidence(directive);
    return directive;
  }

  Synchronisations synchronisations(LoopId id, const Directive& directive) const {
    const graph::Run& run = verdicts_.run();
    const graph::Loop& loop = program_.loop(id);
    Synchronisations count;
    if (!directive.waits.empty())
      count.all =
          verdicts_.facts()[program_.loop_id(loop.function, directive.waiting_loop)].iterations;
    if (directive.atomics.empty() && directive.growing_updates.empty()) return count;
    for (const format::Site& site : run.profile().sites) {
      const format::Index function = run.context(site.context).function;
      if (function == loop.function && directive.growing_updates.contains(site.reference))
        count.avoided += site.executions;
      const auto is_made_atomic = [&](const format::AtomicUpdate& update) {
        return update.reference == site.reference &&
               (update.callee != format::none ? update.callee : loop.function) == function;
      };
      if (std::ranges::none_of(directive.atomics, is_made_atomic)) continue;
      count.all += site.executions;
      if (directive.atomics_collide ||
          program_.function(function).references[site.reference].role.is_one_value)
        count.queued += site.executions;
    }
    return count;
  }

  /// The plugin has looked for the macros of Fortran.
  std::string objection_to_text(LoopId id, const Directive& directive) const {
    if (directive.is_fortran) return "";
    const graph::Loop& loop = program_.loop(id);
    const format::Function& function = program_.function(loop.function);
    return verdicts_.builder().program().objection_to_text(
        function, loop.index, own_text_of(directive, function, loop.index));
  }

  /// Makes it the loop's candidate if it gains most. Returns whether it gains enough.
  bool weigh(const Offer& offer) {
    const LoopId id = offer.loop;
    const Payoff payoff = forecast_.of_directive(id, offer.directive, offer.synchronisations);
    if (payoff.gain <= forecast_.least_gain()) return false;
    Edit edit{.loop = id, .directive = offer.directive, .gain = payoff.gain};
    if (payoff.test) edit.size_test = add_size_test(*payoff.test, edit.directive);
    const graph::Loop& loop = program_.loop(id);
    const format::Function& function = program_.function(loop.function);
    if (source_folder_ && can_share_team(edit, function.loops[loop.index].openmp) &&
        forecast_.would_gain_by_sharing_team(id) &&
        objection_to_text(id, {.is_in_team = true, .is_nowait = true}).empty())
      edit.seat = {&function, loop.index, payoff.test ? payoff.test->least_iterations : 0};
    nominate(std::move(edit));
    return true;
  }

  /// Every edit of a plan comes this way.
  void nominate(Edit edit) {
    const LoopId id = edit.loop;
    if (has_threads_already(id) || verdicts_.given().at(id) != nullptr ||
        (candidates_.contains(id) && candidates_[id].gain >= edit.gain))
      return;
    try {
      check_evidence(edit.directive);
      if (const std::string objection = objection_to_text(id, edit.directive); !objection.empty())
        throw Declined(objection);
      if (edit.directive.evidence == openmp::Evidence::observed && verdicts_[id].is_sampled)
        edit.directive.assumptions.emplace_back(
            "the iterations that were not watched are like the sample");
      if (source_folder_) add_insertions(edit);
      candidates_[id] = std::move(edit);
    } catch (const Declined& declined) {
      reasons_[id] = declined.what();
    }
  }

  bool offer(LoopId id, const Directive& directive) {
    return weigh(offers_.emplace_back(Offer{id, directive, synchronisations(id, directive)}));
  }

  /// Why a directive that gains too little does so. Empty if its loop is just too small.
  std::string burden_of(LoopId id, Directive directive) const {
    const bool has_atomics = !directive.atomics.empty();
    const bool inspects = !directive.rewrite.inspection.is_empty();
    directive.copied_bytes = directive.summed_bytes = 0;
    directive.rewrite = {};
    if (forecast_.of_directive(id, directive, {}).gain <= forecast_.least_gain()) return "";
    if (inspects)
      return "testing that its indices are distinct would cost more than threads save; --observed "
             "leaves that out";
    return has_atomics
               ? "its updates may collide, and making them atomic would cost more than threads save"
               : "making each thread's copies would cost more than the threads save";
  }

  /// A conflict between what two parameters lead to shows that they overlapped. A test that they do
  /// not would keep the loop serial on the very input that was profiled.
  bool would_fail_its_test(LoopId id, const Directive& directive) const {
    const graph::Run& run = verdicts_.run();
    const auto joins_parameters = [&](const analysis::Conflict& conflict) {
      if (conflict.edge == nullptr) return false;
      const graph::Access& source = run.access(conflict.edge->source);
      const graph::Access& sink = run.access(conflict.edge->sink);
      const format::Index one = source.reference->role.from.parameter;
      const format::Index other = sink.reference->role.from.parameter;
      return source.function == sink.function && one != other && one != format::none &&
             other != format::none;
    };
    return !directive.tests.empty() &&
           std::ranges::any_of(verdicts_[id].conflicts, joins_parameters);
  }

  void consider(LoopId id, Construct construct) {
    try {
      const Directive directive = directive_for(id, construct);
      if (would_fail_its_test(id, directive)) return;
      if (directive.sums_copies) consider_atomics(id);
      if (construct == Construct::parallel_for) consider_growing_copies(id, directive);
      if (offer(id, directive) || construct != Construct::parallel_for) return;
      reasons_[id] = burden_of(id, directive);
      if (machine_.trusts_runs &&
          (!directive.atomics.empty() || directive.sums_copies ||
           !directive.growing_updates.empty() || !directive.rewrite.inspection.is_empty())) {
        offer(id,
              verdicts_.builder().build(id, construct, openmp::Atomics::where_the_run_collided));
      }
    } catch (const Declined& declined) {
      if (construct == Construct::parallel_for) reasons_.try_emplace(id, declined.what());
    }
  }

  void consider_atomics(LoopId id) {
    try {
      const Directive directive = verdicts_.builder().build(id, Construct::parallel_for,
                                                            openmp::Atomics::instead_of_copies);
      if (directive.evidence != openmp::Evidence::observed) offer(id, directive);
    } catch (const Declined&) {  // then the copies are all that there is
    }
  }

  void consider_growing_copies(LoopId id, const Directive& usual) {
    if (machine_.sync_cost * synchronisations(id, usual).all <= tolerable_atomics * cost_of(id))
      return;
    try {
      const Directive directive =
          verdicts_.builder().build(id, Construct::parallel_for, openmp::Atomics::as_last_resort);
      if (!directive.growing_updates.empty() && directive.evidence != openmp::Evidence::observed)
        offer(id, directive);
    } catch (const Declined&) {  // then the atomics are all that there is
    }
  }

  /// Joins more loops for as long as those so far leave cores idle.
  void consider_collapse(LoopId id) {
    const graph::Loop& loop = program_.loop(id);
    const int most = openmp::collapsible_loops(program_.function(loop.function), loop.index);
    for (int loops = 2; loops <= most && forecast_.leaves_cores_idle(id, loops - 1); ++loops) {
      const LoopId inner = program_.loop_id(loop.function, loop.index + loops - 1);
      if (!verdicts_[id].directive || verdicts_[inner].verdict != analysis::Verdict::parallel)
        return;
      try {
        offer(id, verdicts_.builder().build_collapsed(id, loops));
      } catch (const Declined&) {
        return;
      }
    }
  }

  /// To the run, the search for a minimum and its place is sequential. So is a nest of `do
  /// concurrent` with a mask, in which gfortran passes on a place from one row to the next.
  bool is_freed_by_rewrite(LoopId id) const {
    const graph::Loop& loop = program_.loop(id);
    const format::Function& function = program_.function(loop.function);
    const format::OpenMpLoop& notes = function.loops[loop.index].openmp;
    const auto is_unnamed = [](const analysis::Conflict& one) { return one.name.empty(); };
    const bool may_be_masked = function.language == format::Language::fortran &&
                               !notes.text.new_header.lines.empty() &&
                               std::ranges::all_of(verdicts_[id].conflicts, is_unnamed);
    return openmp::has_only_dependences(verdicts_[id]) &&
           (openmp::has_selection(notes) || may_be_masked);
  }

  void consider_rewrite(LoopId id) {
    try {
      const Directive directive = verdicts_.builder().build(id, Construct::parallel_for);
      if (directive.evidence == openmp::Evidence::observed)
        throw Declined(fmt::format("nothing shows that {}", directive.assumptions.front()));
      offer(id, directive);
    } catch (const Declined& declined) {
      reasons_[id] = declined.what();
    }
  }

  /// The mark takes the place of a directive that gains less.
  void consider_mark(LoopId id) {
    const double speedup = study_.speedup(id, limit::Model::tls, limit::Times::chosen_cores);
    if (speedup < least_speculative_speedup || !forecast_.is_promising(id, limit::Model::tls))
      return;
    try {
      const Directive directive = make_mark(verdicts_, id);
      const double gain = forecast_.of_speculation(id, buffered_accesses(verdicts_, id));
      if (gain <= forecast_.least_gain() ||
          cost_of(id) < least_speculative_speedup * (cost_of(id) - gain))
        throw Declined("its iterations are too light to pay for speculation");
      nominate({.loop = id, .directive = directive, .gain = gain});
    } catch (const Declined& declined) {
      if (verdicts_[id].verdict == analysis::Verdict::speculative) reasons_[id] = declined.what();
    }
  }

  /// The edit of a loop that is open in the context, or null.
  const Edit* edit_around(format::Index context) const {
    for (const LoopId open : verdicts_.run().open_loops(context)) {
      if (const Edit* edit = edit_at(open)) return edit;
    }
    return nullptr;
  }

  /// One serves all instances of a template.
  const Edit* edit_at(LoopId id) const {
    const auto found = edit_numbers_.find(program_.loop(id).position.key());
    if (found == edit_numbers_.end() || program_.loop(id).form == format::LoopForm::implicit)
      return nullptr;
    return &plan_.edits[found->second];
  }

  void consider_simd(LoopId id) {
    const graph::LoopFacts& facts = verdicts_.facts()[id];
    const bool is_innermost = facts.own_work == facts.work;
    if (!is_innermost || !is_worth_another_proof(id) || verdicts_[id].safe_vector_length < 2U)
      return;
    candidates_.erase(id);
    consider(id, Construct::simd);
    if (!candidates_.contains(id)) return;
    // What threads have saved of its time, vectors cannot save again.
    if (const Edit* outer = edit_around(facts.contexts.front())) {
      // Speculative chunks run scalar code, `simd` can hold no `ordered` or `atomic`, and GCC's
      // `lastprivate(conditional:)` misses what an inner directive copies out.
      if (outer->directive.construct != Construct::parallel_for ||
          !outer->directive.atomics.empty() || outer->directive.rewrite != openmp::Rewrite() ||
          text_of(outer->directive).find("conditional:") != std::string::npos)
        return;
      candidates_[id].gain *= 1 - outer->gain / cost_of(outer->loop);
    }
    take(id);
  }

  /// The outer one's proof is of its callees as they are. It may call one where the run never did.
  /// The inner one knows nothing of the copies that the outer one may pass to it, and the serial
  /// copy of its loop would repeat a lambda without the outer one's `atomic`.
  bool would_change_callee(const Edit& inner, const Edit& outer) const {
    const format::Index function = program_.loop(inner.loop).function;
    const auto lies_in_it = [&](const format::AtomicUpdate& update) {
      return update.callee == function ||
             (inner.directive.needs_copy && inner.directive.callees.contains(update.callee));
    };
    return outer.directive.callees.contains(function) &&
           (inner.directive.writes_back || inner.directive.measures_arrays ||
            std::ranges::any_of(outer.directive.atomics, lies_in_it));
  }

  /// Another instance of a template may want a directive within the text of one that is taken. Only
  /// `simd` may stand there, and not between the loops that `collapse` has joined.
  bool would_nest(const Edit& inner, const Edit& outer) const {
    const graph::Loop& loop = program_.loop(inner.loop);
    const std::vector<format::Loop>& loops = program_.function(loop.function).loops;
    int level = 1;
    for (format::Index around = loops[loop.index].parent; around != format::none;
         around = loops[around].parent, ++level) {
      if (program_.loop(program_.loop_id(loop.function, around)).position.key() ==
          program_.loop(outer.loop).position.key())
        return inner.directive.construct != Construct::simd || level < outer.directive.collapsed;
    }
    return false;
  }

  /// In the other one's threads, the name would stand for copies that nothing has set.
  static bool would_hide_global(const Edit& one, const Edit& other) {
    const Directive& user = other.directive;
    return std::ranges::any_of(one.directive.thread_globals, [&](const link::ThreadGlobal& global) {
      return (!user.globals || user.globals->contains(global.symbol)) &&
             std::ranges::count(user.thread_globals, global.symbol, &link::ThreadGlobal::symbol) ==
                 0;
    });
  }

  /// Thread-local storage is taken from the stacks of all threads. And a thread may run a callee's
  /// directive on top of its caller's.
  bool has_room_on_stacks(const Edit& added) const {
    std::vector<const Edit*> edits{&added};
    for (const Edit& taken : plan_.edits) {
      if (&taken != edit_at(added.loop)) edits.push_back(&taken);
    }
    std::set<std::string_view> symbols;
    std::uint64_t globals = 0;
    std::uint64_t deepest = 0;
    for (const Edit* outer : edits) {
      for (const link::ThreadGlobal& global : outer->directive.thread_globals)
        globals += symbols.insert(global.symbol).second ? global.bytes : 0;
      std::uint64_t bytes = 0;
      for (const Edit* inner : edits) {
        if (inner == outer ||
            outer->directive.callees.contains(program_.loop(inner->loop).function))
          bytes += inner->directive.stack_bytes;
      }
      deepest = std::max(deepest, bytes);
    }
    return globals + deepest <= verdicts_.builder().program().stack_bytes();
  }

  void take(LoopId id) {
    const Edit& edit = candidates_.at(id);
    const auto spoils = [&](const Edit& one, const Edit& other) {
      return would_change_callee(one, other) || would_nest(one, other) ||
             would_hide_global(one, other);
    };
    const auto clashes = [&](const Edit& taken) {
      return spoils(taken, edit) || spoils(edit, taken);
    };
    if (std::ranges::any_of(plan_.edits, clashes)) return;
    if (!has_room_on_stacks(edit)) return void(without_room_.insert(id));
    if (const Edit* twin = edit_at(id)) {
      plan_.edits[twin - plan_.edits.data()].gain += candidates_.at(id).gain;
    } else {
      edit_numbers_.try_emplace(program_.loop(id).position.key(), plan_.edits.size());
      plan_.edits.push_back(candidates_.at(id));
    }
  }

  /// Says why a hot loop stays serial, unless it runs within one that does not.
  void explain(LoopId id) {
    const auto is_serial = [&](format::Index context) { return edit_around(context) == nullptr; };
    if (verdicts_.work_share(id) < hot_share || has_threads_already(id) ||
        std::ranges::none_of(verdicts_.facts()[id].contexts, is_serial))
      return;
    const analysis::Findings& findings = verdicts_[id];
    std::string reason = reasons_[id];
    if (without_room_.contains(id)) {
      reason = "with what other loops need, its variables would not fit on the stack of a thread";
    } else if (candidates_.contains(id)) {
      reason = "other loops, within it or around it, gain more";
    } else if (reason.empty() && findings.verdict == analysis::Verdict::parallel) {
      reason = findings.directive ? "it has too little work each time to pay for starting threads"
                                  : findings.no_directive;
    }
    plan_.refusals.push_back({id, reason});
  }

  const analysis::Verdicts& verdicts_;
  const graph::Program& program_;
  const Machine& machine_;
  std::optional<std::string> source_folder_;
  limit::Study study_;
  Forecast forecast_;
  std::vector<Offer> offers_;
  std::map<LoopId, Edit> candidates_;
  std::map<decltype(graph::Position().key()), std::size_t> edit_numbers_;
  std::set<LoopId> without_room_;
  std::map<LoopId, std::string> reasons_;
  std::optional<std::vector<FileInsertion>> saves_;
  Plan plan_;
};

}  // namespace

Plan make_plan(const analysis::Verdicts& verdicts, const Machine& machine,
               const std::string& source_folder) {
  return Planner(verdicts, machine, source_folder).make();
}

Plan draft_plan(const analysis::Verdicts& verdicts, const Machine& machine) {
  return Planner(verdicts, machine, std::nullopt).make();
}

double predicted_speedup(const analysis::Verdicts& verdicts, const Edits& edits,
                         double given_gain) {
  const double serial = limit::CostTable(verdicts).of_run();
  double left = serial - given_gain;
  for (const Edit& edit : edits) left -= edit.gain;
  return limit::ratio(serial, left);
}

std::string_view build_needs(const Edits& edits) {
  const std::size_t marks = std::ranges::count(
      edits, Construct::speculative, [](const Edit& edit) { return edit.directive.construct; });
  if (marks == 0) return "-fopenmp";
  return marks == edits.size() ? "`tbda cc --speculate`" : "`tbda cc --speculate` and -fopenmp";
}

std::map<const SourceText*, std::vector<Insertion>> insertions_of(const Edits& edits) {
  std::map<const SourceText*, std::vector<Insertion>> by_file;
  for (const Edit& edit : with_shared_teams(edits)) {
    for (const FileInsertion& wanted : edit.insertions) {
      const auto withholds = [&](const Edit& other) {
        return std::ranges::count(other.withheld, wanted) > 0;
      };
      if (std::ranges::any_of(edits, withholds)) continue;
      const auto& [source, insertion] = wanted;
      std::vector<Insertion>& all = by_file[source];
      if (std::ranges::count(all, insertion) == 0) all.push_back(insertion);
    }
  }
  return by_file;
}

void write_patch(const Edits& edits, std::ostream& out) {
  const auto by_file = insertions_of(edits);
  std::map<std::string, const SourceText*> by_name;
  for (const auto& [source, insertions] : by_file) {
    by_name[std::filesystem::proximate(source->path())] = source;
  }
  for (const auto& [name, source] : by_name) source->write_diff(name, by_file.at(source), out);
}

}  // namespace tbda::parallelize
