#include "analyzer/recording/merge_report.h"

#include <algorithm>
#include <ostream>

#include "analyzer/render/json.h"
#include "analyzer/render/table.h"
#include "analyzer/render/text.h"

namespace tbda::report {

using recording::Contribution;

void write_merge_text(const recording::Merged& merged, std::ostream& out) {
  const std::vector<Contribution>& runs = merged.contributions;
  Table table(">>><", {"edges", "new", "so far", "profile"});
  for (std::size_t total = 0; const Contribution& run : runs) {
    total += run.new_edges;
    table.add({grouped(run.edges), grouped(run.new_edges), grouped(total), printable(run.path)});
  }
  table.write(out);
  if (runs.size() < 2) return;

  const auto adds = [](const Contribution& run) { return run.new_edges > 0; };
  const auto idle = std::find_if(runs.rbegin(), runs.rend(), adds) - runs.rbegin();
  if (idle == 0) {
    out << "\nThe last profile still added " << counted(runs.back().new_edges, "edge")
        << ", so other inputs may show more.\n";
  } else {
    out << "\nThe last " << (idle == 1 ? "profile" : counted(idle, "profile"))
        << " added no edge.\n";
  }
}

void write_merge_json(const recording::Merged& merged, std::ostream& out) {
  JsonDocument document(out);
  document.set("edges", merged.profile.edges.size());
  document.start_list("profiles");
  for (const Contribution& run : merged.contributions) {
    document.push(Json::object()
                      .set("file", run.path)
                      .set("edges", run.edges)
                      .set("new_edges", run.new_edges));
  }
  document.finish();
}

}  // namespace tbda::report
