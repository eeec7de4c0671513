// What the threads of a process share. It is used only within `run_privately`, and never destroyed:
// other threads run on while the process exits.
#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <span>

#include "runtime/abi/hooks.h"
#include "runtime/process/destination.h"
#include "runtime/process/recorder.h"
#include "runtime/process/settings.h"
#include "runtime/process/stream.h"
#include "runtime/process/units.h"

namespace tbda::process {

class Process {
 public:
  /// Makes it at the first call.
  static Process& current();

  /// Whether instrumented code has come into this very process. The child of a `vfork` shares the
  /// memory of one in which it has, and must leave that alone.
  static bool is_started();

  /// Once it has started, also outside of `run_privately`.
  static const Settings& settings();

  /// For the child of a fork, which starts afresh at its first event.
  static void abandon();

  void add_unit(abi::Unit& unit);

  Stream& open_stream(std::span<abi::Word> words);
  void close_stream(Stream& stream);

  /// From a unit's constructor, where a thread can safely be made. Only the first call counts, and
  /// only on the main thread.
  static void offer_second_core(Stream& stream);
  void give_up_second_core();

  /// A dependence may hide in a pause, so the profile is partial.
  void note_pause();

  /// The calling thread has got a fatal signal.
  void note_death(int signal);

  /// Whatever the threads last wrote to these bytes went to a shared mapping.
  void note_shared(abi::Word address, abi::Word size);

  /// Writes everything so far. All goes on as before, and a later call writes it again.
  void save(bool is_complete);

  /// After a complete `save` that turned out not to be the last.
  void carry_on();

 private:
  explicit Process(const Settings& settings);

  void note_sharing(Stream& stream) const;

  Units units_;
  Destination destination_;
  std::unique_ptr<Recorder> recorder_;
  std::mutex mutex_;
  std::list<Stream> streams_;
  std::size_t opened_streams_ = 0;
  bool has_paused_ = false;
};

}  // namespace tbda::process
