// GCC may then store in any case, and write back the old value where the source stores nothing:
//
//   for (i ...) if (i == k) probe = a[i];      t = probe;
//                                              for (i ...) if (i == k) t = a[i];
//                                              probe = t;            in every thread
//
// That harms no reader, but it can undo the store of another iteration. So a second proof is made,
// of the stores to shared memory alone, in which data decides each branch that ends no loop.
#include "polyhedral/proof/added_stores.h"

#include <algorithm>

#include "polyhedral/model/structure.h"

namespace tbda::polyhedral {
namespace {

/// The loop as the second proof sees it. It can give no array a copy.
class SharedStores {
 public:
  SharedStores(const format::Function& function, Index loop, const Proof& proof)
      : written_(function, function.loops[loop].openmp.model),
        proof_(proof),
        function_(function),
        note_(function_.loops[loop].openmp) {
    keep_shared_stores();
    forget_conditions();
    drop_clauses();
  }

  const format::Function& function() const { return function_; }

  /// GCC may move such a one out of any loop, even of one that has no iteration.
  bool has_fixed_store() const {
    return std::ranges::any_of(written_.sites(), [&](const Site& site) {
      const auto moves = [&](Index part) { return written_.varies_with_outermost(part); };
      return is_shared_store(*site.access) && !moves(site.access->offset) &&
             std::ranges::none_of(site.access->row, moves);
    });
  }

  bool has_conditional_store() const {
    return std::ranges::any_of(written_.sites(), [&](const Site& site) {
      return is_shared_store(*site.access) && is_conditional_[site.block];
    });
  }

 private:
  bool is_shared_store(const format::Access& access) const {
    if (access.reference == none || note_.arrays[access.array].is_local) return false;
    const format::Reference& reference = function_.references[access.reference];
    const Treatment treatment = proof_.arrays[access.array].treatment;
    return reference.is_write &&
           (treatment == Treatment::shared || treatment == Treatment::inspected ||
            ((treatment == Treatment::atomic || treatment == Treatment::growing_sum) &&
             !reference.role.update));
  }

  /// Besides those, an inspector needs the accesses from which it was made.
  void keep_shared_stores() {
    std::vector<bool> is_stored(note_.arrays.size());
    for (format::Block& block : note_.model.blocks) {
      std::erase_if(block.accesses, [&](const format::Access& access) {
        if (is_shared_store(access)) is_stored[access.array] = true;
        return !is_shared_store(access) &&
               proof_.arrays[access.array].treatment != Treatment::inspected;
      });
    }
    for (Index index = 0; format::Array & array : note_.model.arrays) {
      std::erase_if(array.overlaps,
                    [&](Index other) { return !is_stored[index] || !is_stored[other]; });
      ++index;
    }
  }

  /// Whether the block has several ways on, and none of them leaves its loop.
  bool is_fork(Index from) const {
    int ways = 0;
    for (Index to = from + 1; to < note_.model.blocks.size(); ++to) {
      if (std::ranges::count(note_.model.blocks[to].branches, from, &format::Branch::from) == 0)
        continue;
      if (written_.common_depth(from, to) < written_.depth(from)) return false;
      ++ways;
    }
    return ways > 1;
  }

  void forget_conditions() {
    format::Region& model = note_.model;
    for (format::Block& block : model.blocks) {
      bool is_conditional = false;
      for (format::Branch& branch : block.branches) {
        is_conditional = is_conditional || is_conditional_[branch.from];
        if (model.expressions[branch.condition].op == format::Opcode::data || !is_fork(branch.from))
          continue;
        is_conditional = true;
        branch.condition = model.expressions.size();
        model.expressions.push_back({format::Opcode::data, written_.depth(branch.from)});
      }
      is_conditional_.push_back(block.twin != none ? is_conditional_[block.twin] : is_conditional);
    }
  }

  void drop_clauses() {
    note_.variables.clear();
    note_.header.counter = none;
    note_.links.barriers.clear();
    note_.links.may_add_stores = false;
    for (format::LoopArray& array : note_.arrays) {
      array.variable = none;
      array.pointer.clear();
      array.handle = {};
    }
  }

  Structure written_;  // of the loop as it is written
  const Proof& proof_;
  format::Function function_;
  format::OpenMpLoop& note_;
  std::vector<bool> is_conditional_;  // by block: whether it has lost a condition
};

/// Whether the directive of the first proof has all that the second needs, but for its tests.
bool serves_too(const Proof& first, const Proof& second) {
  const auto is_made = [&](const Inspection& inspection) {
    return std::ranges::count(first.inspections, inspection) > 0;
  };
  return second.gaps.empty() && second.objection.empty() &&
         std::ranges::all_of(second.inspections, is_made) &&
         std::ranges::includes(first.waits, second.waits);
}

}  // namespace

void allow_for_added_stores(const format::Function& function, Index loop, const Question& question,
                            Proof& proof) {
  const SharedStores stores(function, loop, proof);
  if (!stores.has_fixed_store()) {
    if (!stores.has_conditional_store()) return;
    Question plain = question;
    plain.may_use_atomics = false;
    const Proof second = prove(stores.function(), loop, plain);
    if (serves_too(proof, second)) {
      std::ranges::copy(second.conditions, std::back_inserter(proof.conditions));
      return;
    }
  }
  proof.gaps.emplace_back("GCC keeps its stores conditional, which -Ofast does not promise");
}

}  // namespace tbda::polyhedral
