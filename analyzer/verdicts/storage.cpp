#include "analyzer/verdicts/storage.h"

#include <algorithm>
#include <map>

#include "analyzer/verdicts/partition.h"

namespace tbda::analysis {
namespace {

using format::Home;

/// Equal for the members that touch one variable, or what one pointer leads to.
using VariableKey = std::tuple<std::string_view, Home, Index, Index, Index>;

std::optional<VariableKey> key_of(const Member& member) {
  const format::Reference& reference = *member.reference;
  const Home home = reference.role.home;
  if (reference.storage == format::Storage::scalar) {
    return VariableKey("", home, none, none, reference.slot);
  }
  if (reference.variable.empty()) return std::nullopt;
  const bool is_global = home == Home::unit || home == Home::program;
  return VariableKey(reference.variable, home, is_global ? none : member.callee,
                     reference.role.scope, reference.role.member);
}

std::optional<format::Operator> update_of(const Member& member, const Extent& extent) {
  if (member.is_own_step) return std::nullopt;
  if (member.reference->storage == format::Storage::memory) return member.role().update;
  const std::vector<format::Accumulator>& all = extent.notes().shape.accumulators;
  const auto found = std::ranges::find(all, member.reference->slot, &format::Accumulator::slot);
  return found != all.end() ? std::optional(found->update) : std::nullopt;
}

class Splitter {
 public:
  explicit Splitter(const Extent& extent) : extent_(extent), sets_(extent.members.size()) {
    // The comparison has made the same reads as a reread, and has all of its edges.
    for (const Link& link : extent.links) {
      if (is_reread(link.source) || is_reread(link.sink)) continue;
      links_.push_back(&link);
      sets_.join(link.source, link.sink);
    }
    for (Index index = 0; index < extent.members.size(); ++index) {
      const std::optional<VariableKey> key = key_of(extent.members[index]);
      if (key && !is_reread(index)) variables_[*key].push_back(index);
    }
  }

  std::vector<Storage> split() {
    for (const auto& [key, members] : variables_) {
      if (std::ranges::all_of(members, [&](Index m) { return is_scalar(extent_.members[m]); })) {
        for (const Index member : members) sets_.join(member, members.front());
      }
    }
    std::vector<bool> is_reduced(extent_.members.size());
    for (const auto& [leader, storage] : collect()) is_reduced[leader] = is_reduction(storage);
    for (Index index = 0; index < is_reduced.size(); ++index) {
      is_reduced[index] = is_reduced[sets_.leader(index)];
    }

    std::vector<Index> parts;
    for (const auto& [key, members] : variables_) join_variable(members, is_reduced, parts);
    std::map<Index, Storage> by_leader = collect();
    for (const Index member : parts) by_leader[sets_.leader(member)].is_part = true;

    std::vector<Storage> all;
    for (auto& [leader, storage] : by_leader) {
      if (is_reduced[leader]) storage.update = update_of(extent_.members[leader], extent_);
      all.push_back(std::move(storage));
    }
    return all;
  }

 private:
  bool is_reread(Index member) const { return extent_.members[member].role().is_reread; }

  std::map<Index, Storage> collect() {
    std::map<Index, Storage> by_leader;
    for (Index index = 0; index < extent_.members.size(); ++index) {
      if (!is_reread(index))
        by_leader[sets_.leader(index)].members.push_back(&extent_.members[index]);
    }
    for (const Link* link : links_) by_leader[sets_.leader(link->sink)].links.push_back(link);
    return by_leader;
  }

  /// A scalar is one even if this run updated it in a single iteration.
  bool is_reduction(const Storage& storage) const {
    const Member& first = *storage.members.front();
    const std::optional<format::Operator> update = update_of(first, extent_);
    const auto agrees = [&](const Member* member) {
      return update_of(*member, extent_) == update &&
             member->reference->size == first.reference->size;
    };
    const auto is_old_scalar = [](const Member* member) {
      return is_scalar(*member) && member->live_in;
    };
    return update && std::ranges::all_of(storage.members, agrees) &&
           (std::ranges::any_of(storage.links, &Link::is_carried) ||
            std::ranges::any_of(storage.members, is_old_scalar));
  }

  /// Joins the members of a variable that are treated alike. If not all are, they are `parts`.
  void join_variable(const std::vector<Index>& members, const std::vector<bool>& is_reduced,
                     std::vector<Index>& parts) {
    std::map<std::optional<format::Operator>, Index> firsts;
    for (const Index member : members) {
      const auto update =
          is_reduced[member] ? update_of(extent_.members[member], extent_) : std::nullopt;
      sets_.join(member, firsts.try_emplace(update, member).first->second);
    }
    if (firsts.size() > 1) parts.insert(parts.end(), members.begin(), members.end());
  }

  const Extent& extent_;
  Partition sets_;
  std::vector<const Link*> links_;
  std::map<VariableKey, std::vector<Index>> variables_;
};

}  // namespace

std::vector<Storage> split_storage(const Extent& extent) { return Splitter(extent).split(); }

bool is_scalar(const Member& member) {
  // A callee's `*p` may be another element at each call.
  return member.role().is_one_value &&
         (member.role().home != Home::pointee || member.callee == none);
}

}  // namespace tbda::analysis
