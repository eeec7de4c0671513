#include "runtime/engine/inspection.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <stdexcept>

namespace tbda::engine {
namespace {

/// Calls `visit(address, cell, reads)` for each cell that has a history.
template <class Visit>
void for_each_history(Shadow& shadow, Visit visit) {
  std::vector<Stamp> room;
  shadow.for_each_page([&](Word page, std::span<Cell> cells) {
    for (Cell& cell : cells) {
      if (!cell.has_history()) continue;
      const Word address = page + (&cell - cells.data()) * (Page::size / cells.size());
      visit(address, cell, cell.readers.stamps_at(address, room));
    }
  });
}

void check(bool holds, const char* invariant) {
  if (!holds) throw std::logic_error(std::string("the engine is wrong to think that ") + invariant);
}

std::string to_string(Stamp stamp) {
  return std::to_string(stamp.site()) + "@" + to_string(stamp.time());
}

std::string hexadecimal(Word number) {
  std::array<char, 16> digits{};
  return "0x" +
         std::string(digits.data(), std::to_chars(digits.begin(), digits.end(), number, 16).ptr);
}

}  // namespace

void check_invariants(State& state) {
  check(state.timeline.is_consistent(), "segments and open loops are in order");
  const auto is_known = [&](Stamp stamp) {
    return stamp.site() - 1 < state.contexts.sites().size() &&
           stamp.time().segment() < state.timeline.segment_count();
  };
  for_each_history(state.shadow, [&](Word address, const Cell& cell, std::span<const Stamp> reads) {
    check(state.focus.is_in_window() || !state.focus.has_budget(), "only a window has a history");
    check(address % cell.size() == 0, "cells are aligned");
    check(!cell.writer() ||
              (is_known(cell.writer()) && state.contexts.site_of(cell.writer()).is_write),
          "a cell's writer is a write");
    check(std::ranges::all_of(reads, is_known), "a read has a site and a segment");
  });
}

std::string describe(State& state) {
  std::string text;
  for (const Site& site : state.contexts.sites()) {
    const format::Reference& reference = site.context->notes->references[site.counts.reference];
    text += "site " + std::to_string(site.id) + (site.is_write ? " writes " : " reads ") +
            reference.variable + " at line " + std::to_string(reference.place.location.line) +
            ", in context " + std::to_string(site.context->id) + "\n";
  }
  text += state.timeline.describe_segments();
  for (const OpenLoop& loop : state.timeline.open_loops()) {
    text += "open: context " + std::to_string(loop.context_id) + " from segment " +
            std::to_string(loop.start.segment()) + ", in iteration " +
            std::to_string(loop.iteration) + " at " + to_string(loop.now) + "\n";
  }
  std::map<Word, std::string> cells;
  for_each_history(state.shadow, [&](Word address, const Cell& cell, std::span<const Stamp> reads) {
    std::string& line = cells[address] =
        hexadecimal(address) + "+" + std::to_string(cell.size()) + ":";
    if (cell.writer()) line += " written " + to_string(cell.writer());
    for (const Stamp read : reads) line += " read " + to_string(read);
  });
  for (const auto& [address, line] : cells) text += line + "\n";
  return text;
}

}  // namespace tbda::engine
