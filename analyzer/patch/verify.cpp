#include "analyzer/patch/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <csignal>
#include <filesystem>
#include <iterator>
#include <set>
#include <thread>

#include "analyzer/patch/expected_files.h"
#include "analyzer/patch/omission.h"
#include "analyzer/patch/shell.h"
#include "runtime/format/error.h"

namespace tbda::parallelize {
namespace {

constexpr double least_saving = 0.01;  // of the time without the directive
constexpr std::size_t spare_bytes = std::size_t{1}
                                    << 28;  // for each file of a run that goes astray

/// The compiler's first error, or else the last line.
std::string complaint_of(const Execution& execution) {
  std::string_view text = execution.errors;
  text = text.substr(0, text.find_last_not_of('\n') + 1);
  const std::size_t at =
      std::min({text.find("rror"), text.find("undefined reference"), text.size()});
  text.remove_prefix(text.substr(0, at).rfind('\n') + 1);
  const std::string_view line = text.substr(0, text.find('\n'));
  return fmt::format("status {}{}{:.200}", execution.status, line.empty() ? "" : ": ", line);
}

/// So that a clock which counts seconds reads otherwise than in any run so far.
void await_next_second() {
  std::this_thread::sleep_until(
      std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now()));
  await_next_file_time();  // `time` lags by a tick, as the times of files do
}

bool reassociates(const Edit& edit) { return edit.directive.reassociates; }

/// For an edit whose lines have given way to a switch, which `do concurrent` would not take.
Edit as_switch(Edit edit) {
  edit.seat.reset();
  edit.insertions.insert(edit.insertions.begin(), edit.ordinary_loops.begin(),
                         edit.ordinary_loops.end());
  return edit;
}

struct Outcome : Execution {
  WrittenFiles files;

  /// Unlike an `assert` or a status, that is no check that the program makes of its results.
  bool has_crashed() const {
    constexpr int signalled = 128;
    return timed_out() || (was_signalled() && status != signalled + SIGABRT);
  }
};

class Verifier {
 public:
  Verifier(const graph::Program& program, const Edits& edits, const Trial& trial,
           const Progress& say)
      : program_(program),
        edits_(edits),
        trial_(trial),
        say_(say),
        sources_(edits, say),
        output_(run_serially()) {}

  Verified verify() && {
    std::optional<Edits> worth_trying;
    try {
      check_chosen_lines();
      leave_out_durations();
      leave_out_thread_counts();
      if (trial_.build.empty()) drop_files_of_build();
      if (trial_.tolerance.heeds_noise()) measure_noise();
      say_what_is_compared();
      worth_trying = edits_worth_trying();
      if (worth_trying) try_directives(*worth_trying);
    } catch (const Error&) {
      if (!has_right_results_)
        say_("the files that the command writes may hold the wrong results of a trial");
      throw;
    }
    // What the command leaves behind must come from a program that is right.
    if (!has_right_results_ && build(result_.kept).empty()) run(result_.kept, trial_.threads);
    if (worth_trying) return std::move(result_);
    if (serial_.status != 0) stop_for_failure(serial_);
    throw Error(fmt::format(
        "nothing that --verify compares is known to depend on the loops; have the commands "
        "rebuild the program with {}, and its results go to standard output or to a file below "
        "the current folder",
        build_needs(edits_)));
  }

 private:
  [[noreturn]] static void stop_for_failure(const Execution& serial) {
    throw Error("without any patch, the command of --verify fails with " + complaint_of(serial));
  }

  bool has_line_with(std::string_view text) const {
    return output_.has_line_with(text) || files_.has_line_with(text);
  }

  void check_chosen_lines() const {
    for (const std::string& text : trial_.lines.chosen) {
      if (has_line_with(text)) continue;
      if (serial_.status != 0) stop_for_failure(serial_);
      throw Error(fmt::format("the command prints no line with '{}'; check --compare", text));
    }
  }

