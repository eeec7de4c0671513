#include <iostream>

#include "analyzer/cli/command.h"
#include "analyzer/cli/filter.h"
#include "analyzer/cli/output.h"
#include "analyzer/cli/source_option.h"
#include "analyzer/compare/compare_report.h"
#include "analyzer/render/text.h"
#include "runtime/format/file.h"

namespace tbda::cli {
namespace {

class CompareCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Hold the static dependences against those of a run");
    options.argument("PROFILE", profile_, "What `tbda run` wrote");
    output_.declare(options, {"text", "json"});
    declare_static_filter(options, view_);
    source_.declare(options);
    options.flag("--all", shows_all_, "Show every region and edge in the text");
    options.flag("--check", checks_, "Exit with 1 if the run contradicts the static model");
  }

  int run() override {
    const format::Profile profile = format::read_profile(profile_);
    if (profile.pairs != format::Pairs::direct) {
      throw Error(profile_ +
                  " holds all pairs, and static edges are direct; analyze the trace again "
                  "without --pairs=all");
    }
    output_.check_spares(profile_, profile);
    warn_of_backups(profile, source_);
    const graph::Run run(profile);
    analysis::Comparison comparison = analysis::compare(run, view_);
    analysis::estimate_gains(run, comparison);
    report::Sources sources = source_.sources();
    output_.write(profile_, [&](std::ostream& out) {
      if (output_.format() == "json") return report::write_compare_json(run, comparison, out);
      report::write_compare_text(run, comparison, shows_all_, sources, out);
    });
    warn_of(sources);
    if (!checks_ || comparison.totals.disagreements == 0) return done;
    std::cerr << "tbda: the run contradicts the static model in "
              << report::counted(comparison.totals.disagreements, "edge") << '\n';
    return check_failed;
  }

 private:
  std::string profile_;
  Output output_;
  graph::View view_;
  SourceOption source_;
  bool shows_all_ = false;
  bool checks_ = false;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace tbda::cli
