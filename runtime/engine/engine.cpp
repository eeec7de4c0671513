#include "runtime/engine/engine.h"

#include <utility>

#include "runtime/engine/inspection.h"
#include "runtime/engine/interpreter.h"
#include "runtime/engine/repetition/repetitions.h"

namespace tbda::engine {

struct Engine::Parts {
  Parts(FunctionLookup lookup, Options given)
      : options(std::move(given)),
        interpreter(std::move(lookup), options),
        repetitions(interpreter, options) {}

  void settle() {
    if (std::exchange(has_failed, true)) return;
    repetitions.settle();
    has_failed = false;
  }

  Options options;
  Interpreter interpreter;
  Repetitions repetitions;
  bool has_failed = false;
};

Engine::Engine(FunctionLookup lookup, Options options)
    : parts_(std::make_unique<Parts>(std::move(lookup), std::move(options))) {}

Engine::~Engine() = default;

void Engine::consume(std::span<const abi::Word> records) {
  if (std::exchange(parts_->has_failed, true)) return;
  parts_->repetitions.consume(records);
  if (parts_->options.tuning.checks_invariants) check_invariants(parts_->interpreter.state());
  parts_->has_failed = false;
}

void Engine::prefault() { parts_->interpreter.state().shadow.prefault(); }

void Engine::forget_memory() {
  parts_->settle();
  State& state = parts_->interpreter.state();
  ++state.irregularities;
  state.shadow.forget_all();
}

format::Profile Engine::profile(bool is_cut_short) {
  parts_->settle();
  return parts_->interpreter.profile(is_cut_short || parts_->has_failed);
}

bool Engine::wants_accesses() const { return parts_->interpreter.wants_accesses(); }

bool Engine::is_skipping() const { return parts_->repetitions.is_skipping(); }

std::uint64_t Engine::skipped_work() const { return parts_->repetitions.skipped_work(); }

std::uint64_t Engine::distributed_work() const { return parts_->repetitions.distributed_work(); }

std::string Engine::whereabouts() const {
  const Timeline& timeline = parts_->interpreter.state().timeline;
  if (timeline.depth() == 0) return "outside of any loop";
  const OpenLoop& loop = timeline.loop(1);
  const format::Function& function = *loop.context->notes;
  const format::Location& at = function.loops[loop.context->counts.loop].location;
  const std::int64_t skipped = timeline.depth() == 1 ? parts_->repetitions.skipped_iterations() : 0;
  return "in iteration " + std::to_string(loop.iteration + skipped + 1) + " of the loop at " +
         function.files[at.file].name + ":" + std::to_string(at.line);
}

std::string Engine::dump() {
  parts_->settle();
  return describe(parts_->interpreter.state());
}

}  // namespace tbda::engine
