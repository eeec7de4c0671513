// The reads of a cell for which it has no room. A write that waits for the first and the last
// reader must still be compared with those in between:
//
//   task depend(in: x) { use(x); }
//   task               { use(x); }    only a list keeps this one
//   task depend(in: x) { use(x); }
//   task depend(out: x) { x = 1; }
//
// Lists never change, so cells with the same reads share one.
#pragma once

#include <array>
#include <cstdint>
#include <deque>

#include "runtime/races/history.h"

namespace tbda::races {

class ReadLists {
 public:
  struct Link {
    Stamp read;  // the latest
    Stamp rest;  // a read or a list

    bool operator==(const Link&) const = default;
  };

  /// A stamp that stands for both, with the time of `rest`.
  Stamp join(Link link) {
    std::uint32_t& recent = recent_[slot_of(link)];
    if (recent >= links_.size() || links_[recent] != link) {
      if (links_.size() == lost) return Stamp::of_list(link.rest.time, lost);
      recent = links_.size();
      links_.push_back(link);
    }
    return Stamp::of_list(link.rest.time, recent);
  }

  /// Null if there was no room for it.
  const Link* find(Stamp list) const {
    return list.list() != lost ? &links_[list.list()] : nullptr;
  }

  /// Once all their stamps are stale.
  void clear() { links_.clear(); }

 private:
  static constexpr std::uint32_t lost = 1 << 23;

  std::size_t slot_of(const Link& link) const {
    return (link.read.time * 31 + link.read.site() * 7 + link.rest.who + link.rest.site()) %
           recent_.size();
  }

  std::deque<Link> links_;
  std::array<std::uint32_t, 1024> recent_{};
};

}  // namespace tbda::races