  /// Two serial runs may well take the same time, to the digits that they print.
  void leave_out_durations() {
    const Outcome slow = run({}, 1, "", Pace::halting);
    if (slow.status != serial_.status) return;
    output_.leave_out_what_varies(slow.output);
    files_.leave_out_what_varies(slow.files);
  }

  /// It takes a run, which a program that does not speak of threads is spared.
  void leave_out_thread_counts() {
    if (!has_line_with("thread") && !has_line_with("Thread") && !has_line_with("THREAD")) return;
    const Outcome threaded = run({}, trial_.threads);
    output_.leave_out_thread_counts(threaded.output, trial_.threads);
    files_.leave_out_thread_counts(threaded.files, trial_.threads);
  }

  /// A residual and a tiny result look alike. Only the former is changed by the way of rounding.
  void measure_noise() {
    Edits switches;
    for (const Edit& edit : edits_) {
      if (reassociates(edit)) switches.push_back(as_switch(rounding_for(edit, program_)));
    }
    if (switches.empty() || !build(switches).empty()) return;
    const Outcome up = run(switches, 1, prelude_setting(round_up_variable));
    const Outcome down = run(switches, 1, prelude_setting(round_down_variable));
    output_.measure_noise(up.output, down.output);
    files_.measure_noise(up.files, down.files);
  }

  /// A program that is tampered with may crash, or print for ever.
  std::string prelude_setting(const char* variable) const {
    constexpr std::size_t block_size = 512;
    return fmt::format("ulimit -c 0; ulimit -f {}; export {}=1; ",
                       (spare_bytes + 2 * serial_bytes_) / block_size, variable);
  }

  /// A result that hangs on the clock, as through a seed, varies too. Only the user can tell.
  void say_varying_lines() const {
    constexpr std::size_t most_shown = 10;
    std::vector<std::string> lines = output_.varying_lines();
    std::ranges::move(files_.varying_lines(), std::back_inserter(lines));
    if (lines.empty()) return;
    say_("words that vary without any patch are not compared, in these lines:");
    for (std::size_t at = 0; at < std::min(lines.size(), most_shown); ++at) say_("  " + lines[at]);
    if (lines.size() > most_shown) say_(fmt::format("  and {} more", lines.size() - most_shown));
  }

  void say_what_is_compared() const {
    if (serial_.status != 0)
      say_(fmt::format("the serial runs end with status {}, which is taken as right",
                       serial_.status));
    if (const std::size_t noisy = output_.noisy_words() + files_.noisy_words(); noisy > 0)
      say_(fmt::format("numbers that are rounding noise need only stay as small: {}", noisy));
    say_varying_lines();
    if (const std::vector<std::string> paths = files_.compared(); !paths.empty()) {
      say_(fmt::format("comparing also {:.200}", fmt::to_string(fmt::join(paths, ", "))));
    }
    for (const std::string& name : files_.dated())
      say_(fmt::format("each run leaves a {}; only the last is sure to hold right results", name));
    for (const std::string& path : files_.varying()) {
      say_(path + " is not compared, as its name or length differs between two serial runs");
    }
  }

  /// Where a trial could not fail, only a directive that needs none goes on. Nothing if none could.
  std::optional<Edits> edits_worth_trying() {
    Edits worth_trying;
    bool can_fail = false;
    for (const Edit& edit : edits_) {
      const graph::Position& at = program_.loop(edit.loop).position;
      say_(fmt::format("leaving out the loop at {}:{}", at.file->name, at.line));
      std::string blindness = why_blind_to(edit);
      can_fail |= blindness.empty();
      if (blindness.empty() && !files_.varying().empty()) {
        blindness = fmt::format("its results may be in {}; if not, leave that out with --ignore",
                                files_.varying().front());
      }
      if (!blindness.empty()) say_("its directive cannot be verified: " + blindness);
      if (blindness.empty() || edit.directive.evidence != openmp::Evidence::observed) {
        worth_trying.push_back(edit);
      } else {
        result_.dropped.push_back({edit.loop, blindness});
      }
    }
    return can_fail ? std::optional(worth_trying) : std::nullopt;
  }

