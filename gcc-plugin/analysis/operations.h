// Everything that the current function does and that the notes list: its references and calls.
#pragma once

#include "gcc-plugin/analysis/hook_plan.h"
#include "gcc-plugin/analysis/inductions.h"
#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/analysis/places.h"
#include "gcc-plugin/analysis/references.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Positions in these vectors are the indices in the notes. A statement's references are
/// consecutive, and in the order in which they happen.
struct Operations {
  std::vector<Reference> references;
  std::vector<gimple*> calls;                        // those with unknown effects, and each `asm`
  std::vector<std::pair<gimple*, HookCall>> births;  // of objects, after the calls that make them
  Index scalar_slots = 0;
};

/// Whether one of `calls` goes through a pointer.
bool is_indirect(gimple* call);

Operations find_operations(const LoopTree& loops, const Inductions& inductions);

void describe(const Operations& operations, const LoopTree& loops, Places& places,
              format::Function& notes);

}  // namespace tbda::plugin
