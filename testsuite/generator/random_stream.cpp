#include "testsuite/generator/random_stream.h"

#include <algorithm>
#include <array>
#include <utility>

namespace tbda::generator {
namespace {

using abi::Op;
using abi::Word;
using format::none;

// Each object starts just below a large power of two, where any shadow memory has a seam.
constexpr Word globals = 0x40'0000 - 32;
constexpr Word heap = 0x5555'0000'0000 - 48;
constexpr Word stack = 0x7ffd'0000'0000 - 16;
constexpr Word object_spacing = 0x100'0000;
constexpr std::size_t most_activations = 6;

Word code_address(Index function) { return 0x1000 + 16 * function; }

/// Thrown to the call that the activation with this token is making.
struct Unwind {
  Word token;
};

/// The iterations of a time-step loop. Each makes the choices of the one a period earlier, unless
/// it strays at some access.
struct Rhythm {
  std::uint64_t seed = 0;
  int period = 0;  // 0 for another loop
  int stray_every = 0;
  int stray_percent = 0;
  bool drifts = false;  // the addresses in globals move on all the same
};

class Runner {
 public:
  Runner(const Shape& shape, std::uint64_t seed)
      : random_(seed),
        sketch_(random_sketch(shape, random_)),
        repeating_percent_(shape.repeating_percent),
        drifting_percent_(shape.drifting_percent),
        accesses_left_(shape.accesses) {}

  Stream run() {
    for (int object = 0; object < objects_in_area; ++object) allocate(object);
    for (int roots = random_.one_of({1, 1, 2}); roots > 0; --roots) activate(0);
    return {sketch_.functions, records_};
  }

 private:
  struct Activation {
    Index function = 0;
    Word token = 0;
    Index loop = none;
  };

  template <class... Operands>
  void emit(Op op, Index index = 0, Operands... operands) {
    records_.push_back({abi::head(op, index), static_cast<Word>(operands)...});
  }

  const format::Function& notes() const { return sketch_.functions[activations_.back().function]; }

