#include "analyzer/cli/command.h"
#include "analyzer/cli/results.h"
#include "analyzer/recording/replay.h"

namespace tbda::cli {
namespace {

class Analyze final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Make a profile from a recorded trace");
    options.argument("TRACE", trace_, "What `tbda run --trace` wrote");
    options.required_text("-o,--output", "PROFILE", profile_, "Where to write the profile");
    options.choice("--pairs", {"direct", "all"}, pairs_,
                   "Relate an access to the latest before it (the default), or to all");
    options.example("tbda analyze app.trace -o app.tbda --pairs=all");
  }

  int run() override {
    check_output(profile_, trace_);
    const format::Pairs pairs = pairs_ == "all" ? format::Pairs::all : format::Pairs::direct;
    write_profile(profile_, recording::replay(trace_, pairs));
    return done;
  }

 private:
  std::string trace_;
  std::string profile_;
  std::string pairs_ = "direct";
};

}  // namespace

std::unique_ptr<Command> make_analyze_command() { return std::make_unique<Analyze>(); }

}  // namespace tbda::cli
