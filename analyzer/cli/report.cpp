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
    options.choice("--verdict", {"parallel", "speculative", "sequential", "unknown", "not-run"},
                   verdict_, "Only loops with this verdict");
    options.choice("--evidence", {"proved", "guarded", "observed", "sampled"}, evidence_,
                   "Only parallel loops with this evidence");
    options.number("--cores", "N", cores_, "Plan for N cores (8)");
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
    if (cores_ && *cores_ < 2) throw Error("--cores must be at least 2");
    if (top_) text_.top = *top_;
    const format::Profile profile = format::read_profile(profile_);
    output_.check_spares(profile_, profile);
    warn_of_backups(profile, source_);
    const graph::Run run(profile);
    graph::Scope scope(run, view_);
    report::Sources sources = source_.sources();
    output_.write(profile_, [&](std::ostream& out) { render(run, scope, sources, out); });
    warn_of(sources);
    return done;
  }

 private:
  bool passes(const analysis::Findings& findings) const {
    const bool is_parallel = findings.verdict == analysis::Verdict::parallel;
    return (verdict_.empty() || verdict_ == name_of(findings.verdict)) &&
           (evidence_.empty() || (is_parallel && evidence_ == findings.assurance()));
  }

  void render(const graph::Run& run, graph::Scope& scope, report::Sources& sources,
              std::ostream& out) const {
    const std::string& format = output_.format();
    const bool filters_findings = !verdict_.empty() || !evidence_.empty();
    if (format == "dot" && !filters_findings) return report::write_graph_dot(run, scope, out);
    const bool analyses_all = format != "html" || text_.lists_all_loops || !evidence_.empty();
    const auto analysed =
        analyses_all ? report::AnalysedLoops() : report::AnalysedLoops(run, scope);
    const analysis::Verdicts verdicts(run, threshold_,
                                      [&](graph::LoopId id) { return analysed.contains(id); });
    if (filters_findings) scope.keep_loops([&](graph::LoopId id) { return passes(verdicts[id]); });
    if (format == "dot") return report::write_graph_dot(run, scope, out);
    if (format == "xml") return report::write_graph_xml(verdicts, scope, out);
    report::ActionPlan plan =
        report::make_action_plan(verdicts, cores_.value_or(parallelize::Machine().cores));
    if (format == "json") return report::write_graph_json(verdicts, plan, scope, out);
    if (format == "text" || format == "html") add_changes(verdicts, source_.folder(), plan);
    if (format == "text")
      return report::write_graph_text(verdicts, plan, scope, text_, sources, out);
    if (format == "html") {
      return report::write_page(
          {profile_, verdicts, plan, analysed, scope, verdict_, evidence_, sources}, out);
    }
    const auto write = format == "gcc" ? report::write_as_gcc : report::write_as_sarif;
    write(report::remarks_on(verdicts, plan, scope), sources, out);
  }

  std::string profile_;
  Output output_;
  graph::View view_;
  SourceOption source_;
  std::string verdict_;
  std::string evidence_;
  std::optional<std::uint32_t> cores_;
  double threshold_ = 0;
  std::optional<std::uint32_t> top_;
  report::TextOptions text_;
};

}  // namespace

std::unique_ptr<Command> make_report_command() { return std::make_unique<ReportCommand>(); }

}  // namespace tbda::cli
