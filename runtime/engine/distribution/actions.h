// What the records of one iteration do, with each site and loop looked up.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "runtime/engine/decoder.h"
#include "runtime/engine/state.h"

namespace tbda::engine {

/// How a word of an event follows from the records of the iteration.
struct WordOrigin {
  std::size_t position = 0;
  Word constant = 0;

  Word in(std::span<const Word> records) const { return records[position] + constant; }
};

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
  WordOrigin value = {};
  Word amount = 0;
  Word stride = 0;
  Word times = 1;             // of a range, the iterations of its sweep
  std::uint32_t size_at = 0;  // of the bytes that it forgets, among the events
  bool forgets_moving_bytes = false;

  bool touches_bytes() const { return site != nullptr || kind == Kind::forget; }
  bool is_write() const { return site == nullptr || site->is_write; }
  bool is_moving() const { return site != nullptr ? site->is_moving : forgets_moving_bytes; }
};

struct Actions {
  std::vector<Action> list;  // without the step to the next iteration
  std::vector<WordOrigin> events;
  std::uint64_t event_count = 0;
  // For each word of the records, all ones if it gives more than addresses and parameters.
  std::vector<Word> pinned;
};

/// For an iteration of the innermost loop that has just run. Nothing if it did more than accesses,
/// loops and plain calls, or if it did nothing but accesses.
std::optional<Actions> find_actions(std::span<const Word> records, Decoder& decoder, State& state);

}  // namespace tbda::engine
