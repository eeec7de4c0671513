#include "gcc-plugin/analysis/operations.h"

#include "gcc-plugin/analysis/library/library.h"
#include "gcc-plugin/analysis/scalars.h"
#include "gcc-plugin/analysis/variables.h"

namespace tbda::plugin {
namespace {

using abi::Op;

/// 0 where only the run can tell.
std::uint64_t fixed_size(const Reference& reference) {
  return tree_fits_uhwi_p(reference.size) ? tree_to_uhwi(reference.size) : 0;
}

bool is_indirect(gimple* call) {
  return is_gimple_call(call) && gimple_call_fndecl(call) == NULL_TREE;
}

format::Storage storage_of(const Reference& reference) {
  if (reference.is_scalar()) return format::Storage::scalar;
  return reference.is_hidden ? format::Storage::hidden : format::Storage::memory;
}

format::Reference note_of(const Reference& reference, Places& places) {
  return {.place = places.place(reference.statement),
          .is_write = reference.is_write,
          .storage = storage_of(reference),
          .size = fixed_size(reference),
          .variable = reference.variable,
          .slot = reference.slot,
          .is_step = reference.is_step,
          .is_volatile = reference.operand != NULL_TREE && !reference.is_scalar() &&
                         TREE_THIS_VOLATILE(reference.operand)};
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
  } else {
    note.callee = function_name(gimple_call_fndecl(call));
    note.symbol = symbol_name(gimple_call_fndecl(call));
    note.object = object_of(as_a<gcall*>(call));
  }
  return note;
}

HookCall event_of(const Reference& reference, Index index) {
  if (reference.is_scalar()) return event(Op::scalar, index);
  if (reference.is_release) return event(Op::release, index, {reference.address});
  if (reference.is_array) {
    tree hook =
        declare_hook("__tbda_access_array", void_type_node, {uint32_type_node, ptr_type_node});
    return {hook, {word(index), reference.address}};
  }
  if (fixed_size(reference) != 0) return event(Op::access, index, {reference.address});
  return event(Op::access_bytes, index, {reference.address, reference.size});
}

HookCall event_of(gimple* call, Index index) {
  if (!is_indirect(call)) return event(Op::call, index);
  tree target = gimple_call_fn(call);
  if (TREE_CODE(target) == OBJ_TYPE_REF) target = OBJ_TYPE_REF_EXPR(target);
  return event(Op::call_indirect, index, {target});
}

}  // namespace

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

void emit_operations(const Operations& operations, Emitter& emitter) {
  for (const auto& [call, birth] : operations.births) emitter.after(call, birth);
  for (Index index = 0; const Reference& reference : operations.references) {
    HookCall call = event_of(reference, index++);
    if (reference.is_after) {
      emitter.after(reference.statement, std::move(call));
    } else {
      emitter.before(reference.statement, std::move(call));
    }
  }
  for (Index index = 0; gimple * call : operations.calls) {
    emitter.before(call, event_of(call, index++));
  }
}

}  // namespace tbda::plugin
