#include "analyzer/cli/command.h"
#include "analyzer/cli/filter.h"
#include "analyzer/cli/output.h"
#include "analyzer/compare/scops_report.h"
#include "analyzer/recording/binary.h"

namespace tbda::cli {
namespace {

class ScopsCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Print the polyhedral model of each region");
    options.argument("FILE", input_, "A program, library or object from `tbda cc`, or a profile");
    output_.declare(options, {"text", "json"});
    declare_static_filter(options, view_);
    options.flag("--matrices", shows_matrices_, "Text: add the constraint matrices");
    options.flag("--reschedule", reschedules_, "Add the nests that isl's scheduler makes");
    options.example("tbda scops app --function gemm --matrices");
    options.example("tbda scops app.tbda --reschedule");
  }

  int run() override {
    const format::Profile profile = recording::read_profile_or_binary(input_);
    output_.check_spares(input_, profile);
    const graph::Run run(profile);
    const analysis::Scops scops = analysis::describe_scops(run, view_, reschedules_);
    output_.write(input_, [&](std::ostream& out) {
      if (output_.format() == "json") return report::write_scops_json(run.program(), scops, out);
      report::write_scops_text(run.program(), scops, shows_matrices_, out);
    });
    return done;
  }

 private:
  std::string input_;
  Output output_;
  graph::View view_;
  bool reschedules_ = false;
  bool shows_matrices_ = false;
};

}  // namespace

std::unique_ptr<Command> make_scops_command() { return std::make_unique<ScopsCommand>(); }

}  // namespace tbda::cli
