#include "testsuite/reference/difference.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace tbda::reference {
namespace {

using format::Index;
using format::none;

/// For each subject, such as an edge, what the profile says of it. Subjects are named by their
/// paths, as in `main/loop0/call2:f/ref3`, and never by their positions in the profile.
using Facts = std::map<std::string, std::string>;

class Describer {
 public:
  explicit Describer(const format::Profile& profile) : profile_(profile) {}

  Facts run() {
    add("profile", fmt::format("pairs={} work={} gaps={}", static_cast<int>(profile_.pairs),
                               profile_.work, fmt::join(profile_.gaps, ",")));
    for (const auto& context : profile_.contexts) describe(context);
    for (const auto& site : profile_.call_sites) describe(site);
    for (const auto& site : profile_.sites) describe(site);
    for (const auto& edge : profile_.edges) describe(edge);
    for (const auto& run : profile_.region_runs) describe(run);
    return facts_;
  }

 private:
  /// Appends, so that a record which is listed twice shows.
  void add(const std::string& subject, const std::string& fact) { facts_[subject] += fact; }

  std::string path(Index context) const { return context == none ? "none" : paths_.at(context); }

  std::string path(const format::Site& site) const {
    return fmt::format("{}/ref{}", path(site.context), site.reference);
  }

  void describe(const format::Context& context) {
    std::string name = context.parent == none ? "" : path(context.parent) + "/";
    if (context.call != none) name += fmt::format("call{}:", context.call);
    name += context.is_loop() ? fmt::format("loop{}", context.loop)
                              : profile_.functions.at(context.function).name;
    paths_.push_back(name);
    add("context " + name,
        fmt::format(
            "invocations={} iterations={} most_iterations={} early_exits={} work={} longest={}",
            context.invocations, context.iterations, context.most_iterations, context.early_exits,
            context.work, context.longest_iterations));
  }

  void describe(const format::CallSite& site) {
    std::multiset<std::string> recursions;
    for (const Index context : site.recursions) recursions.insert(path(context));
    add(fmt::format("call {}/call{}", path(site.context), site.call),
        fmt::format("executions={} opaque={} recursions={}", site.executions,
                    site.opaque_executions, fmt::join(recursions, ",")));
  }

  void describe(const format::Site& site) {
    add("site " + path(site),
        fmt::format("executions={} live_in={:b} live_out_last={:b} live_out_earlier={:b} "
                    "replaces_live_in={:b}",
                    site.executions, site.live_in, site.live_out_last, site.live_out_earlier,
                    site.replaces_live_in));
  }

  void describe(const format::Edge& edge) {
    constexpr std::array kinds{"flow", "anti", "output"};
    std::string fact =
        fmt::format("count={} sinks={} iterations={} in_region={} min=({}) max=({})", edge.count,
                    edge.sink_executions, edge.carrier_iterations, edge.region_count,
                    fmt::join(edge.minimum, ","), fmt::join(edge.maximum, ","));
    for (const auto& [vector, count] : edge.distances) {
      fact += fmt::format(" {}x({})", count, fmt::join(vector, ","));
    }
    add(fmt::format("edge {} {} -> {} shared={} carrier={}", kinds.at(static_cast<int>(edge.kind)),
                    path(profile_.sites.at(edge.source)), path(profile_.sites.at(edge.sink)),
                    path(edge.shared), path(edge.carrier)),
        fact);
  }

  void describe(const format::RegionRun& run) {
    std::string fact = fmt::format("executions={} hull=", run.executions);
    for (const auto& hull : run.hull) {
      fact += hull ? fmt::format("[{},{}]", hull->low, hull->high) : "[]";
    }
    for (const auto& [values, executions] : run.tuples) {
      fact += fmt::format(" {}x", executions);
      for (const auto& value : values) fact += value ? fmt::format("({})", *value) : "()";
    }
    add(fmt::format("region {}/region{}", profile_.functions.at(run.function).name, run.region),
        fact);
  }

  const format::Profile& profile_;
  std::vector<std::string> paths_;  // of the contexts
  Facts facts_;
};

}  // namespace

std::string difference(const format::Profile& expected, const format::Profile& actual) {
  constexpr int most_shown = 4;
  Facts wanted = Describer(expected).run();
  Facts found = Describer(actual).run();
  for (const auto& [subject, fact] : wanted) found.try_emplace(subject, "absent");

  std::string text;
  int count = 0;
  for (const auto& [subject, fact] : found) {
    const std::string& right = wanted.try_emplace(subject, "absent").first->second;
    if (fact != right && ++count <= most_shown) {
      text += fmt::format("{}\n  expected: {}\n  actual:   {}\n", subject, right, fact);
    }
  }
  if (count > most_shown) text += fmt::format("and {} more\n", count - most_shown);
  return text;
}

}  // namespace tbda::reference
