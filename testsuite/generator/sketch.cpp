#include "testsuite/generator/sketch.h"

#include <string>

namespace tbda::generator {
namespace {

using abi::Op;
using format::none;

std::string function_name(Index function) { return "f" + std::to_string(function); }

class Sketcher {
 public:
  Sketcher(const Shape& shape, Random& random) : shape_(shape), random_(random) {}

  Sketch run() {
    Sketch sketch;
    for (function_ = 0; function_ < function_count_; ++function_) {
      notes_ = {};
      notes_.identity = function_ + 1;
      notes_.name = function_name(function_);
      notes_.symbols = {notes_.name};
      notes_.files = {{"sketch.c", "/sketch.c"}};
      notes_.has_thunks = random_.percent(20);
      sketch.bodies.push_back(nest(function_ == 0 ? shape_.outer_loops : 0));
      sketch.functions.push_back(notes_);
    }
    return sketch;
  }

 private:
  /// Each sketch leaves out half of the features: in a mixture of all, few get far.
  int sometimes(int percent) { return random_.percent(50) ? percent : 0; }

  format::Place place() const { return {.location = {}, .loop = loop_}; }

  Index open_loop() {
    notes_.loops.emplace_back().parent = loop_;
    return loop_ = notes_.loops.size() - 1;
  }

  Index add_reference(bool is_write, std::uint64_t size) {
    format::Reference& reference = notes_.references.emplace_back();
    reference.place = place();
    reference.is_write = is_write;
    reference.size = size;
    return notes_.references.size() - 1;
  }

  Address address(std::int64_t size) {
    Address address;
    if (random_.percent(lifetimes_ * 5)) address.area = random_.one_of({Area::heap, Area::frame});
    address.object = random_.percent(70) ? 0 : random_.below(objects_in_area);
    const std::int64_t unit = random_.percent(misaligned_) ? 1 : size;
    address.offset = unit * (random_.percent(90) ? random_.below(4) : random_.below(trips_ + 1));
    if (random_.percent(invariants_)) return address;
    const std::int64_t stride =
        random_.percent(strided_) ? random_.one_of({-1, -1, 2, -2, 3, 8, 65, 0}) : 1;
    if (stride < 0 && random_.percent(70)) address.offset -= stride * unit * trips_;
    address.strides = {stride * unit, size * random_.one_of<std::int64_t>({0, 0, 1, -1, trips_}),
                       size * random_.one_of({0, 0, 0, 1, 16})};
    return address;
  }

  Access access(bool is_affine) {
    const std::int64_t size =
        random_.percent(mixed_widths_) ? random_.one_of({1, 2, 3, 4, 8, 16, 24}) : width_;
    Access access{add_reference(random_.percent(40), size), address(size)};
    format::Reference& reference = notes_.references.back();
    if (random_.percent(scalars_)) {
      reference.storage = format::Storage::scalar;
      reference.slot = random_.below(std::min<Index>(notes_.scalar_slots + 1, 3));
      notes_.scalar_slots = std::max(notes_.scalar_slots, reference.slot + 1);
    } else if (!is_affine) {
      if (random_.percent(scattered_)) access.address.scatter = size;
      if (random_.percent(mixed_widths_ / 3)) reference.size = 0;
    }
    return access;
  }

  /// A read and then a write of one place.
  void add_update(Block& block, bool is_affine, bool is_step) {
    Access read = access(is_affine);
    if (is_step) read.address.strides.clear();
    format::Reference reference = notes_.references.back();
    reference.is_step = is_step;
    reference.is_write = false;
    notes_.references.back() = reference;
    reference.is_write = true;
    notes_.references.push_back(reference);
    block.push_back({read});
    block.push_back({Access{read.reference + 1, read.address}});
  }

  /// More references to the place of the latest: reads, and perhaps a write after them.
  void add_rereads(Block& block) {
    const Access latest = std::get<Access>(block.back().what);
    format::Reference reference = notes_.references[latest.reference];
    for (int count = random_.between(2, 4); count > 0; --count) {
      reference.is_write = count == 1 && random_.percent(40);
      block.push_back({Access{static_cast<Index>(notes_.references.size()), latest.address}});
      notes_.references.push_back(reference);
    }
  }

  Block accesses(int count, bool is_affine) {
    Block block;
    while (count-- > 0) {
      if (random_.percent(15)) {
        add_update(block, is_affine, false);
      } else {
        block.push_back({access(is_affine)});
      }
      if (is_affine && random_.percent(15)) add_rereads(block);
    }
    return block;
  }

