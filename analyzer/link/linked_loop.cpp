#include "analyzer/link/linked_loop.h"

#include <algorithm>
#include <utility>

#include "analyzer/link/aliasing.h"
#include "analyzer/link/allocations.h"
#include "analyzer/link/compaction.h"
#include "analyzer/link/splice.h"
#include "analyzer/link/update_order.h"
#include "runtime/format/exporter.h"

namespace tbda::link {
namespace {

/// Several threads may be on their way to an end at once, so that code must keep no state.
void add_last_words(const Program& program, const std::string& symbol, std::set<Index>& visited,
                    format::Endings& endings) {
  const Index index = program.callee(symbol);
  if (index == none)
    throw Unmodelled("calls code that was not profiled, before it ends the program");
  if (!visited.insert(index).second) return;
  const format::Function& function = program.functions()[index];
  const format::Summary& summary = function.openmp.summary;
  const auto keeps_state = [&](const format::Reference& reference) {
    const bool is_shared = reference.role.home >= format::Home::unit ||
                           (reference.role.home == format::Home::pointee &&
                            !function.openmp.is_system && !reference.role.from.is_direct);
    return reference.is_write && reference.storage == format::Storage::memory &&
           (is_shared || (reference.role.is_release && !function.openmp.is_system));
  };
  const auto is_unseen = [](const format::Call& call) { return call.symbol.empty(); };
  if (!summary.no_model.empty() || function.openmp.starts_threads ||
      std::ranges::any_of(function.references, keeps_state) ||
      std::ranges::any_of(function.calls, is_unseen))
    throw Unmodelled("calls " + function.name + " before it ends the program");
  const format::Endings& own = summary.links.endings;
  endings.add({.may_abort = own.may_abort,
               .may_exit = own.may_exit,
               .may_throw = own.may_throw,
               .locks = own.locks});
  for (const format::PointerObject& object : function.openmp.pointers.objects)
    endings.globals.push_back(object.symbol);
  endings.follows_pointers |=
      std::ranges::any_of(function.references, [](const format::Reference& reference) {
        return reference.storage == format::Storage::memory &&
               reference.role.home == format::Home::pointee && !reference.role.from.is_direct;
      });
  for (const format::PointerCall& call : function.openmp.pointers.calls) {
    if (!call.is_system || program.replaces(call.symbol))
      add_last_words(program, call.symbol, visited, endings);
  }
}

/// The model leaves out the way to an end, where a message may read the original of a copy.
void spare_for_endings(const format::Endings& endings, Draft& draft) {
  for (Index index = 0; index < draft.bases.size(); ++index) {
    const Index variable = draft.note().arrays[index].variable;
    const bool may_be_pointed_to =
        variable == none || draft.note().variables[variable].may_be_pointed_to;
    const std::string symbol = draft.symbol_of(index);
    if ((endings.follows_pointers && may_be_pointed_to) ||
        (!symbol.empty() && std::ranges::count(endings.globals, symbol) > 0)) {
      draft.note().arrays[index].is_reached_by_address = true;
      draft.note().forbid_copies(index, [](const std::string& name) {
        return "the code that ends the program may read " + name +
               ", and would not see a thread's copy";
      });
    }
  }
}

/// An invocation whose test fails runs serially. By a pointer, or in the code that the test avoids,
/// it may then read what an earlier one has left in a variable.
void keep_for_serial_invocations(format::OpenMpLoop& note) {
  for (Index index = 0; note.may_reenter && index < note.arrays.size(); ++index) {
    if (note.arrays[index].variable == none) continue;
    format::LoopVariable& variable = note.variables[note.arrays[index].variable];
    const bool may_overlap =
        variable.may_be_pointed_to && !note.model.arrays[index].overlaps.empty();
    if (!variable.moved_local && !variable.is_threadprivate)
      variable.is_live_out |= may_overlap || !note.links.barriers.empty();
  }
}

std::vector<std::set<Pointer>> pointers_of_arrays(const Program& program, const Draft& draft) {
  std::vector<std::set<Pointer>> pointers(draft.bases.size());
  for (const format::Block& block : draft.note().model.blocks) {
    for (const format::Access& access : block.accesses) {
      const auto base = draft.addresses.find(draft.bases[access.array]);
      // The analysis mixes up the callers of a function, and the base is the loop's own.
      if (base != draft.addresses.end() && base->second.pointer.node != none) {
        pointers[access.array].insert(base->second.pointer);
      } else if (access.reference != none) {
        for (const auto& [function, reference] : draft.sources[access.reference]) {
          pointers[access.array].insert(
              {function, program.functions()[function].openmp.pointers.references[reference]});
        }
      }
    }
  }
  return pointers;
}

}  // namespace

LinkedLoop::LinkedLoop(const Program& program, Index function, Index loop, ColdCalls cold_calls,
                       const std::set<Source>& carrying, AccessOrder order)
    : program_(program), own_function_(function), loop_(loop) {
  const format::OpenMpLoop& own = program.functions()[function].loops[loop].openmp;
  if (!own.no_model.empty()) {
    drop_model(own.no_model);
    return;
  }
  try {
    Draft draft = splice(program, function, loop, cold_calls);
    callees_ = draft.callees;
    has_cold_calls_ = draft.has_cold_calls;
    const format::Endings endings = check_endings(draft.note().links.endings);
    spare_for_endings(endings, draft);
    locks_ = endings.locks;
    globals_.emplace(endings.globals.begin(), endings.globals.end());
    globals_->insert(own.links.endings.globals.begin(), own.links.endings.globals.end());
    for (const auto& [atom, address] : draft.addresses) globals_->insert(address.symbol);
    thread_globals_ = make_threadprivate(program, function, carrying, draft);
    find_overlaps(draft);
    drop_order_dependent_updates(program, draft);
    keep_for_serial_invocations(draft.note());
    pointers_ = pointers_of_arrays(program, draft);
    for (const Value base : draft.bases)
      base_pointers_.push_back(draft.addresses.contains(base) ? draft.addresses.at(base).pointer
                                                              : Pointer{});
    compact(draft, order);
    for (format::Array& array : draft.note().model.arrays) {
      if (!own.links.calls.empty() && array.indexing == format::Indexing::from_origin)
        array.indexing = format::Indexing::by_subscripts;
    }
    // The threads would call it for their copies.
    for (format::LoopArray& array : draft.note().arrays) {
      if (program.has_own_allocator() && array.handle.kind != format::Handle::Kind::component)
        array.handle = {};
    }
    adopt(std::move(draft));
  } catch (const Unmodelled& reason) {
    drop_model(std::string("it ") + reason.what());
  }
}

format::Endings LinkedLoop::check_endings(format::Endings endings) {
  std::set<Index> visited;
  for (const std::string& symbol : std::exchange(endings.callees, {}))
    add_last_words(program_, symbol, visited, endings);
  if (endings.may_throw && program_.catches())
    throw Unmodelled("may throw an exception, which the program may catch");
  if (endings.may_exit && program_.runs_code_at_exit())
    throw Unmodelled("may exit, and run the program's destructors while other threads go on");
  may_end_program_ = endings.may_abort || endings.may_exit || endings.may_throw;
  return endings;
}

void LinkedLoop::adopt(Draft draft) {
  format::OpenMpLoop& note = draft.note();
  format::Exporter exporter(
      draft.algebra, [&](Value value) { return draft.parameters[draft.algebra[value].value]; },
      note.model);
  exporter.export_blocks();
  for (format::Fill& fill : note.links.fills) {
    fill.address = exporter.export_value(fill.address);
    fill.size = exporter.export_value(fill.size);
  }
  std::erase_if(note.links.lookups, [&](const format::Lookup& lookup) {
    return lookup.rows == none && !exporter.expressions().contains(lookup.atom);
  });
  for (format::Lookup& lookup : note.links.lookups) {
    lookup.atom = exporter.export_value(lookup.atom);
    lookup.offset = exporter.export_value(lookup.offset);
  }
  for (Index index = 0; index < note.model.arrays.size(); ++index) {
    format::Array& array = note.model.arrays[index];
    const bool is_tested =
        !array.overlaps.empty() ||
        std::ranges::count(note.links.lookups, index, &format::Lookup::array) > 0;
    const Value base = draft.bases[index];
    array.base = base != none && is_tested ? exporter.export_parameter(base) : none;
  }
  for (Index* part : {&note.header.first, &note.header.limit, &note.header.step})
    *part = exporter.export_value(*part);
  for (format::Barrier& barrier : note.links.barriers) {
    if (barrier.condition != none) barrier.condition = exporter.export_value(barrier.condition);
  }
  // A bound on what nothing else mentions would only add to the parameters.
  std::erase_if(note.links.bounds, [&](const format::Bound& bound) {
    return !std::ranges::all_of(
        draft.algebra.sum_of(bound.expression).factors,
        [&](const auto& term) { return exporter.expressions().contains(term.first); });
  });
  for (format::Bound& bound : note.links.bounds)
    bound.expression = exporter.export_value(bound.expression);
  function_ = std::move(draft.function);
  sources_ = std::move(draft.sources);
}

void LinkedLoop::drop_model(const std::string& reason) {
  const format::Function& own = program_.functions()[own_function_];
  function_ = outline_of(own, loop_);
  format::OpenMpLoop& bare = function_.loops[loop_].openmp;
  bare.no_model = reason;
  drop_order_dependent_updates(own, bare.updates);
  bare.model.parameters = own.loops[loop_].openmp.model.parameters;
  bare.model.expressions = own.loops[loop_].openmp.model.expressions;
  bare.model.blocks = {{.loop = loop_, .branches = {}, .accesses = {}, .inputs = {}}};
  sources_ = own_sources(program_, own_function_);
  globals_.reset();
  thread_globals_.clear();
  locks_.clear();
  may_end_program_ = false;
}

bool LinkedLoop::trust_callers() {
  format::OpenMpLoop& linked = function_.loops[loop_].openmp;
  std::size_t learned = 0;
  for (Index index = 0; format::Array & array : linked.model.arrays) {
    learned += std::erase_if(array.overlaps, [&](Index other) {
      return !linked.arrays[index].is_local && !linked.arrays[other].is_local &&
             program_.points_to().are_apart(pointers_[index], pointers_[other]);
    });
    const bool is_start =
        !array.overlaps.empty() && program_.points_to().starts_object(base_pointers_[index]);
    if (is_start && !std::exchange(array.starts_object, true)) ++learned;
    if (describe_storage(program_, own_function_, base_pointers_[index],
                         linked.arrays[index].handle))
      ++learned;
    ++index;
  }
  return learned > 0;
}

}  // namespace tbda::link
