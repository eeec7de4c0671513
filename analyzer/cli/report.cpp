#include "analyzer/cli/command.h"
#include "analyzer/cli/output.h"
#include "analyzer/report/graph_report.h"
#include "runtime/format/error.h"
#include "runtime/format/file.h"

namespace tbda::cli {
namespace {

class ReportCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Show the loops of a run and their dependences");
    options.argument("PROFILE", profile_, "What `tbda run` wrote");
    output_.declare(options, {"json"});
    options.number("--loop", "ID", view_.loop, "Look from this loop");
    options.text("--function", "NAME", view_.function, "Look from this function");
    options.flag("--fold", view_.folds_calls, "Fold each callee's accesses into one call node");
  }

  int run() override {
    if (view_.loop && !view_.function.empty()) throw Error("give --loop or --function, not both");
    const format::Profile profile = format::read_profile(profile_);
    const graph::Run run(profile);
    const graph::Scope scope(run, view_);
    output_.write(profile_, [&](std::ostream& out) { report::write_graph_json(run, scope, out); });
    return done;
  }

 private:
  std::string profile_;
  Output output_;
  graph::View view_;
};

}  // namespace

std::unique_ptr<Command> make_report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace tbda::cli
