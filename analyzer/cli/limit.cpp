#include "analyzer/cli/command.h"
#include "analyzer/cli/filter.h"
#include "analyzer/cli/output.h"
#include "analyzer/cli/threshold.h"
#include "analyzer/limit/limit_report.h"
#include "analyzer/recording/replay.h"
#include "runtime/format/file.h"

namespace tbda::cli {
namespace {

class LimitCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Show the speedup that DOALL, DOACROSS and speculation could reach");
    options.argument("PROFILE|TRACE", input_, "A trace also has the positions of the conflicts");
    output_.declare(options, {"text", "json"});
    options.number("--cores", "N", cores_, "Choose loops and rank conflicts for N cores (16)");
    options.number("--chunk", "N", chunk_, "Hand out N iterations at a time (1)");
    const auto cost = [&](const std::string& name, double& value, const std::string& help) {
      options.real("--" + name + "-cost", "COST", value, 0, 1e15, help + " (0)");
    };
    limit::Costs& costs = settings_.costs;
    cost("fork", costs.fork, "To start and end a parallel loop");
    cost("sync", costs.sync, "DOACROSS: to pass from a source to its sink");
    cost("spawn", costs.spawn, "TLS: to start a chunk");
    cost("commit", costs.commit, "TLS: to commit a chunk");
    cost("squash", costs.squash, "TLS: to restart a violated chunk");
    declare_filter(options, view_);
    declare_threshold(options, threshold_);
    options.number("--top", "N", top_, "Text: list N loops and N conflicts (10)");
    options.example("tbda limit app.tbda");
    options.example("tbda limit app.trace --chunk 16 --spawn-cost 50 --squash-cost 200");
  }

  int run() override {
    if (cores_ == 0U || chunk_ == 0U) throw Error("--cores and --chunk must be at least 1");
    settings_.cores = cores_.value_or(settings_.cores);
    settings_.costs.chunk = chunk_.value_or(settings_.costs.chunk);
    const bool is_trace = format::holds(input_, format::Content::trace);
    const format::Profile profile =
        is_trace ? recording::replay(input_, format::Pairs::direct) : format::read_profile(input_);
    output_.check_spares(input_, profile);
    const graph::Run run(profile);
    const graph::Scope scope(run, view_);
    const analysis::Verdicts verdicts(run, threshold_);
    const limit::Study study(verdicts, settings_, is_trace ? input_ : "");
    const parallelize::Reaches reaches = parallelize::reach_of_patches(study);
    output_.write(input_, [&](std::ostream& out) {
      if (output_.format() == "json") return report::write_limit_json(study, reaches, scope, out);
      report::write_limit_text(study, reaches, scope, top_.value_or(10), out);
    });
    return done;
  }

 private:
  std::string input_;
  Output output_;
  graph::View view_;
  limit::Settings settings_;
  std::optional<std::uint32_t> cores_;
  std::optional<std::uint32_t> chunk_;
  std::optional<std::uint32_t> top_;
  double threshold_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_limit_command() { return std::make_unique<LimitCommand>(); }

}  // namespace tbda::cli
