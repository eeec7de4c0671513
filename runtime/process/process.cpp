#include "runtime/process/process.h"

#include <unistd.h>

#include <atomic>
#include <utility>

#include "runtime/format/error.h"
#include "runtime/process/failure.h"
#include "runtime/process/lifetime.h"
#include "runtime/process/shared_mappings.h"

namespace tbda::process {
namespace {

struct Instance {
  std::mutex mutex;
  Process* process = nullptr;
  std::atomic<pid_t> owner = 0;
};

constinit Instance instance;
constinit const Settings* first_settings = nullptr;  // a forked child keeps them

}  // namespace

Process::Process(const Settings& settings)
    : destination_(settings),
      recorder_(settings.is_tracing ? make_tracer(destination_)
                                    : make_profiler(units_, destination_, settings)) {
  carry_on();
}

Process& Process::current() {
  const std::lock_guard lock(instance.mutex);
  if (first_settings == nullptr) {
    first_settings = new Settings(read_settings());
    watch_process();
  }
  if (instance.process == nullptr) {
    instance.process = new Process(*first_settings);
    instance.owner = getpid();
  }
  return *instance.process;
}

bool Process::is_started() { return instance.owner == getpid(); }

const Settings& Process::settings() { return *first_settings; }

void Process::abandon() { std::construct_at(&instance); }

void Process::add_unit(abi::Unit& unit) {
  const std::atomic_ref base(unit.script_base);
  if (base.load() != 0) return;
  // No script has such a number, so a refused unit ends the stream of each thread that runs it.
  std::uint32_t first_script = abi::script_number(~abi::Word{0}) / 2;
  attempt(*recorder_, [&] {
    if (unit.abi_version != abi::version) {
      throw Error("a part of the program was built with another version of TBDA; rebuild it");
    }
    first_script = units_.add({unit.notes, unit.notes_size}, {unit.scripts, unit.scripts_size});
  });
  base.store(abi::head({}, abi::script_index(first_script, 0)));
}

Stream& Process::open_stream(std::span<abi::Word> words) {
  const std::lock_guard lock(mutex_);
  ++opened_streams_;
  return streams_.emplace_back(*recorder_, words);
}

void Process::close_stream(Stream& stream) {
  const std::lock_guard lock(mutex_);
  note_sharing(stream);
  stream.close();
  streams_.remove_if([&](const Stream& other) { return &other == &stream; });
}

void Process::offer_second_core(Stream& stream) {
  // The child of a fork gets none.
  static const pid_t first_process = getpid();
  if (first_settings->has_second_core && gettid() == first_process) {
    stream.start_relay();
  }
}

void Process::give_up_second_core() {
  const std::lock_guard lock(mutex_);
  for (Stream& stream : streams_) stream.stop_relay();
}

void Process::note_pause() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(has_paused_, true)) return;
  attempt(*recorder_, [&] { recorder_->add_gap("the program paused profiling"); });
}

void Process::note_death(int signal) {
  const std::lock_guard lock(mutex_);
  for (Stream& stream : streams_) {
    stream.add({head(abi::Op::death, stream.thread() == gettid() ? signal : 0)});
  }
}

void Process::note_shared(abi::Word address, abi::Word size) {
  const std::lock_guard lock(mutex_);
  for (Stream& stream : streams_) stream.add({head(abi::Op::shared), address, size});
}

void Process::note_sharing(Stream& stream) const {
  if (opened_streams_ > 1 || has_had_shared_mappings()) stream.add({head(abi::Op::peers)});
  for_each_shared_mapping([&](abi::Word address, abi::Word size) {
    stream.add({head(abi::Op::shared), address, size});
  });
}

void Process::save(bool is_complete) {
  const std::lock_guard lock(mutex_);
  for (Stream& stream : streams_) note_sharing(stream);
  std::list<std::unique_lock<std::mutex>> held;
  for (Stream& stream : streams_) held.push_back(stream.checkpoint(is_complete));
  attempt(*recorder_, [&] {
    report_lack_of_memory(*recorder_);
    recorder_->save(is_complete);
    if (is_complete) destination_.mark_finished();
  });
}

void Process::carry_on() {
  attempt(*recorder_, [&] { destination_.mark_running(); });
}

}  // namespace tbda::process
