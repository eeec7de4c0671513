// What becomes of a process's events: a profile, or a trace.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "runtime/abi/event.h"
#include "runtime/process/destination.h"
#include "runtime/process/settings.h"
#include "runtime/process/units.h"

namespace tbda::process {

/// Takes the records of one thread. It is called by one thread at a time, though not always that.
class Consumer {
 public:
  virtual ~Consumer() = default;

  /// After an exception only `close` may follow.
  virtual void consume(std::span<const abi::Word> records) = 0;

  /// Makes everything so far part of the recorder's next `save`.
  virtual void checkpoint(bool is_complete) = 0;

  /// Makes everything part of every later `save`.
  virtual void close() = 0;

  // These are for the program's thread, and may come during a `consume`.

  /// Another consumer that is to get all records from now on, for work that can run beside this
  /// one's. Null as long as there is none. This one saves the results of both.
  virtual std::unique_ptr<Consumer> open_companion() { return nullptr; }

  /// It brings so many words, and later goes back to the program.
  virtual void note_arrival(std::size_t /*words*/) {}
  virtual void note_departure() {}
  /// It waits for a `consume`, and has time to spare.
  virtual void assist() {}
  virtual bool wants_accesses() const { return true; }
  /// Whether to consume records now takes less than to hand them to another core.
  virtual bool is_quick() const { return false; }
};

/// For use from any thread.
class Recorder {
 public:
  virtual ~Recorder() = default;

  virtual std::unique_ptr<Consumer> open_stream() = 0;
  virtual void add_gap(const std::string& reason) = 0;

  /// Writes the file. `is_complete` says that the process may now vanish without loss.
  virtual void save(bool is_complete) = 0;
};

std::unique_ptr<Recorder> make_profiler(const Units& units, Destination& destination,
                                        const Settings& settings);
std::unique_ptr<Recorder> make_tracer(Destination& destination);

}  // namespace tbda::process
