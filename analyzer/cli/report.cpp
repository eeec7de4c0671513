#include "analyzer/cli/command.h"
#include "analyzer/cli/filter.h"
#include "analyzer/cli/output.h"
#include "analyzer/cli/source_option.h"
#include "analyzer/cli/threshold.h"
#include "analyzer/page/page.h"
#include "analyzer/report/graph_report.h"
#include "analyzer/report/remarks.h"
#include "runtime/format/file.h"

namespace tbda::cli {
namespace {

class ReportCommand final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Show which loops can run in parallel, and the dependences of a run");
    options.argument("PROFILE", profile_, "What `tbda run` wrote");
    output_.declare(options, {"text", "json", "html", "gcc", "sarif", "dot", "xml"});
    declare_filter(options, view_);
    source_.declare(options);
    options.flag("--fold", view_.folds_calls, "Fold each callee's accesses into one call node");
    declare_threshold(options, threshold_);
    options.number("--top", "N", top_, "Text: give advice on N loops (3)");
    options.flag("--all", text_.lists_all_loops, "Text: list every loop; HTML: analyse every loop");
    options.flag("--edges", text_.lists_edges, "Text: list the dependences");
    options.example("tbda report app.tbda");
    options.example("tbda report app.tbda --format=html -o app.html");
    options.example("tbda report app.tbda --loop 3 --edges");
    options.example("tbda report app.tbda --loop 3 --fold --format=dot | dot -Tsvg >loop.svg");
  }

  int run() override {
    if (top_) text_.top = *top_;
    const format::Profile profile = format::read_profile(profile_);
    output_.check_spares(profile_, profile);
    warn_of_backups(profile, source_);
    const graph::Run run(profile);
    const graph::Scope scope(run, view_);
    report::Sources sources = source_.sources();
    output_.write(profile_, [&](std::ostream& out) { render(run, scope, sources, out); });
    warn_of(sources);
    return done;
  }

 private:
  void render(const graph::Run& run, const graph::Scope& scope, report::Sources& sources,
              std::ostream& out) const {
    const std::string& format = output_.format();
    if (format == "dot") return report::write_graph_dot(run, scope, out);
    if (format == "html") {
      const std::string name = std::filesystem::path(profile_).filename();
      return report::write_page({name, run, scope, sources, threshold_, text_.lists_all_loops},
                                out);
    }
    const analysis::Verdicts verdicts(run, threshold_);
    if (format == "text") return report::write_graph_text(verdicts, scope, text_, sources, out);
    if (format == "json") return report::write_graph_json(verdicts, scope, out);
    if (format == "xml") return report::write_graph_xml(verdicts, scope, out);
    const auto write = format == "gcc" ? report::write_as_gcc : report::write_as_sarif;
    write(report::remarks_on(verdicts, scope), sources, out);
  }

  std::string profile_;
  Output output_;
  graph::View view_;
  SourceOption source_;
  double threshold_ = 0;
  std::optional<std::uint32_t> top_;
  report::TextOptions text_;
};

}  // namespace

std::unique_ptr<Command> make_report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace tbda::cli
