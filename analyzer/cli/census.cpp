#include "analyzer/census/census_report.h"
#include "analyzer/cli/command.h"
#include "analyzer/cli/output.h"
#include "analyzer/cli/threshold.h"
#include "analyzer/recording/binary.h"

namespace tbda::cli {
namespace {

class CensusCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Count the kinds of loops in programs, with or without a run");
    options.arguments("BINARY|PROFILE", inputs_, "What `tbda cc` built, or `tbda run` wrote");
    output_.declare(options, {"text", "json", "csv"});
    declare_threshold(options, threshold_);
    options.example("tbda census bin/*");
    options.example("tbda census *.tbda --format=csv -o census.csv");
  }

  int run() override {
    std::vector<analysis::Census> rows;
    for (const std::string& input : inputs_) {
      const format::Profile profile = recording::read_profile_or_binary(input);
      output_.check_spares(input, profile);
      const graph::Run run(profile);
      rows.push_back(analysis::take_census(input, analysis::Verdicts(run, threshold_)));
    }
    output_.write(inputs_.front(), [&](std::ostream& out) {
      if (output_.format() == "json") return report::write_census_json(rows, out);
      if (output_.format() == "csv") return report::write_census_csv(rows, out);
      report::write_census_text(rows, out);
    });
    return done;
  }

 private:
  std::vector<std::string> inputs_;
  Output output_;
  double threshold_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_census_command() { return std::make_unique<CensusCommand>(); }

}  // namespace tbda::cli
