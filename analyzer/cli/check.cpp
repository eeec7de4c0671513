#include "analyzer/check/check_report.h"
#include "analyzer/cli/command.h"
#include "analyzer/cli/output.h"
#include "analyzer/cli/source_option.h"
#include "runtime/format/file.h"

namespace tbda::cli {
namespace {

class CheckCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Judge the directives that a program has, and fail if one is wrong");
    options.argument("PROFILE", profile_, "The profile of a build with -fopenmp");
    output_.declare(options, {"text", "json", "gcc", "sarif"});
    source_.declare(options);
    options.flag("--all", lists_all_, "Text: list every directive");
    options.example("tbda check app.tbda");
    options.example("tbda check app.tbda --format=sarif -o races.sarif");
  }

  int run() override {
    const format::Profile profile = format::read_profile(profile_);
    output_.check_spares(profile_, profile);
    warn_of_backups(profile, source_);
    const graph::Run run(profile);
    const analysis::Verdicts verdicts(run);
    const check::Check result = check::check_directives(verdicts);

    report::Sources sources = source_.sources();
    output_.write(profile_, [&](std::ostream& out) {
      const std::string& format = output_.format();
      if (format == "text") return check::write_text(result, lists_all_, sources, out);
      if (format == "json") return check::write_json(result, out);
      const auto write = format == "gcc" ? report::write_as_gcc : report::write_as_sarif;
      write(check::remarks_on(result), sources, out);
    });
    warn_of(sources);
    return result.failure().empty() ? done : check_failed;
  }

 private:
  std::string profile_;
  Output output_;
  SourceOption source_;
  bool lists_all_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace tbda::cli
