#include <iostream>

#include "analyzer/cli/command.h"
#include "analyzer/cli/results.h"
#include "analyzer/recording/merge_report.h"
#include "analyzer/recording/merging.h"

namespace tbda::cli {
namespace {

class Merge final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Join the profiles of runs, inputs or MPI ranks, and show what each added");
    options.arguments("PROFILE", parts_, "The profiles to join, in any order");
    options.required_text("-o,--output", "PROFILE", profile_,
                          "Where to write the result; it may be one of them");
    options.choice("--format", {"text", "json"}, format_, "The default is text");
    options.flag("--unrelated", allows_unrelated_, "Also join programs that share no function");
    options.example("tbda merge -o all.tbda small.tbda large.tbda");
    options.example("tbda merge -o job.tbda app.rank*.tbda");
  }

  int run() override {
    check_output(profile_);
    const recording::Merged merged = recording::merge_profiles(parts_, allows_unrelated_);
    write_profile(profile_, merged.profile);
    (format_ == "json" ? report::write_merge_json : report::write_merge_text)(merged, std::cout);
    return done;
  }

 private:
  std::vector<std::string> parts_;
  std::string profile_;
  std::string format_ = "text";
  bool allows_unrelated_ = false;
};

}  // namespace

std::unique_ptr<Command> make_merge_command() { return std::make_unique<Merge>(); }

}  // namespace tbda::cli
