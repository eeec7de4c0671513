// Spells anew the header of a C loop that counts as OpenMP asks, but says so in other words:
//
//   for (i = 0, k = 0; i < n; i++, k += 3)    the first part goes ahead, and `k += 3` behind the
//   body for (; i < n; i++)                        it starts from a copy of `i` while (i < n) {
//   ...; i++; }               the same, and the step moves into the header for (i = 0; i < 1e6;
//   i++)                 the limit gets a cast
//
// This only moves text. Whether the result is canonical, and the same loop, is for the caller.
#pragma once

#include <optional>

#include "gcc-plugin/frontend/text/c_tokens.h"
#include "gcc-plugin/frontend/text/source_file.h"

namespace tbda::plugin::text {

struct Respelling {
  format::NewHeader note = {};
  std::string header = {};          // between the parentheses
  format::Stretch first_part = {};  // if it moves: a serial copy must not repeat it
  HeaderChanges changes = {};
};

/// Whether the first part of a `for` is one that OpenMP takes.
bool sets_only(Tokens part, std::string_view counter);

/// `loop` is a whole `for` or `while` of the file.
std::optional<Respelling> respell_header(const SourceFile& file, Tokens loop,
                                         const LoopClues& clues);

}  // namespace tbda::plugin::text
