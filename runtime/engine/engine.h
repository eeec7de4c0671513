// Events in, dependences out. An engine follows one stream, and knows nothing of where it is from.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>

#include "runtime/abi/event.h"
#include "runtime/format/profile.h"
#include "runtime/format/selection.h"

namespace tbda::engine {

using format::Selection;

/// The notes of the function with this number in `Op::enter`, or null if there is none. The engine
/// asks once for each function, and the notes must outlive it.
using FunctionLookup = std::function<const format::Function*(std::uint32_t)>;

class Engine {
 public:
  /// With fewer `spare_segments` it reclaims memory more often. Results do not depend on that.
  Engine(FunctionLookup lookup, format::Pairs pairs, Selection selection = {},
         std::size_t spare_segments = 1 << 16);
  ~Engine();

  /// Takes whole records. Throws `Damaged` for one that no instrumented program writes, and
  /// `std::bad_alloc`; after either the engine takes no more, but `profile` still works.
  void consume(std::span<const abi::Word> records);

  /// Everything so far, as if the open loops ended here. It lists only the functions that ran.
  format::Profile profile() const;

 private:
  class Interpreter;
  std::unique_ptr<Interpreter> interpreter_;
};

}  // namespace tbda::engine
