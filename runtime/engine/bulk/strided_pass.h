// Runs references through many iterations at once, where they walk over the same evenly spaced
// cells.
//
// What earlier passes left in those cells is mostly even too: stamps that grow by a fixed amount,
// or the same shared reads. Such a run of cells is counted as a whole. Writers and readers form
// runs of their own, since a row that was written piece by piece may well have been read in one.
//
// Shared reads remember whether their cells are one `Row`. A pass that reads all of that row again,
// as in a product of matrices, changes the reads in place and does not visit the cells.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/engine/bulk/pair_batch.h"
#include "runtime/engine/bulk/range.h"
#include "runtime/engine/shadow/accesses.h"

namespace tbda::engine {

class StridedPass {
 public:
  StridedPass(const Contexts& contexts, Timeline& timeline, Shadow& shadow, PairCounter& counter,
              Accesses& accesses)
      : timeline_(timeline),
        shadow_(shadow),
        counter_(counter),
        accesses_(accesses),
        counted_reads_(timeline),
        batches_{{{contexts, timeline, counter, 0}, {contexts, timeline, counter, 1}}} {}

  /// The iterations start at the present, and lie in one segment. Leaves the timeline at any.
  /// The ranges differ only in their sites, and none but the last may write.
  void run(std::span<const Range> ranges, std::uint32_t iterations);

 private:
  /// Cells whose readers have been replaced, and are yet to be counted and let go.
  struct ReaderRun {
    Readers first;
    std::int64_t slope = 0;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint32_t limit = 0;
    std::uint32_t row_cells = 0;        // if their reads have changed in place
    const OpenLoop* read_in = nullptr;  // for a write: the loop of their latest read, if any

    Word expected() const { return first.bits() + slope * (end - begin); }
  };

  void seek(std::uint32_t iteration) { timeline_.seek(first_offset_ + iteration); }
  std::uint32_t step(std::uint32_t iteration);
  Cell replaced(Cell cell) const;
  std::uint32_t take_lone_writers(std::uint32_t first, Cell* cell, std::uint32_t room);
  bool start_readers(std::uint32_t iteration, Readers readers, const Cell* next);
  void end_readers();
  const OpenLoop* loop_of_latest_read();
  void list_old_reads();
  void list_new_reads();
  void share_new_reads();
  std::uint32_t cells_of_old_row() const;
  void extend_row(std::uint32_t iteration, StampRun writers, std::uint32_t cells);
  void replace_new_reads(SharedReads* reads);
  void count_old_reads(std::uint32_t begin, std::uint32_t end);

  Timeline& timeline_;
  Shadow& shadow_;
  PairCounter& counter_;
  Accesses& accesses_;
  CountedReads counted_reads_;
  std::array<PairBatch, 2> batches_;

  Range range_;  // the last
  std::span<const Range> all_;
  std::vector<Site*> new_readers_;  // by id
  std::uint32_t iterations_ = 0;
  std::uint32_t first_offset_ = 0;
  std::uint32_t lone_cells_ = 0;  // that were given shared reads of their own
  ReaderRun old_;
  SharedReads* new_ = nullptr;  // held
  Row row_;                     // the first cells that have been given those
  StampRun row_writers_;
  std::vector<StridedRead> reads_;
  std::vector<Stamp> stamps_;
};

}  // namespace tbda::engine
