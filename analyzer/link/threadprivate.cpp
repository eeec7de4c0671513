// `threadprivate` gives each thread its own variable under the same name, in all procedures. The
// program's first thread keeps the original. So the rest of the program sees no change, if the loop
// gives the original what the last iteration has left, or if no other code can look at it.
#include "analyzer/link/threadprivate.h"

#include <algorithm>

namespace tbda::link {
namespace {

bool names(const format::Function& function, const std::string& symbol) {
  return std::ranges::count(function.openmp.pointers.objects, symbol,
                            &format::PointerObject::symbol) > 0;
}

/// Nothing unless all units agree.
std::optional<ThreadGlobal> find_declarations(const Program& program, const std::string& symbol) {
  ThreadGlobal global{symbol, "", {}};
  std::set<bool> is_fortran;
  for (const format::Function& function : program.functions()) {
    for (const format::ThreadDeclaration& declaration : function.openmp.thread_declarations) {
      if (declaration.symbol != symbol) continue;
      if (declaration.lines.empty()) return std::nullopt;
      global.common = declaration.common;
      std::ranges::copy(declaration.lines, std::back_inserter(global.lines));
    }
    for (const format::PointerObject& object : function.openmp.pointers.objects) {
      if (object.symbol != symbol) continue;
      if (object.is_public && program.is_open()) return std::nullopt;
      global.bytes = std::max(global.bytes, object.size);
      is_fortran.insert(function.language == format::Language::fortran);
    }
  }
  return !global.lines.empty() && is_fortran.size() == 1 ? std::optional(global) : std::nullopt;
}

class Confinement {
 public:
  Confinement(const Program& program, Index function, Index loop)
      : program_(program), function_(function), loop_(loop) {}

  bool holds(const std::string& symbol) {
    for (Index index = 0; index < program_.functions().size(); ++index) {
      if (names(program_.functions()[index], symbol) && !runs_only_within(index)) return false;
    }
    return true;
  }

 private:
  bool runs_only_within(Index index) {
    if (index == function_) return false;
    if (!visited_.insert(index).second) return true;
    const format::Function& callee = program_.functions()[index];
    if (!callee.openmp.pointers.exposed.empty() || (callee.openmp.is_public && program_.is_open()))
      return false;
    for (Index caller = 0; caller < program_.functions().size(); ++caller) {
      const format::Function& notes = program_.functions()[caller];
      if (std::ranges::any_of(callee.openmp.symbols,
                              [&](const std::string& symbol) { return names(notes, symbol); }))
        return false;
      for (const format::Call& call : notes.calls) {
        if (std::ranges::count(callee.symbols, call.symbol) > 0 &&
            !is_in_loop(caller, call.place) && !runs_only_within(caller))
          return false;
      }
    }
    return true;
  }

  bool is_in_loop(Index function, const format::Place& place) const {
    Index loop = function == function_ ? place.loop : none;
    while (loop != none && loop != loop_) loop = program_.functions()[function].loops[loop].parent;
    return loop != none;
  }

  const Program& program_;
  Index function_;
  Index loop_;
  std::set<Index> visited_;
};

struct ArrayUses {
  bool is_read = false;
  bool is_written = false;
  bool is_reused = false;  // by several iterations, other than for a sum
};

std::vector<ArrayUses> uses_of(const Draft& draft, const std::set<Source>& carrying) {
  std::vector<ArrayUses> uses(draft.bases.size());
  for (const format::Block& block : draft.note().model.blocks) {
    for (const format::Access& access : block.accesses) {
      if (access.reference == none) continue;
      uses[access.array].is_read |= !draft.function.references[access.reference].is_write;
      if (!draft.function.references[access.reference].is_write) continue;
      uses[access.array].is_written = true;
      uses[access.array].is_reused |=
          !draft.function.references[access.reference].role.update &&
          std::ranges::any_of(draft.sources[access.reference],
                              [&](const Source& source) { return carrying.contains(source); });
    }
  }
  return uses;
}

void give_own_variable(Index index, const ThreadGlobal& global, Draft& draft) {
  format::OpenMpLoop& note = draft.note();
  format::LoopArray& array = note.arrays[index];
  if (array.variable == none) {
    array.variable = note.variables.size();
    note.variables.emplace_back();
  }
  note.variables[array.variable] = {
      .name = note.model.arrays[index].name,
      .item = array.item,
      .is_live_out = !global.is_confined,
      .is_structure = array.element_type <= format::ScalarType::aggregate && !array.item.empty(),
      .no_reduction = "it is threadprivate",
      .type_keyword = array.type_keyword,
      .rank = array.rank,
      .is_threadprivate = true};
}

}  // namespace

std::vector<ThreadGlobal> make_threadprivate(const Program& program, Index function,
                                             const std::set<Source>& carrying, Draft& draft) {
  const std::vector<ArrayUses> uses = uses_of(draft, carrying);
  format::OpenMpLoop& note = draft.note();
  std::map<std::string, std::vector<Index>> arrays;
  for (Index array = 0; array < draft.bases.size(); ++array) {
    const auto address = draft.addresses.find(draft.bases[array]);
    if (address != draft.addresses.end() && address->second.is_variable())
      arrays[draft.symbol_of(array)].push_back(array);
  }
  const auto needs_it = [&](Index array) {
    const Index variable = note.arrays[array].variable;
    return uses[array].is_reused && (variable == none || !note.variables[variable].no_copy.empty());
  };
  const auto refuses_it = [&](Index array) {
    const format::LoopArray& one = note.arrays[array];
    const bool cannot_be_filled =
        uses[array].is_read && !uses[array].is_written && one.item.empty();
    return one.is_reached_by_address || cannot_be_filled ||
           (one.is_in_header && uses[array].is_written) ||
           (one.variable != none &&
            (one.variable == note.header.counter || note.variables[one.variable].moved_local));
  };
  std::vector<ThreadGlobal> chosen;
  for (const auto& [symbol, own] : arrays) {
    if (symbol.empty() || std::ranges::none_of(own, needs_it) ||
        std::ranges::any_of(own, refuses_it))
      continue;
    std::optional<ThreadGlobal> global = find_declarations(program, symbol);
    if (!global) continue;
    // The code behind a barrier runs when a test fails, and may read what the last iteration left.
    global->is_confined =
        note.links.barriers.empty() && Confinement(program, function, draft.loop).holds(symbol);
    for (const Index array : own) {
      if (!note.arrays[array].item.empty()) global->items.push_back(note.arrays[array].item);
      if (uses[array].is_written) give_own_variable(array, *global, draft);
      // `copyin` reads it as early as a header, and would miss what a pointer then writes there.
      note.arrays[array].is_in_header |= !uses[array].is_written;
    }
    note.local_bytes += global->bytes;
    chosen.push_back(std::move(*global));
  }
  return chosen;
}

}  // namespace tbda::link
