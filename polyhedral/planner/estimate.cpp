// The notes have no statements, and of the registers only those that a loop carries. So each write
// is taken to end a statement. That is good enough for a figure, but no code may be made from it.
#include "polyhedral/planner/estimate.h"

#include <utility>

#include "polyhedral/planner/planner.h"

namespace tbda::polyhedral::planner {
namespace {

constexpr std::uint32_t usual_vector_bytes = 32;
constexpr std::uint32_t usual_scalar_bytes = 8;
constexpr std::uint32_t cycles_per_operation = 3;

}  // namespace

std::optional<double> estimate_gain(const format::Function& function, const format::RegionRun& run,
                                    std::vector<double> iterations) {
  const format::Region& region = function.model.regions[run.region];
  format::nest::Request request;
  request.function.loops.resize(function.loops.size());
  for (std::size_t loop = 0; loop < function.loops.size(); ++loop)
    request.function.loops[loop].parent = function.loops[loop].parent;
  request.function.references = function.references;
  request.region = region;
  request.fetches.resize(region.parameters.size());
  for (std::size_t parameter = 0; parameter < run.hull.size(); ++parameter)
    request.fetches[parameter].seen = run.hull[parameter];
  request.multipliers.resize(function.references.size());
  request.scalars.resize(function.scalar_slots, {usual_scalar_bytes});
  request.iterations = std::move(iterations);
  request.options.vector_bytes = usual_vector_bytes;

  for (format::Index number = 0; format::Block & block : request.region.blocks) {
    format::nest::Statement statement{number++};
    std::erase_if(block.accesses, [&](const format::Access& access) {
      return access.reference == format::none || access.is_trusted ||
             function.references[access.reference].is_step;
    });
    for (const format::Access& access : block.accesses) {
      const format::Reference& reference = function.references[access.reference];
      if (reference.storage != format::Storage::scalar) {
        if (!access.row.empty() || reference.size == 0) return std::nullopt;
        statement.references.push_back(access.reference);
      } else {
        (reference.is_write ? statement.scalars_written : statement.scalars_read)
            .push_back(reference.slot);
      }
      statement.arithmetic += reference.arithmetic;
      statement.latency = cycles_per_operation * statement.arithmetic;
      if (reference.is_write)
        request.statements.push_back(std::exchange(statement, {statement.block}));
    }
  }
  return expected_gain(std::move(request));
}

}  // namespace tbda::polyhedral::planner