  Word object_size() { return random_.percent(90) ? random_.below(160) : random_.below(10'000); }

  Word heap_address(int object) {
    return heap + object * object_spacing + random_.one_of({0, 0, 16, 0x8000});
  }

  void allocate(int object) {
    heap_[object] = heap_address(object);
    emit(Op::allocate, 0, heap_[object], object_size());
  }

  Word evaluate(const Address& address) {
    Word value = address.object * object_spacing;
    if (address.area == Area::global) value += globals;
    if (address.area == Area::frame) value += stack - 256 * activations_.size();
    if (address.area == Area::heap) value = heap_[address.object];
    for (std::size_t up = 0; up < std::min(address.strides.size(), iterations_.size()); ++up) {
      const Rhythm& rhythm = rhythms_.rbegin()[up];
      const int period = rhythm.drifts && address.area == Area::global ? 0 : rhythm.period;
      const std::int64_t iteration = iterations_.rbegin()[up];
      value += address.strides[up] * (period != 0 ? iteration % period : iteration);
    }
    return value + address.offset + address.scatter * random_.below(24);
  }

  void execute(const Block& block) {
    for (const Statement& statement : block) {
      std::visit([this](const auto& what) { execute(what); }, statement.what);
    }
  }

  void execute(const Access& access) {
    --accesses_left_;
    if (--accesses_to_stray_ == 0) random_ = Random(random_.below(1000));
    const format::Reference& reference = notes().references[access.reference];
    if (reference.storage == format::Storage::scalar) return emit(Op::scalar, access.reference);
    const Word address = evaluate(access.address);
    if (reference.size != 0) return emit(Op::access, access.reference, address);
    emit(Op::access_bytes, access.reference, address, random_.below(random_.one_of({9, 70})));
  }

  void sweep(const Loop& loop, std::int64_t count) {
    std::array parts{&loop.test, &loop.body};
    if (!loop.tests_at_top) std::ranges::reverse(parts);
    for (const Block* part : parts) {
      for (const Statement& statement : *part) {
        const auto& [reference, address] = std::get<Access>(statement.what);
        const bool is_scalar = notes().references[reference].storage == format::Storage::scalar;
        emit(Op::range, reference, is_scalar ? 0 : evaluate(address),
             is_scalar || address.strides.empty() ? 0 : address.strides[0]);
        accesses_left_ -= count;
      }
    }
    emit(Op::sweep, loop.loop, count);
    iterations_.back() += count;
  }

  Rhythm choose_rhythm(const Loop& loop) {
    if (loop.is_affine || repeating_percent_ == 0 || !random_.percent(repeating_percent_))
      return {};
    return {static_cast<std::uint64_t>(random_.below(1'000'000)), random_.one_of({1, 1, 1, 2, 3}),
            random_.one_of({1000, 1000, 5, 7}), random_.one_of({0, 0, 10}),
            drifting_percent_ > 0 && random_.percent(drifting_percent_)};
  }

  void keep_rhythm() {
    const auto [seed, period, stray_every, stray_percent, drifts] = rhythms_.back();
    const std::int64_t iteration = iterations_.back();
    if (period == 0) return;
    random_ = Random(seed + iteration % period);
    Random chance(seed * 1000 + iteration);
    if (chance.percent(stray_percent)) accesses_to_stray_ = chance.between(1, 30);
    if (iteration % stray_every == 0) accesses_to_stray_ = 1 + seed % 8;
  }

  /// Returns how the loop ends.
  Op iterate(const Loop& loop, std::int64_t trips) {
    // Mostly one sweep covers all that it can; otherwise sweeps and single iterations alternate.
    const bool is_piecewise = random_.percent(25);
    for (;; ++iterations_.back()) {
      keep_rhythm();
      if (loop.is_affine && (!is_piecewise || random_.percent(50))) {
        const std::int64_t left = trips - iterations_.back() - (loop.tests_at_top ? 0 : 1);
        sweep(loop, is_piecewise ? random_.between(0, left) : left);
      }
      if (loop.tests_at_top) {
        execute(loop.test);
        if (iterations_.back() == trips || accesses_left_ <= 0) return Op::loop_done;
      }
      // A later sweep then meets stamps of its own loop from another segment.
      if (loop.is_affine && is_piecewise && random_.percent(25)) {
        if (!loop.tests_at_top || loop.test.empty()) emit(Op::repeat);
      }
      execute(loop.body);
      if (random_.percent(loop.break_percent)) return Op::loop_break;
      if (!loop.tests_at_top) {
        execute(loop.test);
        if (iterations_.back() + 1 == trips || accesses_left_ <= 0) return Op::loop_last;
      }
      emit(Op::loop_next, loop.loop);
    }
  }

  void execute(const Loop& loop) {
    if (accesses_left_ <= 0) return;
    std::int64_t trips = loop.trips_vary ? random_.between(0, loop.trips) : loop.trips;
    rhythms_.push_back(choose_rhythm(loop));
    if (rhythms_.back().period != 0) trips = random_.between(3, random_.one_of({8, 40}));
    emit(Op::loop_enter, loop.loop);
    const Index outer = std::exchange(activations_.back().loop, loop.loop);
    const std::size_t depth = activations_.size();
    iterations_.push_back(0);
    const std::size_t loops = iterations_.size();
    const auto close = [&] {
      activations_.resize(depth);
      activations_.back().loop = outer;
      iterations_.resize(loops - 1);
      rhythms_.resize(loops - 1);
    };
    try {
      emit(iterate(loop, loop.tests_at_top ? trips : std::max<std::int64_t>(trips, 1)), loop.loop);
      close();
    } catch (const Unwind& unwind) {
      // The handler may also stand outside some loops of the function that made the call.
      close();
      if (unwind.token != activations_.back().token) throw;
      land(unwind);
    }
  }

  void activate(Index function) {
    activations_.push_back({function, activations_.size() + 1});
    emit(Op::enter, function, activations_.back().token, code_address(function));
    if (random_.percent(80)) emit(Op::local, 0, stack - 256 * activations_.size(), 64);
    execute(sketch_.bodies[function]);
    emit(Op::leave);
    activations_.pop_back();
  }

  void resume() {
    const auto [function, token, loop] = activations_.back();
    emit(Op::resume, function, token, loop);
  }

  void land(const Unwind& unwind) {
    if (activations_.back().loop != none && random_.percent(40)) throw unwind;
    resume();
  }

  void execute(const Call& call) {
    if (activations_.size() >= most_activations || accesses_left_ <= 0) return;
    if (call.kind == Call::Kind::indirect) {
      // Sometimes the target is a thunk or a wrapper that we cannot see.
      emit(Op::call_indirect, call.call, code_address(call.callee) + (random_.percent(20) ? 1 : 0));
    } else if (call.kind == Call::Kind::calling_back && random_.percent(50)) {
      emit(Op::call_indirect, call.call, code_address(call.callee));
    } else {
      emit(Op::call, call.call);
    }
    const std::size_t depth = activations_.size();
    try {
      if (call.kind != Call::Kind::opaque) activate(call.callee);
      if (call.kind == Call::Kind::calling_back && random_.percent(50)) activate(call.callee);
      if (call.kind != Call::Kind::direct || random_.percent(20)) resume();
    } catch (const Unwind& unwind) {
      activations_.resize(depth);
      if (unwind.token != activations_.back().token) throw;
      land(unwind);
    }
  }

  void execute(const Guard& guard) {
    if (random_.percent(guard.percent)) execute(guard.body);
  }

  void execute(const Lifetime& lifetime) {
    const int object = lifetime.address.object;
    if (lifetime.op == Op::release) {
      // Now and then of memory whose allocation the stream never saw.
      if (random_.percent(10)) return emit(Op::release, lifetime.reference, globals);
      emit(Op::release, lifetime.reference, heap_[object]);
      allocate(object);
    } else if (lifetime.op == Op::reallocate) {
      const Word old_address = std::exchange(heap_[object], heap_address(object));
      emit(Op::reallocate, 0, old_address, heap_[object], object_size());
    } else {
      const Word address = evaluate(lifetime.address);
      emit(lifetime.op, 0, address, object_size());
    }
  }

  void execute(const RegionStart& start) {
    emit(Op::region, start.region);
    for (Index at = 0; at < notes().model.regions[start.region].parameters.size(); ++at) {
      if (random_.percent(90)) emit(Op::parameter, at, random_.between(-8, 8));
    }
  }

  void execute(Oddity oddity) {
    switch (oddity) {
      case Oddity::repeat:
        return emit(Op::repeat);
      case Oddity::pause:
        is_paused_ = !is_paused_;
        return emit(is_paused_ ? Op::pause : Op::unpause);
      case Oddity::unwind:
        if (activations_.size() == 1) return;
        throw Unwind{activations_[random_.below(activations_.size() - 1)].token};
      case Oddity::resume:
        return visit_coroutine();
    }
  }

  /// Turns up in some loop of some function, makes the accesses that stand there, and comes back.
  void visit_coroutine() {
    const Index function = random_.below(sketch_.functions.size());
    activations_.push_back({function, activations_.size() + 1});
    const Index loop = random_.between(-1, std::ssize(notes().loops) - 1);
    activations_.back().loop = loop;
    resume();
    for (Index index = 0; index < notes().references.size(); ++index) {
      if (notes().references[index].place.loop == loop) execute(Access{index, {}});
    }
    activations_.pop_back();
    resume();
  }

  Random random_;
  const Sketch sketch_;
  int repeating_percent_;
  int drifting_percent_;
  std::int64_t accesses_left_;
  std::int64_t accesses_to_stray_ = 0;
  std::vector<Record> records_;
  std::vector<Activation> activations_;
  std::vector<std::int64_t> iterations_;  // of the open loops
  std::vector<Rhythm> rhythms_;
  std::array<Word, objects_in_area> heap_{};
  bool is_paused_ = false;
};

}  // namespace

Stream random_stream(const Shape& shape, std::uint64_t seed) { return Runner(shape, seed).run(); }

}  // namespace tbda::generator
