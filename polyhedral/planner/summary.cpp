#include "polyhedral/planner/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace tbda::polyhedral::planner {
namespace {

class Summary {
 public:
  explicit Summary(const Structure& structure) : structure_(structure) {}

  void add(const Band& band, std::vector<const Row*> path) {
    if (!band.children.empty()) {
      for (const Row& row : band.rows) path.push_back(&row);
      for (const Band& child : band.children) add(child, path);
    }
    for (const Part& part : band.parts) {
      std::vector<const Row*> rows = path;
      for (const int row : part.shape.order) rows.push_back(&band.rows[row]);
      for (const Task* task : part.tasks) add_task(*task, rows);
    }
    for (const Part& part : band.parts) {
      Vector tiles;
      Vector factors;
      for (const int row : part.shape.order) {
        if (!band.tiles.empty()) tiles.push_back(band.tiles[row]);
        if (part.shape.jam[row] > 1) factors.push_back(part.shape.jam[row]);
      }
      if (!tiles.empty()) note(fmt::format("tiled {}", fmt::join(tiles, "x")));
      if (!factors.empty()) note(fmt::format("jammed {}", fmt::join(factors, "x")));
      if (factors.empty() && !part.kernels.empty()) note("kept in registers");
    }
  }

  void add(const Steps& steps) {
    for (const Step& step : steps) {
      if (step.action == Action::share) note("on threads");
      add(step.body);
      add(step.otherwise);
    }
  }

  void note(const std::string& change) {
    if (std::ranges::count(changes_, change) == 0) changes_.push_back(change);
  }

  std::string text() const {
    return changes_.empty() ? "regenerated" : fmt::format("{}", fmt::join(changes_, ", "));
  }

 private:
  void add_task(const Task& task, const std::vector<const Row*>& rows) {
    std::ptrdiff_t latest = -1;
    for (const Row* row : rows) {
      const auto step = row->steps.find(&task);
      if (step == row->steps.end()) continue;
      const Vector& moves = step->second;
      const std::ptrdiff_t depth = std::ranges::find_if(moves, std::identity()) - moves.begin();
      if (std::ranges::count(moves, 0) + 1 < std::ssize(moves)) note("skewed");
      if (depth < std::exchange(latest, depth)) note("interchanged");
    }
    for (const auto& [other, others] : seen_) {
      const auto common = std::ranges::mismatch(rows, others).in1 - rows.begin();
      const int as_written =
          structure_.common_depth(task.statement->block, other->statement->block);
      if (common < as_written) note("distributed");
      if (std::min<std::ptrdiff_t>({common, task.depth(), other->depth()}) > as_written)
        note("fused");
    }
    seen_.emplace_back(&task, rows);
  }

  const Structure& structure_;
  std::vector<std::string> changes_;
  std::vector<std::pair<const Task*, std::vector<const Row*>>> seen_;
};

}  // namespace

std::string summarise(const Band& root, const Body& body, const ScratchCopies& copies,
                      const Steps& steps) {
  Summary summary(body.scop().structure());
  summary.add(root, {});
  if (body.has_expanded_scalars()) summary.note("scalars expanded");
  if (!copies.is_empty()) summary.note("scratch copied");
  summary.add(steps);
  return summary.text();
}

}  // namespace tbda::polyhedral::planner