  /// Nothing if a run without the loop is told from a serial one.
  std::string why_blind_to(const Edit& edit) {
    const Edits omission{as_switch(omission_for(edit, program_))};
    const std::string cannot = "it cannot be left out, as ";
    if (const std::string failure = build(omission); !failure.empty()) return cannot + failure;
    const Outcome outcome = run(omission, 1, prelude_setting(omission_variable));
    if (outcome.has_crashed() && output_.compared_words() == 0 && files_.compared().empty())
      return "the command prints nothing and writes no file that could be compared";
    // Any of the other directives may join it, and bring its tolerance.
    if (outcome.status == serial_.status && difference(outcome, edits_).empty())
      return "nothing that is compared depends on the loop";
    if (outcome.status == 0) return "";
    // The fault may lie with the added lines, and not with the missing loop.
    const Outcome with_loop = run(omission, 1);
    const bool is_right = with_loop.status == serial_.status &&
                          (serial_.status == 0 || difference(with_loop, edits_).empty());
    return is_right ? "" : cannot + failure_of(with_loop);
  }

  std::string failure_of(const Execution& execution) const {
    if (execution.status != 0) return "the command failed with " + complaint_of(execution);
    return fmt::format("the command ended with status 0 for {}", serial_.status);
  }

  void try_directives(const Edits& edits) {
    if (trial_.keeps_slow && adopt(edits).empty()) return;
    for (std::size_t at = 0; const Edit& edit : edits) {
      say_(fmt::format("trying directive {} of {}", ++at, edits.size()));
      Edits more = result_.kept;
      more.push_back(edit);
      if (std::string reason = adopt(more); !reason.empty()) {
        result_.dropped.push_back({edit.loop, std::move(reason)});
      }
    }
    if (has_seen_difference_)
      say_("if what differs is a time or a residual, see --ignore and --absolute-tolerance");
  }

  Execution execute(const std::string& command, std::uint32_t threads, double limit,
                    Pace pace = Pace::full) {
    has_right_results_ = false;
    Execution execution = Shell::run(command, threads, limit, pace);
    sources_.check_unedited();
    return execution;
  }

  /// Returns why it failed, or nothing.
  std::string build(const Edits& edits) {
    sources_.set(edits);
    if (trial_.build.empty()) return "";
    const Execution execution = execute(trial_.build, 1, 0);
    return execution.status == 0 ? "" : "the build failed with " + complaint_of(execution);
  }

  /// Until the serial runs have shown which files the command writes, it looks for them.
  Outcome run(const Edits& edits, std::uint32_t threads, const std::string& prelude = "",
              Pace pace = Pace::full) {
    if (trial_.build.empty()) sources_.set(edits);
    const bool is_known = result_.serial_seconds > 0;
    const auto stamps = [&] {
      return is_known ? files_.stamps(trial_.command) : stamps_around(trial_.command);
    };
    const FileStamps before = stamps();
    await_next_file_time();
    const double limit = is_known ? 30 + 20 * result_.serial_seconds : 0;
    Execution execution = execute(prelude + trial_.command, threads, limit, pace);
    return {std::move(execution), files_written(before, stamps())};
  }

  /// A build's logs and listings name their source, and change with a patch that changes no result.
  void drop_files_of_build() {
    if (naming_source_.empty()) return;
    const Outcome harmless = run({as_switch(omission_for(edits_.front(), program_))}, 1);
    for (const std::string& path : naming_source_) {
      if (files_.drop_unless_equal(path, harmless.files))
        say_(path + " is not compared, as the build writes it");
    }
  }

  void note_files_naming_source(const WrittenFiles& files) {
    for (const auto& [source, insertions] : insertions_of(edits_)) {
      const std::string name = std::filesystem::path(source->path()).filename();
      for (const auto& [path, file] : files) {
        if (file.bytes.find(name) != std::string::npos) naming_source_.insert(path);
      }
    }
  }