  Loop loop(int depth) {
    Loop loop;
    loop.loop = open_loop();
    const bool is_inner = depth + 1 == shape_.loop_depth || random_.percent(40);
    loop.is_affine = is_inner && random_.percent(shape_.affine_percent);
    loop.trips = !is_inner             ? random_.between(1, shape_.outer_trips)
                 : random_.percent(70) ? trips_
                                       : random_.between(0, shape_.inner_trips);
    loop.trips_vary = random_.percent(25);
    loop.tests_at_top = random_.percent(80);
    loop.break_percent = random_.percent(30) ? jumps_ * 4 : 0;
    loop.test = accesses(random_.percent(20) ? 1 : 0, loop.is_affine);
    loop.body = loop.is_affine ? accesses(random_.between(0, 4), true)
                               : block(is_inner ? shape_.loop_depth : depth + 1);
    if (random_.percent(steps_)) add_update(loop.body, loop.is_affine, true);
    loop_ = notes_.loops[loop.loop].parent;
    return loop;
  }

  Call call() {
    using enum Call::Kind;
    Call call{static_cast<Index>(notes_.calls.size()),
              random_.one_of({direct, direct, direct, indirect, opaque, calling_back}),
              static_cast<Index>(random_.between(recurses_ ? 0 : function_ + 1, function_count_))};
    if (call.callee == function_count_) call.kind = opaque;
    format::Call& noted = notes_.calls.emplace_back();
    noted.place = place();
    noted.is_virtual = call.kind == indirect && random_.percent(50);
    if (call.kind != indirect) {
      noted.symbol = call.kind == direct ? function_name(call.callee) : "unseen";
    }
    return call;
  }

  Lifetime lifetime() {
    Lifetime lifetime;
    lifetime.op = random_.one_of(
        {Op::forget, Op::local, Op::stack_allocate, Op::release, Op::release, Op::reallocate});
    lifetime.address = address(width_);
    if (lifetime.op == Op::release && random_.percent(80)) {
      lifetime.reference = add_reference(true, 0);
    }
    return lifetime;
  }

  RegionStart region() {
    notes_.model.regions.emplace_back().parameters.resize(random_.below(4));
    for (auto& parameter : notes_.model.regions.back().parameters) {
      parameter.is_base = random_.percent(25);
    }
    return {static_cast<Index>(notes_.model.regions.size() - 1)};
  }

  Block block(int depth) {
    Block made;
    const auto add = [&](auto what) { made.push_back({std::move(what)}); };
    const auto add_rarely = [&](Oddity oddity) { add(Guard{20, {{oddity}}}); };
    for (int count = random_.between(depth == 0 ? 2 : 1, 4); count > 0; --count) {
      if (random_.percent(regions_)) add(region());
      if (random_.percent(lifetimes_)) add(lifetime());
      if (random_.percent(jumps_)) add_rarely(random_.one_of({Oddity::unwind, Oddity::resume}));
      if (random_.percent(pauses_)) add_rarely(random_.one_of({Oddity::repeat, Oddity::pause}));
      if (random_.percent(guards_)) add(Guard{random_.one_of({5, 50, 95}), accesses(2, false)});
      if (function_count_ > 1 && random_.percent(25)) add(call());
      if (depth < shape_.loop_depth && random_.percent(depth == 0 ? 75 : 50)) {
        add(loop(depth));
      } else {
        for (Statement& statement : accesses(1, false)) made.push_back(std::move(statement));
      }
    }
    return made;
  }

  Block nest(int loops) {
    if (loops == 0) return block(0);
    Loop loop;
    loop.loop = open_loop();
    loop.trips = random_.percent(5) ? 2 : 1;
    loop.body = nest(loops - 1);
    loop_ = notes_.loops[loop.loop].parent;
    Block made{{std::move(loop)}};
    if (random_.percent(20)) made.push_back({access(false)});
    return made;
  }

  const Shape& shape_;
  Random& random_;

  const Index function_count_ = random_.between(1, shape_.functions);
  const bool recurses_ = random_.percent(40);
  const std::int64_t width_ = random_.one_of({1, 2, 4, 4, 8, 8, 8, 16});
  const std::int64_t trips_ = random_.between((shape_.inner_trips + 1) / 2, shape_.inner_trips);
  const int invariants_ = random_.one_of({5, 20, 50});
  const int mixed_widths_ = sometimes(40);
  const int misaligned_ = sometimes(sometimes(30));
  const int strided_ = sometimes(50);
  const int scattered_ = sometimes(25);
  const int scalars_ = sometimes(25);
  const int steps_ = sometimes(50);
  const int guards_ = sometimes(25);
  const int lifetimes_ = sometimes(12);
  const int regions_ = sometimes(15);
  const int jumps_ = sometimes(6);
  const int pauses_ = sometimes(sometimes(10));

  Index function_ = 0;
  format::Function notes_;
  Index loop_ = none;
};

}  // namespace

Sketch random_sketch(const Shape& shape, Random& random) { return Sketcher(shape, random).run(); }

}  // namespace tbda::generator
