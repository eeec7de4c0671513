#include "gcc-plugin/instrument/teams/constructs.h"

#include "gcc-plugin/frontend/concurrent.h"
#include "gcc-plugin/instrument/teams/calls.h"
#include "gcc-plugin/instrument/teams/suspect_reads.h"

namespace tbda::plugin::teams {
namespace {

using abi::Op;
using abi::Step;
using directives::as_placeholder;
using directives::directive_at;
using directives::Placeholder;
using format::Promise;

std::vector<Placeholder> all_placeholders() {
  std::vector<Placeholder> found;
  for (gimple* statement : all_statements()) {
    if (const std::optional<Placeholder> one = as_placeholder(statement)) found.push_back(*one);
  }
  return found;
}

bool is_step(const Placeholder& placeholder, Step step) {
  return placeholder.name == "note" &&
         tree_to_uhwi(gimple_call_arg(placeholder.call, 1)) == static_cast<abi::Word>(step);
}

/// That of the function's `Op::enter`.
tree activation_token() {
  for (gimple* statement : all_statements()) {
    if (abi::op_of(event_head(statement).value_or(0)) == Op::enter)
      return gimple_call_arg(statement, 1);
  }
  return word(0);
}

/// The promises that GCC keeps with its loops, or that it has lowered itself.
std::optional<format::Directive> promise_of(const SourceLoop& loop) {
  if (loop.is_openmp) {
    return format::Directive{.name = lang_GNU_Fortran() ? "do" : "for",
                             .promise = Promise::iterations,
                             .unchecked = "its function has a construct that TBDA does not know"};
  }
  if (loop.form == format::LoopForm::implicit) return std::nullopt;
  if (loop.natural == nullptr || loop.natural->safelen != INT_MAX) return std::nullopt;
  return concurrent_nest_at(loop.location) != nullptr
             ? format::Directive{"do concurrent", Promise::concurrent}
             : format::Directive{"ivdep", Promise::lanes};
}

}  // namespace

Constructs::Constructs(const LoopTree& loops) : loops_(loops) {
  const std::vector<Placeholder> placeholders = all_placeholders();
  for (const auto& [call, name, directive] : placeholders) {
    if (directive == none || !directive_at(directive).is_promise) continue;
    indices_[directive] = 0;
    if (name == "body") nests_[directive].push_back(loops.loop_of(call));
    Index& outer = outer_loops_.try_emplace(directive, loops.loop_of(call)).first->second;
    outer = loops.common_loop(outer, name == "body" && loops.loop_of(call) != none
                                         ? loops.parent(loops.loop_of(call))
                                         : loops.loop_of(call));
  }
  for (Index index = 0; auto& entry : indices_) entry.second = index++;
  for (auto& entry : nests_) std::ranges::sort(entry.second);
  find_regions();
  for (const Placeholder& one : placeholders) {
    if (one.name == "body" || one.name == "shared") {
      remove_event(one.call);
    } else if ((one.name == "fork" || one.name == "share" || is_step(one, Step::task) ||
                is_step(one, Step::misread)) &&
               !is_in_region(one.call)) {
      announced_.push_back(one.call);
    }
  }
}

Index Constructs::index_of(Index directive) const {
  return indices_.contains(directive) ? indices_.at(directive) : 0;
}

bool Constructs::is_in_region(gimple* statement) const {
  return std::ranges::any_of(regions_,
                             [&](const ParallelRegion& region) { return region.holds(statement); });
}

void Constructs::find_regions() {
  const std::vector<Placeholder> placeholders = all_placeholders();
  for (const Placeholder& fork : placeholders) {
    if (fork.name != "fork") continue;
    const auto join = std::ranges::find_if(placeholders, [&](const Placeholder& other) {
      return other.name == "join" && other.directive == fork.directive;
    });
    regions_.emplace_back(fork.call, join != placeholders.end() ? join->call : nullptr);
  }
  // An inner directive has the greater number.
  std::ranges::sort(regions_, std::greater(), &ParallelRegion::directive);
}

void Constructs::describe(Places& places, format::Function& notes) {
  for (const auto& [number, index] : indices_) {
    const directives::SourceDirective& source = directive_at(number);
    format::Directive& note = notes.directives.emplace_back(source.note);
    note.location = places.location(source.location);
    for (format::SuspectRead& read : note.suspect_reads) read.location = note.location;
    note.outer_loop = outer_loops_.at(number);
    if (nests_.contains(number)) note.loops = nests_.at(number);
    std::erase(note.loops, none);
    note.collapsed = std::clamp<Index>(note.collapsed, 1, std::max<Index>(note.loops.size(), 1));
    for (Index depth = 0; const Index loop : note.loops) {
      if (loops_[loop].form != format::LoopForm::implicit)
        notes.loops[loop].location = places.governed_keyword(loops_[loop], depth);
      ++depth;
    }
  }
  for (const ParallelRegion& region : regions_) {
    if (!region.can_move())
      notes.directives[index_of(region.directive())].unchecked =
          "a `longjmp` or a computed `goto` could enter it";
  }
  for (Index loop = 0; loop < notes.loops.size(); ++loop) {
    std::optional<format::Directive> promise = promise_of(loops_[loop]);
    if (!promise) continue;
    promise->location = notes.loops[loop].location;
    promise->outer_loop = loops_.parent(loop);
    promise->loops = {loop};
    notes.directives.push_back(std::move(*promise));
  }
}

void Constructs::withhold_loops(format::Function& notes) const {
  for (const Placeholder& one : all_placeholders()) {
    for (Index loop = loops_.loop_of(one.call); loop != none; loop = loops_.parent(loop))
      notes.loops[loop].openmp.no_directive = "it holds a directive already";
  }
  for (Index loop = 0; loop < notes.loops.size(); ++loop) {
    const auto governs = [&](const auto& nest) { return nest.second.front() == loop; };
    class loop* natural = loops_[loop].natural;
    gimple* test = natural != nullptr ? last_statement(natural->header) : nullptr;
    if (test != nullptr && is_in_region(test) && std::ranges::none_of(nests_, governs))
      notes.loops[loop].openmp.no_directive = "it lies within a directive already";
  }
}

void Constructs::watch_reads(const Operations& operations, Places& places,
                             format::Function& notes) {
  for (const Placeholder& one : all_placeholders()) {
    if ((one.name != "blank" && one.name != "lost") || !indices_.contains(one.directive)) continue;
    format::Directive& note = notes.directives[index_of(one.directive)];
    // Only a loop has a last value.
    if (one.name == "lost" && note.loops.empty()) continue;
    for (gimple* test : add_read_tests(one, operations, places, note)) {
      if (!is_in_region(test)) announced_.push_back(test);
    }
  }
}

void Constructs::announce(Index function, tree token, Emitter& emitter) const {
  for (gimple* call : announced_)
    emitter.before(call, event(Op::resume, function, {token, word(loops_.loop_of(call))}));
}

gimple* Constructs::fork_of(tree local) const {
  const auto found = std::ranges::find_if(
      regions_, [&](const ParallelRegion& region) { return region.owns(local); });
  return found != regions_.end() ? found->fork() : nullptr;
}

void Constructs::complete(const format::Function& notes) {
  tree token = indices_.empty() ? word(0) : activation_token();
  for (const Placeholder& one : all_placeholders()) complete_call(one, token);
  for (gimple* statement : all_statements()) {
    const std::optional<abi::Own> what =
        is_gimple_assign(statement) ? directives::own_value_in(gimple_assign_lhs(statement))
                                    : std::nullopt;
    if (what) compute_instead(statement, hook_call("own", {word(static_cast<int>(*what))}));
  }
  hand_over_loop_events(notes);
}

void Constructs::complete_call(const Placeholder& placeholder, tree token) {
  const auto& [call, name, directive] = placeholder;
  if (name == "blank" || name == "lost" ||
      (is_step(placeholder, Step::copy) && !indices_.contains(directive)))
    return remove_event(call);
  gimple_call_set_arg(call, 0, word(index_of(directive)));
  if (name == "share" && !is_in_region(call))
    gimple_call_set_arg(call, gimple_call_num_args(call) - 1, token);
  gimple_call_set_fndecl(call, runtime_hook(name, gimple_call_num_args(call)));
  update_stmt(call);
}

/// Of the threads that divide a loop, one opens it and another closes it.
void Constructs::hand_over_loop_events(const format::Function& notes) {
  std::set<Index> divided;
  for (const auto& [number, index] : indices_) {
    const format::Directive& note = notes.directives[index];
    if (note.promise == Promise::iterations && !note.loops.empty()) divided.insert(note.loops[0]);
  }
  for (gimple* statement : divided.empty() ? std::vector<gimple*>() : all_statements()) {
    const abi::Word head = event_head(statement).value_or(0);
    const Op op = abi::op_of(head);
    if ((op != Op::loop_enter && op != Op::loop_done) || !divided.contains(abi::index_of(head)))
      continue;
    compute_instead(statement,
                    hook_call(op == Op::loop_enter ? "enter" : "exit", {word(0), word(head)}));
  }
}

void Constructs::outline_regions() {
  for (ParallelRegion& region : regions_) region.outline();
}

}  // namespace tbda::plugin::teams
