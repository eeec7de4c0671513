// A straight stretch of code reports its events as one record. The heads are constants, and most
// addresses differ from another by a constant, so the record holds only the few that do not:
//
//   p[1] = p[0] + q[0];       the record:   script 7, p, q
//                             its script:   access 0, p + 0, access 1, q + 0, access 2, p + 8
//
// Scripts depend on the compiler's options, so they are part of neither notes nor traces.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/abi/event.h"

namespace tbda::format {

/// A word of a script's events: a constant, plus an operand of the record unless that is 0.
struct ScriptWord {
  abi::Word constant = 0;
  std::uint8_t operand = 0;  // counted from 1
};

using Script = std::vector<ScriptWord>;

/// For the plugin and the runtime of one version.
std::string encode_scripts(std::span<const Script> scripts);
std::vector<Script> decode_scripts(std::string_view bytes);

/// Null if there is none with this number.
using ScriptLookup = std::function<const Script*(std::uint32_t)>;

/// Puts the events of each script in the place of its record. Throws `Damaged`.
class ScriptExpander {
 public:
  struct Piece {
    std::span<const abi::Word> events;  // valid until the next call
    std::size_t taken = 0;              // words of the records
  };

  explicit ScriptExpander(ScriptLookup lookup) : lookup_(std::move(lookup)) {}

  /// Takes whole records, as many as give a piece that fits in the cache.
  Piece expand(std::span<const abi::Word> records);

 private:
  struct Prepared {
    abi::Word head = 0;
    Script words;  // the constant of each is less the record's head, if it has no operand
  };

  const Script& prepare(abi::Word head);

  ScriptLookup lookup_;
  std::vector<Prepared> prepared_;  // by number
  std::vector<abi::Word> events_;
};

}  // namespace tbda::format
