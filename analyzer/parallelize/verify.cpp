#include "analyzer/parallelize/verify.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analyzer/parallelize/expected_output.h"
#include "analyzer/parallelize/shell.h"
#include "analyzer/parallelize/working_copy.h"
#include "runtime/format/error.h"

namespace tbda::parallelize {
namespace {

constexpr double least_saving = 0.01;  // of the time without the directive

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

class Verifier {
 public:
  Verifier(const Edits& edits, const Trial& trial)
      : trial_(trial), files_(edits), expected_(run_serially()) {}

  Verified verify(const Edits& edits, const Progress& say) && {
    if (expected_.compared_words() == 0)
      say("the command prints nothing to compare, so only its status counts");
    if (const std::size_t varying = expected_.varying_words(); varying > 0) {
      say(fmt::format("words that differ between two serial runs are not compared: {}", varying));
    }
    if (trial_.keeps_slow && adopt(edits).empty()) return std::move(result_);
    for (std::size_t at = 0; const Edit& edit : edits) {
      say(fmt::format("trying directive {} of {}", ++at, edits.size()));
      Edits more = result_.kept;
      more.push_back(edit);
      if (std::string reason = adopt(more); !reason.empty()) {
        result_.dropped.push_back({edit.loop, std::move(reason)});
      }
    }
    return std::move(result_);
  }

 private:
  /// Returns why it failed, or nothing.
  std::string build(const Edits& edits) const {
    files_.set(edits);
    if (trial_.build.empty()) return "";
    const Execution execution = Shell::run(trial_.build, 1, 0);
    return execution.status == 0 ? "" : "the build failed with " + complaint_of(execution);
  }

  Execution run(const Edits& edits, std::uint32_t threads) const {
    if (trial_.build.empty()) files_.set(edits);
    const double limit = result_.serial_seconds > 0 ? 30 + 20 * result_.serial_seconds : 0;
    return Shell::run(trial_.command, threads, limit);
  }

  ExpectedOutput run_serially() {
    if (const std::string failure = build({}); !failure.empty())
      throw Error("without any patch, " + failure);
    // The first run may build more than the later ones do.
    std::vector<Execution> runs;
    while (runs.size() < (trial_.build.empty() ? 3 : 2)) {
      runs.push_back(run({}, 1));
      if (runs.back().status != 0) {
        throw Error("without any patch, the command of --verify fails with " +
                    complaint_of(runs.back()));
      }
    }
    result_.serial_seconds = std::ranges::min(runs, {}, &Execution::seconds).seconds;
    result_.parallel_seconds = result_.serial_seconds;
    return {runs.rbegin()[0].output, runs.rbegin()[1].output, trial_.ignored};
  }

  /// Keeps these directives if they pass. Otherwise it returns why not.
  std::string adopt(const Edits& edits) {
    if (std::string failure = build(edits); !failure.empty()) return failure;
    const bool reassociates =
        std::ranges::any_of(edits, [](const Edit& one) { return one.directive.reassociates; });
    const bool needs_threads = std::ranges::any_of(
        edits, [](const Edit& one) { return one.directive.construct != openmp::Construct::simd; });
    double seconds = HUGE_VAL;
    for (const std::uint32_t threads : {trial_.threads, trial_.threads, trial_.threads + 1}) {
      const Execution execution = run(edits, threads);
      if (execution.timed_out())
        return fmt::format("on {} threads it did not end in time", threads);
      if (execution.status != 0) return "the command failed with " + complaint_of(execution);
      if (needs_threads && !execution.used_openmp) {
        throw Error(fmt::format(
            "the patched program shows no sign of OpenMP; build it with {} in the command, "
            "and do not discard its standard error",
            build_needs(edits)));
      }
      const std::string difference =
          expected_.difference(execution.output, reassociates ? trial_.tolerance : 0);
      if (!difference.empty()) return fmt::format("on {} threads {}", threads, difference);
      if (threads == trial_.threads) seconds = std::min(seconds, execution.seconds);
    }
    if (!trial_.keeps_slow && seconds > (1 - least_saving) * result_.parallel_seconds) {
      return fmt::format("it does not pay: {:.3f} s with it, {:.3f} s without", seconds,
                         result_.parallel_seconds);
    }
    result_.kept = edits;
    result_.parallel_seconds = seconds;
    return "";
  }

  const Trial& trial_;
  Shell shell_;  // before the files, so that it still holds signals off while they are restored
  WorkingCopy files_;
  Verified result_;
  ExpectedOutput expected_;
};

}  // namespace

Verified verify(const Edits& edits, const Trial& trial, const Progress& say) {
  return Verifier(edits, trial).verify(edits, say);
}

}  // namespace tbda::parallelize
