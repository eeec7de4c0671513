// Reclaims the reads that no longer matter and the segments that no stamp names, so that memory
// does not grow with running time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/engine/context/stack.h"
#include "runtime/engine/edges/pairs.h"
#include "runtime/engine/shadow/counted_reads.h"

namespace tbda::engine {

class Collector {
 public:
  Collector(Timeline& timeline, Shadow& shadow, Stack& stack, PairCounter& counter,
            format::Pairs pairs, std::size_t spare_segments)
      : timeline_(timeline),
        shadow_(shadow),
        stack_(stack),
        counter_(counter),
        counted_reads_(timeline),
        prunes_(pairs == format::Pairs::direct),
        spare_segments_(spare_segments),
        segment_limit_(spare_segments) {}

  bool is_due() const { return timeline_.segment_count() >= segment_limit_; }
  void collect();

 private:
  template <class Visit>
  void for_each_cell(Visit visit);
  template <class Visit>
  void for_each_read(Readers& readers, Visit visit);
  void prune(Readers& readers);
  std::size_t worthwhile_count() const;

  Timeline& timeline_;
  Shadow& shadow_;
  Stack& stack_;
  PairCounter& counter_;
  CountedReads counted_reads_;
  bool prunes_;
  std::size_t spare_segments_;
  std::size_t segment_limit_;
  std::size_t kept_ = 0;  // segments, by the latest pass
  std::uint32_t visit_ = 0;
};

}  // namespace tbda::engine
