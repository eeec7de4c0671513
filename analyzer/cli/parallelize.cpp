#include <algorithm>
#include <iostream>
#include <thread>

#include "analyzer/cli/command.h"
#include "analyzer/cli/output.h"
#include "analyzer/cli/source_option.h"
#include "analyzer/patch/plan_report.h"
#include "analyzer/patch/working_copy.h"
#include "runtime/format/file.h"

namespace tbda::cli {
namespace {

class ParallelizeCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Print a patch that puts OpenMP directives on the loops worth it");
    options.argument("PROFILE", profile_, "What `tbda run` wrote");
    output_.declare(options, {"text", "json"});
    source_.declare(options);
    options.flag("--apply", applies_, "Also change the source files");
    options.flag("--observed", machine_.trusts_runs,
                 "Also write the directives that only the profiled runs vouch for");
    options.flag(
        "--speculate", machine_.speculates,
        "Also mark loops whose conflicts are rare, or depend on the data, for speculation");
    options.number("--cores", "N", cores_, "Plan for N cores (8; with --verify, this machine's)");
    options.real("--fork-cost", "COST", fork_cost_, 0, 1e15,
                 "To start and end a parallel loop (16000)");
    options.real("--sync-cost", "COST", machine_.sync_cost, 0, 1e15,
                 "Of an atomic update; waits and speculative accesses cost a multiple (50)");
    options.text(
        "--verify", "COMMAND", trial_.command,
        "Builds with -fopenmp and runs; keep only directives that leave its output, files and "
        "status alone and save time");
    options.text("--build", "COMMAND", trial_.build,
                 "Builds, so that --verify only runs and is timed alone");
    options.real("--tolerance", "SHARE", trial_.tolerance.share, 0, 1,
                 "Real numbers may differ by this share, given a reduction (1e-6)");
    options.real("--absolute-tolerance", "AMOUNT", absolute_tolerance_, 0, 1e15,
                 "Or by this amount (by default, a residual by its rounding noise)");
    options.texts("--compare", "TEXT", trial_.lines.chosen,
                  "Compare only the lines that hold TEXT");
    options.texts("--ignore", "TEXT", trial_.lines.ignored,
                  "Do not compare the lines that hold TEXT, or the file of that name");
    options.flag("--keep-slow", trial_.keeps_slow,
                 "Keep right directives even if they save no time");
    options.example("tbda parallelize app.tbda >openmp.patch");
    options.example(
        "tbda parallelize app.tbda --apply --build 'make CFLAGS=-fopenmp' --verify ./app");
  }

  int run() override {
    if (absolute_tolerance_ >= 0) trial_.tolerance.amount = absolute_tolerance_;
    const bool verifies = !trial_.command.empty();
    if (!verifies &&
        (!trial_.build.empty() || !trial_.lines.ignored.empty() || !trial_.lines.chosen.empty() ||
         trial_.tolerance.amount || trial_.keeps_slow)) {
      throw Error(
          "--build, --absolute-tolerance, --compare, --ignore and --keep-slow need --verify");
    }
    if (cores_ && *cores_ < 2) throw Error("--cores must be at least 2");
    trial_.threads = cores_.value_or(std::max(2U, std::thread::hardware_concurrency()));
    if (cores_ || verifies) machine_.cores = trial_.threads;
    machine_.verifies = verifies;
    if (fork_cost_ >= 0) machine_.fork_cost = fork_cost_;

    const format::Profile profile = format::read_profile(profile_);
    output_.check_spares(profile_, profile);
    const parallelize::Progress say = [](const std::string& text) {
      std::cerr << "tbda: " << text << '\n';
    };
    parallelize::recover_sources(profile, source_.folder(), say);
    const graph::Run run(profile);
    const analysis::Verdicts verdicts(run);
    const parallelize::Plan plan = parallelize::make_plan(verdicts, machine_, source_.folder());
    report::PlanReport report{verdicts, plan, machine_.cores};
    if (verifies && !plan.edits.empty()) {
      report.verified = verify(run.program(), plan.edits, trial_, say);
    }
    output_.write(profile_, [&](std::ostream& out) {
      if (output_.format() == "json") return report::write_plan_json(report, out);
      write_patch(report.edits(), out);
    });
    if (applies_) parallelize::apply(report.edits(), say);
    if (output_.format() == "text") report::write_plan_summary(report, std::cerr);
    return done;
  }

 private:
  std::string profile_;
  Output output_;
  SourceOption source_;
  bool applies_ = false;
  std::optional<std::uint32_t> cores_;
  double fork_cost_ = -1;
  double absolute_tolerance_ = -1;
  parallelize::Machine machine_;
  parallelize::Trial trial_;
};

}  // namespace

std::unique_ptr<Command> make_parallelize_command() {
  return std::make_unique<ParallelizeCommand>();
}

}  // namespace tbda::cli
