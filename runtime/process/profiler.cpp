// Runs an engine for each thread, and merges what they found.
#include <unistd.h>

#include <atomic>
#include <mutex>
#include <utility>

#include "runtime/engine/engine.h"
#include "runtime/format/codec.h"
#include "runtime/format/file.h"
#include "runtime/format/merge.h"
#include "runtime/openmp/records.h"
#include "runtime/process/arena.h"
#include "runtime/process/pace.h"
#include "runtime/process/recorder.h"
#include "runtime/process/warning.h"
#include "runtime/races/dispatcher.h"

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
  /// The companion of an `Analysis`.
  class RaceCheck final : public Consumer {
   public:
    RaceCheck(races::Dispatcher& dispatcher, std::size_t memory_limit)
        : dispatcher_(dispatcher), memory_limit_(memory_limit) {}

    void consume(std::span<const abi::Word> records) override {
      const MemoryLimit limit(memory_limit_);
      dispatcher_.check(records);
    }

    void checkpoint(bool /*is_complete*/) override {}
    void close() override {}

   private:
    races::Dispatcher& dispatcher_;
    std::size_t memory_limit_;
  };

  class Analysis final : public Consumer {
   public:
    explicit Analysis(Profiler& owner)
        : owner_(owner),
          pace_(owner.settings_.budget.value_or(0)),
          engine_(lookup(), options()),
          dispatcher_(lookup(), options()) {}

    std::unique_ptr<Consumer> open_companion() override {
      if (!openmp::has_records) return nullptr;
      return std::make_unique<RaceCheck>(dispatcher_, owner_.settings_.memory_limit);
    }

    void consume(std::span<const abi::Word> records) override {
      const MemoryLimit limit(owner_.settings_.memory_limit);
      engine_.consume(openmp::has_records ? dispatcher_.sift(records) : records);
      wants_accesses_ = engine_.wants_accesses();
      is_quick_ = engine_.is_skipping();
      owner_.show_progress(engine_);
    }

    void note_arrival(std::size_t words) override { pace_.arrive(words); }
    void note_departure() override { pace_.depart(); }
    void assist() override { engine_.prefault(); }
    bool wants_accesses() const override { return wants_accesses_; }
    bool is_quick() const override { return is_quick_; }

    void checkpoint(bool is_complete) override { add_to(owner_.running_, is_complete); }
    void close() override { add_to(owner_.ended_, true); }

   private:
    engine::FunctionLookup lookup() const {
      return [&units = owner_.units_](std::uint32_t number) { return units.find(number); };
    }

    engine::Options options() const {
      engine::Options chosen{.scripts = Units::find_script,
                             .selection = owner_.settings_.selection};
      if (owner_.settings_.budget) {
        chosen.budget = {monotonic_time,
                         [this](double spent) { return pace_.seconds_left(spent); }};
      }
      return chosen;
    }

    void add_to(format::Merger& merger, bool is_complete) {
      const format::Profile profile = engine_.profile(!is_complete);
      const std::lock_guard lock(owner_.mutex_);
      merger.add(profile);
      dispatcher_.add_to(merger);
    }

    Profiler& owner_;
    Pace pace_;
    engine::Engine engine_;
    races::Dispatcher dispatcher_;
    std::atomic<bool> wants_accesses_ = true;
    std::atomic<bool> is_quick_ = false;
  };

  /// In whole lines, since the program writes to the same terminal; and less and less often.
  void show_progress(const engine::Engine& engine) {
    const double elapsed = monotonic_time() - start_;
    double due = next_progress_;
    if (elapsed < due ||
        !next_progress_.compare_exchange_strong(due, elapsed + std::min(elapsed, longest_silence)))
      return;
    if (!settings_.spool.empty() && isatty(STDERR_FILENO) == 1)
      warn("after " + std::to_string(static_cast<long>(elapsed)) + " s the program is " +
           engine.whereabouts());
  }

  static constexpr double first_silence = 5;
  static constexpr double longest_silence = 60;

  const Units& units_;
  Destination& destination_;
  const Settings& settings_;
  std::mutex mutex_;
  format::Merger ended_;
  format::Merger running_;
  double start_ = monotonic_time();
  std::atomic<double> next_progress_ = first_silence;
};

}  // namespace

std::unique_ptr<Recorder> make_profiler(const Units& units, Destination& destination,
                                        const Settings& settings) {
  return std::make_unique<Profiler>(units, destination, settings);
}

}  // namespace tbda::process
