#include "runtime/speculation/attempt.h"

#include <chrono>
#include <utility>

#include "runtime/speculation/faults.h"

// libgomp's own entry point, since `#pragma omp parallel` would hand the team its data in a way
// that ThreadSanitizer cannot follow.
extern "C" void GOMP_parallel(  // NOLINT(readability-identifier-naming)
    void (*work)(void*), void* data, unsigned threads, unsigned flags);

namespace tbda::speculation {
namespace {

// In nanoseconds of the serial loop. A short chunk loses little when it is squashed, and a long
// one spreads the cost of passing the turn.
constexpr double shortest_chunk = 4e3;
constexpr double longest_chunk = 100e3;

/// How far an attempt may fall behind the serial loop: enough to wake the team.
constexpr double allowed_lag = 1e6;
/// How much of an earlier gain may be spent on a bad stretch, or on a thread that lost its core.
constexpr double longest_lead = 20e6;

}  // namespace

std::uint64_t nanoseconds_now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Attempt::Attempt(Loop& loop, double serial_cost, std::uint64_t fixed_size)
    : loop_(loop),
      serial_cost_(serial_cost),
      is_fixed_(fixed_size != 0),
      chunk_size_(is_fixed_ ? fixed_size : iterations_in(shortest_chunk)) {}

std::uint64_t Attempt::iterations_in(double nanoseconds) const {
  return 1 + static_cast<std::uint64_t>(nanoseconds / serial_cost_);
}

Tally Attempt::run() {
  const FaultHandlers handlers;
  checked_at_ = nanoseconds_now();

  static std::atomic<Attempt*> current;
  current.store(this, std::memory_order_release);
  GOMP_parallel([](void*) { current.load(std::memory_order_acquire)->work(); }, nullptr, 0, 0);
  const int threads = workers_done_.load(std::memory_order_acquire);
  tally_.threads = threads;
  return tally_;
}

void Attempt::work() {
  const FaultsUnblocked unblocked;
  std::fenv_t own;
  std::feholdexcept(&own);
  Chunk chunk(loop_);
  while (run_next(chunk)) {
  }
  std::fesetenv(&own);
  workers_done_.fetch_add(1, std::memory_order_release);
}

/// Returns whether the attempt goes on.
bool Attempt::run_next(Chunk& chunk) {
  const std::uint64_t count = chunk_size_.load(std::memory_order_relaxed);
  const std::uint64_t first = loop_.order.claim(count);
  Outcome outcome = chunk.run(first, count);
  if (outcome == Outcome::cancelled) return false;
  resize_chunks(outcome == Outcome::stale);
  // Now that memory stands still, a run is stale only by a load that the next run will log.
  for (; outcome == Outcome::stale; outcome = chunk.run(first, count)) ++tally_.squashes;

  const bool goes_on = settle(chunk, outcome, count);
  if (goes_on) {
    loop_.order.pass_to(first + count);
  } else {
    loop_.order.close();
  }
  return goes_on;
}

/// Commits the chunk if it can be. Returns whether the attempt goes on.
bool Attempt::settle(Chunk& chunk, Outcome outcome, std::uint64_t count) {
  tally_.chunk_size = count;
  if (outcome == Outcome::stuck) {
    tally_.ending = Ending::stuck;
    return false;
  }
  const std::uint64_t completed = chunk.commit();
  tally_.iterations += completed;
  ++tally_.chunks;
  if (completed < count) return false;
  if (is_fixed_ || is_paying(completed)) return true;
  tally_.ending = Ending::too_slow;
  return false;
}

void Attempt::resize_chunks(bool was_squashed) {
  if (is_fixed_) return;
  const std::uint64_t size = chunk_size_.load(std::memory_order_relaxed);
  const std::uint64_t wanted = was_squashed ? size / 2 : size + size / 32 + 1;
  chunk_size_.store(std::clamp(wanted, iterations_in(shortest_chunk), iterations_in(longest_chunk)),
                    std::memory_order_relaxed);
}

bool Attempt::is_paying(std::uint64_t committed) {
  const std::uint64_t now = nanoseconds_now();
  const auto spent = static_cast<double>(now - std::exchange(checked_at_, now));
  lead_ = std::min(lead_ + static_cast<double>(committed) * serial_cost_ - spent, longest_lead);
  return lead_ > -(allowed_lag + 2 * serial_cost_);
}

}  // namespace tbda::speculation
