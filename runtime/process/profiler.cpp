// Runs an engine for each thread, and merges what they found.
#include <mutex>
#include <utility>

#include "runtime/engine/engine.h"
#include "runtime/format/codec.h"
#include "runtime/format/file.h"
#include "runtime/format/merge.h"
#include "runtime/process/arena.h"
#include "runtime/process/recorder.h"

namespace tbda::process {
namespace {

class Profiler final : public Recorder {
 public:
  Profiler(const Units& units, Destination& destination, const Settings& settings)
      : units_(units), destination_(destination), settings_(settings) {
    if (!settings.selection.is_everything()) ended_.add_gap(settings.selection.gap());
  }

  std::unique_ptr<Consumer> open_stream() override { return std::make_unique<Analysis>(*this); }

  void add_gap(const std::string& reason) override {
    const std::lock_guard lock(mutex_);
    ended_.add_gap(reason);
  }

  void save(bool is_complete) override {
    const std::lock_guard lock(mutex_);
    format::Merger all = std::exchange(running_, {});
    all.add(ended_.result());
    for (std::uint32_t number = 0; const auto* function = units_.find(number); ++number) {
      all.add(*function);
    }
    if (!is_complete) all.add_gap("the profile was flushed before the program ended");
    format::write_file(destination_.path(), format::encode_profile(all.result()));
  }

 private:
  class Analysis final : public Consumer {
   public:
    explicit Analysis(Profiler& owner)
        : owner_(owner),
          engine_([&owner](std::uint32_t number) { return owner.units_.find(number); },
                  format::Pairs::direct, owner.settings_.selection) {}

    void consume(std::span<const abi::Word> records) override {
      const MemoryLimit limit(owner_.settings_.memory_limit);
      engine_.consume(records);
    }

    void checkpoint() override { add_to(owner_.running_); }
    void close() override { add_to(owner_.ended_); }

   private:
    void add_to(format::Merger& merger) {
      const format::Profile profile = engine_.profile();
      const std::lock_guard lock(owner_.mutex_);
      merger.add(profile);
    }

    Profiler& owner_;
    engine::Engine engine_;
  };

  const Units& units_;
  Destination& destination_;
  const Settings& settings_;
  std::mutex mutex_;
  format::Merger ended_;
  format::Merger running_;
};

}  // namespace

std::unique_ptr<Recorder> make_profiler(const Units& units, Destination& destination,
                                        const Settings& settings) {
  return std::make_unique<Profiler>(units, destination, settings);
}

}  // namespace tbda::process
