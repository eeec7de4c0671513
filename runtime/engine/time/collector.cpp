#include "runtime/engine/time/collector.h"

#include "runtime/engine/time/renumbering.h"

namespace tbda::engine {

template <class Visit>
void Collector::for_each_cell(Visit visit) {
  ++visit_;
  const auto visit_used = [&](Word /*address*/, std::span<Cell> cells) {
    for (Cell& cell : cells) {
      if (cell.has_history()) visit(cell);
    }
  };
  shadow_.for_each_page(visit_used);
  visit_used(0, stack_.scalars());
}

template <class Visit>
void Collector::for_each_read(Readers& readers, Visit visit) {
  if (!readers.is_shared()) {
    for (Stamp& read : readers.stamps()) visit(read);
  } else if (readers.shared()->is_new_to(visit_)) {
    for (StridedRead& read : readers.shared()->reads()) visit(read.stamp);
  }
}

inline void Collector::prune(Readers& readers) {
  // A pair would save little, and mostly grow again with the next read.
  if (!prunes_ || !readers.is_list() || readers.stamps().size() == 2) return;
  const std::size_t kept = counted_reads_.prune(readers.stamps());
  if (kept < readers.stamps().size()) readers.truncate(kept, shadow_.pool());
}

/// A pass is paid for by new segments in proportion to what it will visit.
std::size_t Collector::worthwhile_count() const {
  return kept_ + kept_ / 4 + spare_segments_ * (1 + shadow_.used_bytes() / (4 << 20));
}

void Collector::collect() {
  segment_limit_ = worthwhile_count();  // the shadow may have grown
  if (!is_due()) return;

  Renumbering renumbering(timeline_.segment_count());
  for_each_cell([&](Cell& cell) {
    prune(cell.readers);
    renumbering.keep(cell.writer().time().segment());
    for_each_read(cell.readers, [&](Stamp read) { renumbering.keep(read.time().segment()); });
  });
  timeline_.compact(renumbering);
  for_each_cell([&](Cell& cell) {
    cell.set_writer(renumbering(cell.writer()));
    for_each_read(cell.readers, [&](Stamp& read) { read = renumbering(read); });
  });
  counter_.cache().forget_marks();
  kept_ = timeline_.segment_count();
  segment_limit_ = worthwhile_count();
}

}  // namespace tbda::engine
