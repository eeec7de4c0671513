// Fills in runtime/format/roles.h. Nothing here changes the program.
#pragma once

#include "gcc-plugin/analysis/roles/reductions.h"
#include "gcc-plugin/analysis/roles/storage.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

class Roles {
 public:
  /// Before any of the unit's functions is instrumented.
  explicit Roles(const std::vector<cgraph_node*>& functions)
      : combiners_(find_combiners(functions)), addressed_(find_addressed_globals()) {}

  /// The notes of the current function already list its loops, references and calls.
  void note(const LoopTree& loops, const Inductions& inductions, const Operations& operations,
            Places& places, format::Function& notes) const;

 private:
  Combiners combiners_;
  AddressedGlobals addressed_;
};

}  // namespace tbda::plugin
