// What the records of one iteration do, with each site and loop looked up.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/engine/state.h"
#include "runtime/format/script.h"

namespace tbda::engine {

struct Action {
  enum class Kind : std::uint8_t {
    access,      // site, value, amount of bytes
    range,       // the same, and a stride
    sweep,       // amount of iterations, each with the ranges before it
    forget,      // value, amount of bytes
    enter_loop,  // context
    leave_loop,  // amount: 1 if its current iteration counts
    renew,       // context
    region,      // context: the function's body; amount: the region
    parameter,   // value; amount: the parameter
  };

  Kind kind;
  Site* site = nullptr;
  Context* context = nullptr;
  format::WordOrigin value = {};
  Word amount = 0;
  Word stride = 0;

  bool is_access() const { return kind == Kind::access || kind == Kind::range; }
};

struct Actions {
  std::vector<Action> list;     // without the step to the next iteration
  std::vector<bool> is_pinned;  // for each word: it is more than a value of an access or parameter
  std::uint64_t events = 0;
};

/// For an iteration of the innermost loop that has just run. Nothing if it did more than accesses,
/// loops and plain calls.
std::optional<Actions> find_actions(std::span<const Word> records,
                                    const format::ScriptExpander& expander, State& state);

}  // namespace tbda::engine
