#include "analyzer/cli/command.h"
#include "analyzer/cli/filter.h"
#include "analyzer/cli/output.h"
#include "analyzer/cli/source_option.h"
#include "analyzer/cli/threshold.h"
#include "analyzer/diff/diff_report.h"
#include "runtime/format/file.h"

namespace tbda::cli {
namespace {

class DiffCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Compare the verdicts of two versions, and fail if a parallel loop was lost");
    options.argument("OLD", old_, "The profile of the earlier version");
    options.argument("NEW", new_, "The profile of the later one, which the filters apply to");
    output_.declare(options, {"text", "json", "gcc", "sarif"});
    declare_filter(options, view_);
    source_.declare(options);
    declare_threshold(options, threshold_);
    options.example("tbda diff main.tbda branch.tbda");
    options.example("tbda diff main.tbda branch.tbda --format=sarif -o regressions.sarif");
  }

  int run() override {
    const format::Profile old_profile = format::read_profile(old_);
    const format::Profile new_profile = format::read_profile(new_);
    output_.check_spares(old_, old_profile);
    output_.check_spares(new_, new_profile);
    warn_of_backups(new_profile, source_);
    const graph::Run old_run(old_profile);
    const graph::Run new_run(new_profile);
    const analysis::Verdicts before(old_run, threshold_);
    const analysis::Verdicts after(new_run, threshold_);
    const analysis::Changes changes = find_changes(before, after, graph::Scope(new_run, view_));

    report::Sources sources = source_.sources();
    output_.write(new_, [&](std::ostream& out) {
      const std::string& format = output_.format();
      if (format == "text") return report::write_diff_text(changes, sources, out);
      if (format == "json") return report::write_diff_json(changes, out);
      const auto write = format == "gcc" ? report::write_as_gcc : report::write_as_sarif;
      write(report::remarks_on(changes), sources, out);
    });
    warn_of(sources);
    return changes.passes() ? done : check_failed;
  }

 private:
  std::string old_;
  std::string new_;
  Output output_;
  graph::View view_;
  SourceOption source_;
  double threshold_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_diff_command() { return std::make_unique<DiffCommand>(); }

}  // namespace tbda::cli
