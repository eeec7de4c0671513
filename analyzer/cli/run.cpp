#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "analyzer/cli/command.h"
#include "analyzer/cli/overwriting.h"
#include "analyzer/cli/results.h"
#include "analyzer/recording/ranks.h"
#include "analyzer/recording/replay.h"
#include "analyzer/recording/spool.h"
#include "analyzer/recording/supervision.h"
#include "runtime/abi/environment.h"
#include "runtime/format/file.h"
#include "runtime/format/selection.h"

namespace tbda::cli {
namespace {

namespace fs = std::filesystem;
using recording::Spool;

constexpr double least_budget = 1.1;
constexpr double most_budget = 1000;

class Run final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Run a program that was built with `tbda cc`, and write its profile");
    options.text("-o,--output", "PROFILE", profile_, "The default is PROGRAM.tbda");
    options.text("--trace", "TRACE", trace_,
                 "Record the events for `tbda analyze`; a profile is then written only with -o");
    options.number("--memory-limit", "MIB", memory_limit_,
                   "For the analysis of each process; the default is half of the memory");
    options.real("--budget", "FACTOR", budget_, least_budget, most_budget,
                 "Take about so many times the program's own time, by watching windows of it");
    options.texts("--only", "NAME", only_,
                  "Observe only the loops of a function or a file, or the one at FILE:LINE");
    options.number("--sample", "N", sample_,
                   "Observe one in N invocations of those loops, or else of all inner loops");
    options.rest("PROGRAM", words_, "The program and its arguments");
    options.example("tbda run -o app.tbda -- ./app input.txt");
    options.example("tbda run --budget 3 -- ./app large_input.txt");
    options.example("tbda run --trace app.trace -- ./app");
    options.example("tbda run --only solver.c:120 --sample 10 -- ./app");
  }

  int run() override {
    check_numbers_and_names();
    settle_outputs();
    int status = 0;
    {
      // A trace may be large, and is renamed rather than copied.
      Spool spool(trace_.empty() ? temporary_folder()
                                 : fs::weakly_canonical(fs::absolute(trace_)).parent_path());
      set_environment(spool);
      status = recording::supervise(words_, spool);
      try {
        store(spool);
      } catch (const std::exception& failure) {
        if (status == 0) throw;
        fmt::print(stderr, "tbda: {}\n", failure.what());
      }
    }
    return recording::end_like(status);
  }

 private:
  static fs::path temporary_folder() {
    const char* folder = std::getenv("TMPDIR");
    return folder != nullptr && *folder != '\0' ? folder : "/tmp";
  }

  void check_numbers_and_names() const {
    if (memory_limit_ == 0U) throw Error("--memory-limit must be at least 1");
    if (sample_ == 0U) throw Error("--sample must be at least 1");
    if (std::ranges::count(only_, "") > 0) throw Error("--only needs a name");
    if (budget_ != 0 && (sample_ || !only_.empty()))
      throw Error("--budget chooses what to observe by itself; leave out --only and --sample");
    if (!trace_.empty() && (budget_ != 0 || sample_ || !only_.empty())) {
      throw Error("a trace holds every event; use --budget, --only and --sample without --trace");
    }
  }

  void settle_outputs() {
    if (profile_.empty() && trace_.empty()) {
      profile_ = fs::path(words_[0]).filename().string() + ".tbda";
    }
    for (std::string* output : {&profile_, &trace_}) {
      if (output->empty()) continue;
      *output = recording::named_for_rank(*output);
      check_output(*output, words_[0]);
    }
    if (trace_.empty()) return;
    if (format::is_stream(trace_))
      throw Error("cannot write a trace to " + trace_ + "; name a plain file");
    const auto place = [](const std::string& path) {
      return fs::weakly_canonical(fs::absolute(path));
    };
    if (!profile_.empty() && !format::is_stream(profile_) && place(profile_) == place(trace_)) {
      throw Error("the profile would overwrite " + trace_ + "; give it another name");
    }
  }

  void set_environment(const Spool& spool) const {
    // A team runs one thread at a time, so one that spins only takes a core from the analysis.
    setenv("GOMP_SPINCOUNT", "0", 0);
    unsetenv(abi::trace_spool_variable);  // of a `tbda run` around this one
    setenv(trace_.empty() ? abi::profile_spool_variable : abi::trace_spool_variable,
           spool.folder().c_str(), 1);
    if (memory_limit_)
      setenv(abi::memory_limit_variable, std::to_string(*memory_limit_).c_str(), 1);
    if (budget_ != 0) setenv(abi::budget_variable, fmt::format("{:.0f}", 100 * budget_).c_str(), 1);
    if (sample_) setenv(abi::sample_variable, std::to_string(*sample_).c_str(), 1);
    if (!only_.empty())
      setenv(abi::only_variable, fmt::format("{}", fmt::join(only_, "\n")).c_str(), 1);
  }

  void store(Spool& spool) const {
    if (spool.is_empty()) {
      throw Error(
          words_[0] +
          " ran no instrumented code, so there is no profile; compile and link it with `tbda cc`");
    }
    bool is_stored = false;
    try {
      is_stored = trace_.empty() ? store_profile(spool) : store_trace(spool);
    } catch (const std::exception& failure) {
      spool.keep();
      throw Error(fmt::format("{}\ntbda: the results of the run are kept in {}", failure.what(),
                              spool.folder().string()));
    }
    if (!is_stored) {
      throw Error(words_[0] +
                  " wrote no results: it was killed outright, or the disk is full; SIGTERM, or "
                  "tbda_flush() in the program, leaves a profile");
    }
    if (!trace_.empty() && !profile_.empty()) {
      write_profile(profile_, recording::replay(trace_, format::Pairs::direct));
    }
  }

  bool store_profile(const Spool& spool) const {
    const std::optional<format::Profile> profile = spool.merged_profile();
    if (!profile) return false;
    write_profile(profile_, *profile);
    for (const std::string& name : only_) {
      const auto has_loop = [&](const format::Function& function) {
        return std::ranges::any_of(function.loops, [&](const format::Loop& loop) {
          return format::is_name_of(name, function, loop);
        });
      };
      if (std::ranges::none_of(profile->functions, has_loop)) {
        fmt::print(stderr,
                   "tbda: --only {} names no loop; give a function or a file with a loop in it, or "
                   "FILE:LINE\n",
                   name);
      }
    }
    return true;
  }

  bool store_trace(const Spool& spool) const {
    const std::optional<fs::path> trace = spool.joined_trace();
    check_recording_may_replace(trace_);  // the program may have written it
    if (trace) fs::rename(*trace, fs::weakly_canonical(trace_));
    return trace.has_value();
  }

  std::string profile_;
  std::string trace_;
  std::optional<std::uint32_t> memory_limit_;
  double budget_ = 0;
  std::vector<std::string> only_;
  std::optional<std::uint32_t> sample_;
  std::vector<std::string> words_;
};

}  // namespace

std::unique_ptr<Command> make_run_command() { return std::make_unique<Run>(); }

}  // namespace tbda::cli
