#include "analyzer/limit/cost_table.h"

#include <algorithm>

namespace tbda::limit {
namespace {

constexpr double opaque_call_cost = 50;       // a guess: that of a small library function
constexpr std::uint64_t bytes_per_unit = 32;  // of an access to a whole structure or array

struct Spent {
  double work = 0;
  double beyond_work = 0;
};

/// In each context itself, without those within it.
std::vector<Spent> spent_by_context(const graph::Run& run) {
  const format::Profile& profile = run.profile();
  std::vector<Spent> spent(profile.contexts.size());
  const auto add = [&](format::Index context, double times, double work, double beyond_work) {
    spent[context].work += times * work;
    spent[context].beyond_work += times * beyond_work;
  };
  for (format::Index index = 0; const format::Context& context : profile.contexts) {
    const format::Function& function = profile.functions[context.function];
    if (context.is_loop()) {
      add(index++, context.iterations, 1, function.loops[context.loop].arithmetic);
    } else {
      add(index++, context.invocations, 0, function.arithmetic);
    }
  }
  for (const format::Site& site : profile.sites) {
    const format::Reference& reference = run.function_of(site.context).references[site.reference];
    const std::uint64_t further_units = reference.size / bytes_per_unit;
    add(site.context, site.executions, 1, reference.arithmetic + further_units);
  }
  for (const format::CallSite& site : profile.call_sites) {
    add(site.context, site.executions, 1, 0);
    add(site.context, site.opaque_executions, 0, opaque_call_cost);
  }
  return spent;
}

}  // namespace

CostTable::CostTable(const analysis::Verdicts& verdicts)
    : verdicts_(verdicts),
      by_context_(verdicts.run().profile().contexts.size()),
      of_run_(verdicts.run().profile().work) {
  std::vector<Spent> spent = spent_by_context(verdicts.run());
  for (std::size_t index = spent.size(); index-- > 0;) {
    const format::Context& context = verdicts.run().context(index);
    const auto [work, beyond_work] = spent[index];
    // Recursion can lead out of a loop's subtree. That work is taken to be like the rest.
    by_context_[index] = context.is_loop() ? context.work * (1 + beyond_work / std::max(work, 1.0))
                                           : work + beyond_work;
    if (context.parent == format::none) {
      of_run_ += beyond_work;
    } else {
      spent[context.parent].work += work;
      spent[context.parent].beyond_work += beyond_work;
    }
  }
}

double CostTable::of_loop(graph::LoopId id) const {
  return std::min(verdicts_.facts()[id].work * per_work(id), of_run_);
}

double CostTable::per_work(graph::LoopId id) const {
  double cost = 0;
  double work = 0;
  for (const format::Index context : verdicts_.facts()[id].contexts) {
    cost += by_context_[context];
    work += verdicts_.run().context(context).work;
  }
  return work > 0 ? cost / work : 1;
}

}  // namespace tbda::limit
