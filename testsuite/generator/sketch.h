// A sketch is a random program with nothing in it but what causes events. Streams come from running
// one, so that they have the regularity on which an engine's short cuts rest, and breaks in it.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "runtime/format/notes.h"
#include "testsuite/generator/random.h"

namespace tbda::generator {

using format::Index;

/// The limits of a sketch and of its run.
struct Shape {
  int functions = 4;
  int loop_depth = 3;         // in one function
  int outer_loops = 0;        // around all of the first function, mostly of one iteration
  int inner_trips = 6;        // of a loop that holds no other
  int outer_trips = 4;        // of one that may
  int affine_percent = 25;    // of the loops: those that run as ranges and sweeps
  int repeating_percent = 0;  // of the other invocations: those whose iterations mostly repeat
  int drifting_percent = 0;   // of those, in which the addresses in globals do not repeat
  int accesses = 1500;        // after so many, no loop iterates again
};

enum class Area : std::uint8_t { global, heap, frame };
inline constexpr int objects_in_area = 2;

struct Address {
  Area area = Area::global;
  int object = 0;
  std::int64_t offset = 0;
  std::vector<std::int64_t> strides;  // for the open loops from the innermost, across calls
  std::int64_t scatter = 0;           // if not 0, a random multiple of it is added
};

struct Statement;
using Block = std::vector<Statement>;

struct Access {
  Index reference = 0;
  Address address;
};

struct Loop {
  Index loop = 0;
  std::int64_t trips = 0;
  bool trips_vary = false;
  bool tests_at_top = true;
  bool is_affine = false;  // its test and body hold only accesses without scatter
  int break_percent = 0;
  Block test;
  Block body;
};

struct Call {
  enum class Kind : std::uint8_t { direct, indirect, opaque, calling_back };
  Index call = 0;
  Kind kind = Kind::direct;
  Index callee = 0;
};

struct Guard {
  int percent = 0;
  Block body;
};

/// Begins, ends or moves the life of the object at an address.
struct Lifetime {
  abi::Op op = abi::Op::forget;
  Index reference = format::none;  // of a release
  Address address;
};

struct RegionStart {
  Index region = 0;
};

enum class Oddity : std::uint8_t {
  repeat,
  pause,
  unwind,  // as an exception does, to a call that is under way
  resume,  // as a coroutine does, in the middle of a function that the stream never saw entered
};

struct Statement {
  std::variant<Access, Loop, Call, Guard, Lifetime, RegionStart, Oddity> what;
};

struct Sketch {
  std::vector<format::Function> functions;
  std::vector<Block> bodies;
};

Sketch random_sketch(const Shape& shape, Random& random);

}  // namespace tbda::generator
