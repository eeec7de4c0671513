#include "analyzer/link/update_order.h"

#include <algorithm>
#include <array>
#include <span>

namespace tbda::link {
namespace {

using LineAndColumn = std::tuple<std::uint32_t, std::uint32_t>;

/// That of the call, if it has been inlined.
LineAndColumn written_at(const format::Function& function, const format::Place& place) {
  format::Location at = place.location;
  for (Index call = place.inlined_call; call != none; call = function.inlined_calls[call].parent)
    at = function.inlined_calls[call].location;
  return {at.line, at.column};
}

class UpdateStatement {
 public:
  UpdateStatement(const Program& program, const Draft& draft, const format::Access& write)
      : program_(program), draft_(draft), model_(draft.note().model), write_(write) {}

  /// `block` holds the write.
  bool depends_on_order(Index block, format::TextPosition begin) const {
    const LineAndColumn operation = position_of(write_);
    // What has no place of its own gets that of the operator, and may belong to either side.
    std::set<Use> left;
    std::set<Use> right;
    std::set<Use> either;
    for (const format::Access* access : accesses_ahead(block)) {
      const LineAndColumn at = position_of(*access);
      if (at < begin.stored()) continue;
      const format::Reference& reference = draft_.function.references[access->reference];
      if (access->array == write_.array && reference.role.update) continue;
      (at < operation   ? left
       : at > operation ? right
                        : either)
          .emplace(access->array, reference.is_write);
    }
    return clash(left, right) || clash(left, either) || clash(either, right);
  }

 private:
  using Use = std::pair<Index, bool>;  // an array, and whether it is written

  /// Those that may come before the write in its iteration.
  std::vector<const format::Access*> accesses_ahead(Index last) const {
    std::vector<const format::Access*> ahead;
    std::set<Index> leading{last};
    for (Index block = last + 1; block-- > 0;) {
      // The end of an inner loop leads on by a way back, which is no branch.
      if (!leading.contains(block) && !model_.blocks[block].repeats) continue;
      for (const format::Branch& branch : model_.blocks[block].branches)
        leading.insert(branch.from);
      for (const format::Access& access : model_.blocks[block].accesses) {
        if (&access == &write_) break;
        if (access.reference != none && !draft_.sources[access.reference].empty())
          ahead.push_back(&access);
      }
    }
    return ahead;
  }

  /// In the text of the write's function. Line 0 if it is made outside that call.
  LineAndColumn position_of(const format::Access& access) const {
    const format::Function& function = program_.functions()[draft_.frames[write_.frame].function];
    if (access.frame == write_.frame) {
      const Source& source = draft_.sources[access.reference].front();
      return written_at(function, function.references[source.reference].place);
    }
    for (Index at = access.frame; at != 0; at = draft_.frames[at].caller) {
      if (draft_.frames[at].caller == write_.frame)
        return written_at(function, function.calls[draft_.frames[at].call].place);
    }
    return {};
  }

  bool clash(const std::set<Use>& some, const std::set<Use>& others) const {
    return std::ranges::any_of(some, [&](const Use& one) {
      return std::ranges::any_of(others, [&](const Use& other) {
        return (one.second || other.second) && may_meet(one.first, other.first);
      });
    });
  }

  bool may_meet(Index a, Index b) const {
    return a == b || (std::ranges::count(model_.arrays[a].overlaps, b) > 0 && may_reach(a, b) &&
                      may_reach(b, a));
  }

  /// Only a pointer that the iteration loads can lead to its own variables, and none to those of a
  /// call on the other side.
  bool may_reach(Index from, Index to) const {
    if (!draft_.note().arrays[to].is_local) return true;
    if (model_.arrays[from].row_levels == 0) return false;
    const auto address = draft_.addresses.find(draft_.bases[to]);
    if (address == draft_.addresses.end() || address->second.kind != format::Origin::Kind::local)
      return true;
    for (Index at = write_.frame; at != none; at = draft_.frames[at].caller) {
      if (draft_.frames[at].function == address->second.pointer.function) return true;
    }
    return false;
  }

  const Program& program_;
  const Draft& draft_;
  const format::Region& model_;
  const format::Access& write_;
};

/// Whether one side has a call, and the other a call or an access to memory.
bool may_depend_on_order(const format::Function& function, const format::AtomicUpdate& update) {
  const format::Reference& write = function.references[update.reference];
  const LineAndColumn operation = written_at(function, write.place);
  LineAndColumn end{UINT32_MAX, 0};  // at the first reference of a later statement
  for (const format::Reference& later : std::span(function.references).subspan(update.reference)) {
    const LineAndColumn at = written_at(function, later.place);
    if (at > operation) end = std::min(end, at);
  }
  std::array<bool, 2> calls{};  // on the left, and on the right
  std::array<bool, 2> touches{};
  const auto note = [&](const format::Place& place, std::array<bool, 2>& sides) {
    const LineAndColumn at = written_at(function, place);
    if (at >= update.begin.stored() && at < end) sides[at < operation ? 0 : 1] = true;
  };
  for (const format::Call& call : function.calls) {
    if (!call.is_const) note(call.place, calls);
  }
  for (const format::Reference& reference : function.references) {
    if (reference.storage == format::Storage::memory &&
        !(reference.role.update && reference.variable == write.variable))
      note(reference.place, touches);
  }
  return (calls[0] && (calls[1] || touches[1])) || (calls[1] && touches[0]);
}

}  // namespace

void drop_order_dependent_updates(const format::Function& function,
                                  std::vector<format::AtomicUpdate>& updates) {
  // Fortran forbids a function to change what else its statement uses.
  if (function.language == format::Language::fortran) return;
  std::erase_if(updates, [&](const format::AtomicUpdate& update) {
    return may_depend_on_order(function, update);
  });
}

void drop_order_dependent_updates(const Program& program, Draft& draft) {
  std::vector<format::AtomicUpdate>& updates = draft.note().updates;
  for (Index index = 0; const format::Block& block : draft.note().model.blocks) {
    for (const format::Access& access : block.accesses) {
      const auto update =
          std::ranges::find(updates, access.reference, &format::AtomicUpdate::reference);
      if (update != updates.end() &&
          UpdateStatement(program, draft, access).depends_on_order(index, update->begin))
        updates.erase(update);
    }
    ++index;
  }
}

}  // namespace tbda::link
