// One thread's run of some iterations, without an effect until it is committed.
//
// Stores go to a buffer. A load is checked in one of two ways once all earlier chunks have
// committed. A logged load must find the value that it read still in memory. Of any other, only
// the hull of its addresses is kept, which must lie clear of all that the loop has stored; if it
// does not, that load is logged from then on. A chunk that passes has read just what the serial
// loop would have.
#pragma once

#include <csetjmp>
#include <string_view>

#include "runtime/speculation/abi.h"
#include "runtime/speculation/floating_point.h"
#include "runtime/speculation/memory.h"
#include "runtime/speculation/order.h"

namespace tbda::speculation {

/// What the chunks of a loop share.
struct Loop {
  Body body;
  void* variables;
  std::string_view sites;
  const std::fenv_t environment;  // the program's, at the start
  Order order{};
  // For the chunk whose turn it is.
  std::vector<Hull> stored = std::vector<Hull>(sites.size());  // by site
  int error_number = 0;                                        // what `errno` was last set to
  std::fenv_t raised{};  // the flags of all that has been committed
};

enum class Outcome : std::uint8_t {
  valid,
  stale,      // it read what the serial loop would not have
  stuck,      // it faulted, left the loop or outgrew its buffer, and not because of stale data
  cancelled,  // an earlier chunk has closed the order
};

class Chunk {
 public:
  explicit Chunk(Loop& loop);

  /// Returns in the turn of `first`, unless cancelled.
  Outcome run(std::uint64_t first, std::uint64_t count);
  /// After a valid run. Returns the number of its iterations.
  std::uint64_t commit();

  /// The chunk whose body the calling thread is in, or null.
  static Chunk* running();

  // For the body.
  void load(std::size_t site, Address from, std::byte* value, std::size_t size);
  void store(std::size_t site, Address to, const std::byte* value, std::size_t size);
  void defer(void (*update)(void*, const void*), void* variable, const void* operand,
             std::size_t size);
  void poll();
  [[noreturn]] void abandon(Outcome outcome);

 private:
  struct Site {
    SiteKind kind;
    Hull hull{};  // of a store in this run, of a load in all runs
  };
  struct Deferred {
    void (*update)(void*, const void*);
    void* variable;
    std::max_align_t operand;
  };

  void run_body(std::uint64_t count);
  bool validate();
  bool is_stored_to(const Hull& hull) const;

  Loop& loop_;
  std::vector<Site> sites_;
  std::vector<Window> windows_;
  std::vector<std::size_t> store_sites_;

  std::uint64_t first_ = 0;
  std::uint64_t completed_ = 0;
  Outcome outcome_ = Outcome::valid;
  int error_number_ = 0;
  std::fenv_t raised_{};
  WriteBuffer writes_;
  std::vector<Word> reads_;
  std::vector<Deferred> deferred_;
  Hull frames_;  // the part of the stack with the body's locals, which die with the run
  sigjmp_buf exit_{};
};

}  // namespace tbda::speculation
