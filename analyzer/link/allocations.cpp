#include "analyzer/link/allocations.h"

#include <algorithm>

namespace tbda::link {
namespace {

/// Whether some code may free what one pointer leads to.
class Releases {
 public:
  Releases(const Program& program, const Pointer& pointer) : program_(program), pointer_(pointer) {}

  bool may_follow(Index function, const format::Sighting& sighting) {
    const format::Function& notes = program_.functions()[function];
    return sighting.may_move ||
           std::ranges::any_of(sighting.releases, [&](Index at) { return frees(function, at); }) ||
           std::ranges::any_of(sighting.calls,
                               [&](Index at) { return may_free(notes, notes.calls[at]); });
  }

 private:
  bool may_be_same(Index function, Index node) const {
    return !program_.points_to().are_apart({pointer_}, {{function, node}});
  }

  bool frees(Index function, Index reference) const {
    const format::Function& notes = program_.functions()[function];
    return notes.references[reference].role.is_release &&
           may_be_same(function, notes.openmp.pointers.references[reference]);
  }

  bool may_free(const format::Function& caller, const format::Call& call) {
    // Several units may have a function of that name.
    bool is_known = false;
    for (Index callee = 0; callee < program_.functions().size(); ++callee) {
      if (std::ranges::count(program_.functions()[callee].symbols, call.symbol) == 0) continue;
      if (visited_.insert(callee).second && may_free(callee)) return true;
      is_known = true;
    }
    return !is_known && (call.symbol.empty() || program_.is_open() ||
                         may_be_same(&caller - program_.functions().data(), format::outside_node));
  }

  bool may_free(Index callee) {
    const format::Function& notes = program_.functions()[callee];
    for (Index reference = 0; reference < notes.references.size(); ++reference) {
      if (frees(callee, reference)) return true;
    }
    return std::ranges::any_of(notes.openmp.pointers.reallocated,
                               [&](Index node) { return may_be_same(callee, node); }) ||
           std::ranges::any_of(notes.calls,
                               [&](const format::Call& one) { return may_free(notes, one); });
  }

  const Program& program_;
  Pointer pointer_;
  std::set<Index> visited_;
};

}  // namespace

bool describe_storage(const Program& program, Index function, const Pointer& pointer,
                      format::Handle& handle) {
  if (handle.kind != format::Handle::Kind::pointer) return false;
  handle.most_bytes = program.points_to().most_bytes_behind(pointer);
  handle.starts_allocation = program.points_to().starts_allocation(pointer);
  handle.is_alive = handle.starts_allocation && handle.sighting &&
                    !Releases(program, pointer).may_follow(function, *handle.sighting);
  return handle.most_bytes > 0 || handle.starts_allocation;
}

}  // namespace tbda::link
