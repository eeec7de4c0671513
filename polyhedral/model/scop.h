// A region as isl's sets and maps: domains, access relations and a schedule.
#pragma once

#include <functional>
#include <memory>

#include "polyhedral/model/subscripts.h"

namespace tbda::polyhedral {

/// The iterations of a block or a site have a dimension for each loop around it, and no name.
class Scop {
 public:
  /// The structure must outlive it.
  Scop(isl::ctx ctx, const Structure& structure, const Doubts& doubts);

  const Structure& structure() const { return structure_; }
  Evaluator& evaluator() const { return *evaluator_; }
  const Symbols& symbols() const { return evaluator_->symbols(); }
  const std::vector<Assumption>& assumptions() const { return assumptions_; }

  /// The claim, and the condition on the parameters that it comes to.
  std::string describe(const Assumption& assumption) const;

  const Domain& domain(Index block) const { return domains_[block]; }
  const Domain& domain_of_site(Index site) const { return domain(structure_.sites()[site].block); }

  /// The same in the evaluator's space.
  const isl::set& full_domain(Index block) const { return full_domains_[block]; }

  /// The same, even for the parameter values with which a loop around it never ends.
  const isl::set& started(Index block) const { return started_[block]; }

  /// Its maps start from the iterations in which the site may run.
  const Footprint& footprint(Index site) const { return footprints_[site]; }
  std::int64_t unit(Index array) const { return units_[array]; }

  /// Whether the site runs in all those iterations, and touches all of its footprint.
  bool is_certain(Index site) const {
    return domain_of_site(site).is_exact && footprint(site).is_exact;
  }

  /// Whether the loop's bounds, conditions and subscripts, and the bounds around it, are affine.
  bool is_affine(Index loop) const { return !approximate_loops_.contains(loop); }

  /// Whether data decides the end of none of its loops.
  bool are_loops_counted() const { return are_loops_counted_; }

  /// The parameter values for which one of its counted loops never ends.
  const isl::set& endless() const { return endless_; }

  /// The order of execution, or its reverse, of named sets of iterations. Each comes with its
  /// block, and they are in the order of the text.
  using Statement = std::pair<Index, isl::set>;
  isl::schedule schedule(const std::vector<Statement>& statements, bool is_backwards) const;

 private:
  Domains settle_wraps(isl::ctx ctx, const Doubts& doubts);
  void add_array(Index array, const std::vector<Domain>& domains, bool may_assume);
  void find_approximate_loops(const Domains& domains);

  const Structure& structure_;
  std::unique_ptr<Evaluator> evaluator_;
  std::vector<Assumption> assumptions_;
  std::vector<Domain> domains_;
  std::vector<isl::set> full_domains_;
  std::vector<isl::set> started_;
  std::vector<Footprint> footprints_;
  std::vector<std::int64_t> units_;
  std::set<Index> approximate_loops_;
  isl::set endless_;
  bool are_loops_counted_ = false;
};

/// What one step may cost, in isl's operations: a model, the dependences of an array, a count.
inline constexpr std::uint64_t step_budget = 3'000'000;

}  // namespace tbda::polyhedral
