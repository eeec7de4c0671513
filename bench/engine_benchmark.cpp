// The engine alone, on streams that each press on one of its paths. A stream is one iteration of an
// outer loop that never ends, so the figures are those of a long run.
#include <benchmark/benchmark.h>

#include <random>
#include <vector>

#include "runtime/engine/engine.h"

namespace tbda::bench {
namespace {

using abi::Op;
using abi::Word;
using format::Index;

constexpr Word element = 8;
constexpr Word array_a = 0x1'0000'0000;
constexpr Word array_b = 0x2'0000'0000;

// The notes serve all streams: an inner loop in an outer one, with reads, a write and a call.
enum Loop : Index { outer, inner };
enum Reference : Index { read_0, read_1, read_2, write };

format::Function make_function(const char* name, bool has_loops) {
  format::Function function;
  function.symbols = {name};
  const format::Place place{.location = {}, .loop = has_loops ? inner : format::none};
  if (has_loops) {
    function.loops.resize(2);
    function.loops[inner].parent = outer;
  }
  for (const Reference reference : {read_0, read_1, read_2, write}) {
    function.references.emplace_back().place = place;
    function.references.back().size = element;
    function.references.back().is_write = reference == write;
  }
  function.calls.emplace_back().place = place;
  function.calls.back().symbol = "callee";
  return function;
}

struct Stream {
  std::vector<Word> words;
  std::int64_t accesses = 0;

  template <class... Operands>
  void add(Op op, Index index, Operands... operands) {
    words.insert(words.end(), {abi::head(op, index), static_cast<Word>(operands)...});
  }

  void access(Reference reference, Word address) {
    add(Op::access, reference, address);
    ++accesses;
  }

  /// One iteration of the outer loop, whose inner loop has this body.
  template <class Body>
  void loop(Word trips, const Body& body) {
    add(Op::loop_enter, inner);
    for (Word i = 0; i < trips; ++i) {
      body(i);
      add(Op::loop_next, inner);
    }
    end_loop();
  }

  struct Range {
    Reference reference;
    Word first;
    Word stride;
  };

  /// The same for an affine body, as ranges or access by access.
  void affine_loop(Word trips, bool as_sweep, const std::vector<Range>& ranges) {
    if (!as_sweep) {
      return loop(trips, [&](Word i) {
        for (const auto& [reference, first, stride] : ranges) access(reference, first + i * stride);
      });
    }
    add(Op::loop_enter, inner);
    for (const auto& [reference, first, stride] : ranges) add(Op::range, reference, first, stride);
    add(Op::sweep, inner, trips);
    accesses += trips * ranges.size();
    end_loop();
  }

  void end_loop() {
    add(Op::loop_done, inner);
    add(Op::loop_next, outer);
  }
};

void measure(benchmark::State& state, const Stream& stream) {
  const std::vector functions{make_function("main", true), make_function("callee", false)};
  // Each round repeats the last, and must still be analysed.
  engine::Engine engine([&](std::uint32_t number) { return &functions[number]; },
                        {.tuning = {.least_block_work = UINT64_MAX / 4}});
  engine.consume(std::vector<Word>{abi::head(Op::enter), 1, 0, abi::head(Op::loop_enter, outer)});
  engine.consume(stream.words);
  for ([[maybe_unused]] auto round : state) engine.consume(stream.words);
  state.counters["per_access"] = benchmark::Counter(
      stream.accesses, benchmark::Counter::kIsIterationInvariantRate | benchmark::Counter::kInvert);
}

/// The arguments: the side of a matrix, and whether its rows come as sweeps.
template <class RangesOfRow>
void measure_matrix(benchmark::State& state, const RangesOfRow& ranges) {
  const Word side = state.range(0);
  Stream stream;
  for (Word i = 0; i < side; ++i) {
    stream.affine_loop(side, state.range(1) != 0, ranges(i * element, side * element, side));
  }
  measure(state, stream);
}

using Ranges = std::vector<Stream::Range>;

void row_update(benchmark::State& state) {
  measure_matrix(state, [](Word offset, Word /*row_size*/, Word side) -> Ranges {
    return {{read_0, array_b + offset, 0},
            {read_1, array_b + offset * side, element},
            {read_2, array_a, element},
            {write, array_a, element}};
  });
}

void stencil_in_place(benchmark::State& state) {
  measure_matrix(state, [](Word offset, Word row_size, Word side) -> Ranges {
    const Word row = array_a + offset * side;
    return {{read_0, row - element, element},
            {read_1, row + element, element},
            {read_2, row - row_size, element},
            {write, row, element}};
  });
}

void column_walk(benchmark::State& state) {
  measure_matrix(state, [](Word offset, Word row_size, Word /*side*/) -> Ranges {
    return {{read_0, array_a + offset, row_size}, {write, array_a + offset, row_size}};
  });
}

void matrix_arguments(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"side", "sweeps"})->ArgsProduct({{16, 1000}, {0, 1}});
}

BENCHMARK(row_update)->Apply(matrix_arguments);
BENCHMARK(stencil_in_place)->Apply(matrix_arguments);
BENCHMARK(column_walk)->Apply(matrix_arguments);

/// The argument: the number of elements from which the body gets a random one.
template <class Body>
void measure_scattered(benchmark::State& state, const Body& body) {
  std::mt19937_64 random(1);
  Stream stream;
  for (int row = 0; row < 50'000; ++row) {
    stream.loop(4 + random() % 16,
                [&](Word /*i*/) { body(stream, array_a + random() % state.range(0) * element); });
  }
  measure(state, stream);
}

void gather(benchmark::State& state) {
  measure_scattered(state, [](Stream& stream, Word address) { stream.access(read_0, address); });
}

void update(Stream& stream, Word address) {
  stream.access(read_0, address);
  stream.access(write, address);
}

void histogram(benchmark::State& state) { measure_scattered(state, update); }

void histogram_in_callee(benchmark::State& state) {
  measure_scattered(state, [](Stream& stream, Word address) {
    stream.add(Op::call, 0);
    stream.add(Op::enter, 1, 2, 0);
    update(stream, address);
    stream.add(Op::leave, 0);
  });
}

BENCHMARK(gather)->ArgName("elements")->Arg(1000)->Arg(4'000'000);
BENCHMARK(histogram)->ArgName("elements")->Arg(1000)->Arg(4'000'000);
BENCHMARK(histogram_in_callee)->ArgName("elements")->Arg(1000);

void short_lived_objects(benchmark::State& state) {
  Stream stream;
  stream.loop(10'000, [&](Word i) {
    const Word address = array_a + i % 64 * 4 * element;
    stream.add(Op::allocate, 0, address, 3 * element);
    stream.access(write, address);
    stream.access(read_0, address);
    stream.add(Op::release, format::none, address);
  });
  measure(state, stream);
}

BENCHMARK(short_lived_objects);

}  // namespace
}  // namespace tbda::bench

BENCHMARK_MAIN();
