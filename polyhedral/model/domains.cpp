// Each block first gets its domain relative to its loop: the points at which it runs if an
// iteration starts there. Once all blocks of a loop have theirs, the last tells where the loop goes
// on, and an iteration exists if the loop went on in all earlier ones. That one rule covers tests
// at the top, at the bottom and in the middle, with any step.
#include "polyhedral/model/domains.h"

namespace tbda::polyhedral {
namespace {

Domain both(const Domain& a, const Domain& b) {
  return {a.iterations.intersect(b.iterations).coalesce(), a.is_exact && b.is_exact};
}

class DomainFinder {
 public:
  DomainFinder(const Structure& structure, Evaluator& evaluator)
      : structure_(structure),
        evaluator_(evaluator),
        blocks_(structure.region().blocks),
        everywhere_{evaluator.space()},
        nowhere_{isl::set::empty(evaluator.space().space())} {}

  Domains find() {
    for (Index block = 0; block < blocks_.size(); ++block) {
      if (structure_.is_header(block)) {
        loops_.emplace(blocks_[block].loop, Loop{arrivals(block), nowhere_, {}, {}});
      }
      relative_.push_back(structure_.is_header(block) ? everywhere_ : arrivals(block));
      if (blocks_[block].repeats && blocks_[block].loop != none) {
        loops_.at(blocks_[block].loop).goes_on = relative_.back();
      }
    }
    Domains domains;
    for (Index block = 0; block < blocks_.size(); ++block) {
      Domain domain = relative_[block];
      isl::set ending = everywhere_.iterations;
      for (int depth = structure_.depth(block); depth-- > 0;) {
        const Loop& loop = closed_loop(block, depth);
        domain = both(domain, *loop.iterations);
        ending = ending.intersect(*loop.ends);
        const Index index = structure_.loops_around(block)[depth];
        if (!loop.is_counted) domains.data_bounded.insert(index);
        if (!relative_[block].is_exact) domains.data_guarded.insert(index);
      }
      domains.blocks.push_back(domain);
      domains.ending.push_back(ending);
    }
    return domains;
  }

 private:
  struct Loop {
    Domain entry;    // relative to the loop around
    Domain goes_on;  // relative to itself
    std::optional<Domain> iterations;
    std::optional<isl::set> ends;
    bool is_counted = false;
  };

  const Loop& closed_loop(Index block, int depth) {
    Loop& loop = loops_.at(structure_.loops_around(block)[depth]);
    if (loop.iterations) return loop;
    const isl::set& space = everywhere_.iterations;
    const isl::set started =
        dimension_of(space, depth).ge_set(constant_on(space, isl::val::zero(space.ctx())));
    const isl::set stops = started.subtract(loop.goes_on.iterations);
    const isl::set too_late = stops.apply(carried_at(all_pairs(space, space), depth));
    loop.is_counted = loop.goes_on.is_exact && !stops.is_empty();
    loop.iterations = both({started.subtract(too_late), loop.is_counted}, loop.entry);
    loop.ends = loop.is_counted ? eliminate(stops, depth).coalesce() : space;
    return loop;
  }

  Domain arrivals(Index block) {
    if (block == 0) return everywhere_;
    if (blocks_[block].twin != none) return relative_[blocks_[block].twin];
    Domain all = nowhere_;
    for (const format::Branch& branch : blocks_[block].branches) {
      const Truth truth = evaluator_.truth(branch.condition);
      Domain taken = both(relative_[branch.from],
                          {truth.is_exact ? truth.holds : everywhere_.iterations, truth.is_exact});
      const int shared = structure_.common_depth(branch.from, block);
      for (int depth = structure_.depth(branch.from); depth-- > shared;) {
        taken = both(taken, *closed_loop(branch.from, depth).iterations);
        taken.iterations = eliminate(taken.iterations, depth);
      }
      all = {all.iterations.unite(taken.iterations).coalesce(), all.is_exact && taken.is_exact};
    }
    return all;
  }

  const Structure& structure_;
  Evaluator& evaluator_;
  const std::vector<format::Block>& blocks_;
  Domain everywhere_;
  Domain nowhere_;
  std::vector<Domain> relative_;  // by block
  std::map<Index, Loop> loops_;
};

}  // namespace

Domains find_domains(const Structure& structure, Evaluator& evaluator) {
  return DomainFinder(structure, evaluator).find();
}

}  // namespace tbda::polyhedral
