#include "gcc-plugin/analysis/operations.h"

#include "gcc-plugin/analysis/access_paths.h"
#include "gcc-plugin/analysis/library/library.h"
#include "gcc-plugin/analysis/scalar_type.h"
#include "gcc-plugin/analysis/scalars.h"
#include "gcc-plugin/analysis/variables.h"

// clang-format off
#include <internal-fn.h>
// clang-format on

namespace tbda::plugin {
namespace {

format::Storage storage_of(const Reference& reference) {
  if (reference.is_scalar()) return format::Storage::scalar;
  return reference.is_hidden ? format::Storage::hidden : format::Storage::memory;
}

format::Reference note_of(const Reference& reference, Places& places) {
  return {.place = places.place(reference.statement),
          .is_write = reference.is_write,
          .storage = storage_of(reference),
          .size = reference.fixed_size(),
          .variable = reference.variable,
          .slot = reference.slot,
          .is_step = reference.is_step,
          .is_volatile = reference.operand != NULL_TREE && !reference.is_scalar() &&
                         TREE_THIS_VOLATILE(reference.operand),
          .type = scalar_type_of(reference.is_scalar() ? NULL_TREE : reference.operand),
          .path = path_of(reference)};
}

format::Call note_of(gimple* call, const LoopTree& loops, Places& places) {
  format::Call note;
  note.place = places.place(call);
  note.in_test = loops.position(gimple_bb(call)).phase == Phase::head;
  if (!is_gimple_call(call)) {
    note.callee = "asm";
    return note;
  }
  note.is_const = (gimple_call_flags(call) & ECF_CONST) != 0;
  if (is_indirect(call)) {
    note.is_virtual = TREE_CODE(gimple_call_fn(call)) == OBJ_TYPE_REF;
  } else if (gimple_call_internal_p(call)) {
    note.callee = internal_fn_name(gimple_call_internal_fn(call));
  } else {
    note.callee = function_name(gimple_call_fndecl(call));
    note.symbol = symbol_name(gimple_call_fndecl(call));
    note.object = object_of(as_a<gcall*>(call));
  }
  return note;
}

}  // namespace

bool is_indirect(gimple* call) {
  return is_gimple_call(call) && !gimple_call_internal_p(call) &&
         gimple_call_fndecl(call) == NULL_TREE;
}

Operations find_operations(const LoopTree& loops, const Inductions& inductions) {
  const Scalars scalars(loops, inductions);
  Operations operations;
  operations.scalar_slots = scalars.slot_count();

  for (gimple* statement : all_statements()) {
    std::vector<Reference> references = scalars.reads(statement);
    const auto add = [&](const std::vector<Reference>& more) {
      references.insert(references.end(), more.begin(), more.end());
    };
    for (Reference& reference : memory_references(statement)) {
      reference.is_step = inductions.is_memory_step(statement);
      references.push_back(std::move(reference));
    }
    if (auto* call = dyn_cast<gcall*>(statement)) {
      const Effects effects = effects_of(call);
      add(effects.references);
      for (const HookCall& birth : effects.afterwards) operations.births.emplace_back(call, birth);
      if (!effects.is_complete) operations.calls.push_back(call);
    } else if (gimple_code(statement) == GIMPLE_ASM) {
      operations.calls.push_back(statement);
    }
    add(scalars.writes(statement));

    std::stable_partition(references.begin(), references.end(),
                          [](const Reference& reference) { return !reference.is_after; });
    std::move(references.begin(), references.end(), std::back_inserter(operations.references));
  }
  return operations;
}

void describe(const Operations& operations, const LoopTree& loops, Places& places,
              format::Function& notes) {
  for (const Reference& reference : operations.references) {
    notes.references.push_back(note_of(reference, places));
  }
  for (gimple* call : operations.calls) notes.calls.push_back(note_of(call, loops, places));
  notes.scalar_slots = operations.scalar_slots;
}

}  // namespace tbda::plugin