  ExpectedOutput run_serially() {
    if (const std::string failure = build({}); !failure.empty())
      throw Error("without any patch, " + failure);
    // The first run may build more than the later ones do.
    std::vector<Outcome> runs;
    for (int left = trial_.build.empty() ? 3 : 2; left > 0; --left) {
      if (left == 1) await_next_second();
      const Outcome& last = runs.emplace_back(run({}, 1));
      if (!last.has_own_status() || last.status != runs.front().status)
        stop_for_failure(last.status != 0 ? last : runs.front());
    }
    serial_ = {runs.back().status, "", runs.back().errors};
    result_.serial_seconds = std::ranges::min_element(runs, {}, &Execution::seconds)->seconds;
    result_.parallel_seconds = result_.serial_seconds;
    const Outcome& first = runs.rbegin()[1];
    const Outcome& second = runs.back();
    serial_bytes_ = second.output.size() + second.errors.size();
    for (const auto& [path, file] : second.files) serial_bytes_ += file.bytes.size();
    note_files_naming_source(second.files);
    files_ = {first.files, second.files, trial_.lines};
    if (auto output = ExpectedOutput::of_runs(first.output, second.output, trial_.lines)) {
      return std::move(*output);
    }
    throw Error(
        "two runs of the unpatched program print different things; leave out what varies with "
        "--ignore, or choose lines with --compare");
  }

  /// From the serial runs, beyond what these directives excuse.
  std::string difference(const Outcome& outcome, const Edits& edits) const {
    const Tolerance tolerance =
        std::ranges::any_of(edits, reassociates) ? trial_.tolerance : Tolerance();
    const std::string printed = output_.difference(outcome.output, tolerance);
    return printed.empty() ? files_.difference(outcome.files, tolerance) : printed;
  }

  /// Keeps these directives if they pass. Otherwise it returns why not.
  std::string adopt(const Edits& edits) {
    if (std::string failure = build(edits); !failure.empty()) return failure;
    const bool needs_threads = std::ranges::any_of(
        edits, [](const Edit& one) { return one.directive.construct != openmp::Construct::simd; });
    double seconds = HUGE_VAL;
    for (const std::uint32_t threads : {trial_.threads, trial_.threads, trial_.threads + 1}) {
      const Outcome execution = run(edits, threads);
      if (execution.timed_out())
        return fmt::format("on {} threads it did not end in time", threads);
      if (execution.status != serial_.status) return failure_of(execution);
      if (needs_threads && !execution.used_openmp) {
        // A build within the command may fail with the very status that is right for the program.
        if (execution.status != 0 && !difference(execution, edits).empty())
          return failure_of(execution);
        throw Error(fmt::format(
            "the patched program shows no sign of OpenMP; build it with {} in the command, "
            "and do not discard its standard error",
            build_needs(edits)));
      }
      if (const std::string wrong = difference(execution, edits); !wrong.empty()) {
        has_seen_difference_ = true;
        return fmt::format("on {} threads {}", threads, wrong);
      }
      if (threads == trial_.threads) seconds = std::min(seconds, execution.seconds);
    }
    has_right_results_ = true;
    if (!trial_.keeps_slow && seconds > (1 - least_saving) * result_.parallel_seconds) {
      return fmt::format("it does not pay: {:.3f} s with it, {:.3f} s without", seconds,
                         result_.parallel_seconds);
    }
    result_.kept = edits;
    result_.parallel_seconds = seconds;
    return "";
  }

  const graph::Program& program_;
  const Edits& edits_;
  const Trial& trial_;
  const Progress& say_;
  Shell shell_;  // before the sources, so that it still holds signals off while they are restored
  WorkingCopy sources_;
  Verified result_;
  Execution serial_;  // its status and errors
  std::size_t serial_bytes_ = 0;
  bool has_right_results_ = false;  // the last run left them
  bool has_seen_difference_ = false;
  std::set<std::string> naming_source_;
  ExpectedFiles files_;
  ExpectedOutput output_;  // last, as the serial runs need the others
};

}  // namespace

Verified verify(const graph::Program& program, const Edits& edits, const Trial& trial,
                const Progress& say) {
  return Verifier(program, edits, trial, say).verify();
}

}  // namespace tbda::parallelize
