// A scalar that each iteration of a loop sets before it reads it would tie those iterations
// together. So it becomes an array, with an element for each iteration of up to two loops:
//
//     for i, for j:  s = 0;  for k: s += a[i][k] * b[k][j];  c[i][j] = s;
//
// With s[i][j] the three statements can have loops of their own, and k need not be the innermost.
#include "polyhedral/planner/body.h"

#include <algorithm>
#include <numeric>

#include "polyhedral/planner/refusal.h"

namespace tbda::polyhedral::planner {
namespace {

constexpr int most_expanded_loops = 2;
constexpr std::int64_t most_allocated_bytes = std::int64_t{1} << 30;
constexpr double few_trips = 6;  // a loop that had no more goes over components, and will not grow
constexpr double most_trips = 1500;
constexpr double light_share = 0.002;

/// The values for which every loop ends, and the deepest statements all run. Other inputs are left
/// to the original nest, which saves most of the cases in the new one.
isl::set usual_parameters(const Request& request, const Scop& scop) {
  const auto nonempty = [&](Index block) {
    return scop.domain(block).iterations.params().coalesce();
  };
  isl::set usual = scop.endless().complement().coalesce();
  for (int depth = scop.structure().max_depth(); depth > 0; --depth) {
    for (const format::nest::Statement& statement : request.statements) {
      if (scop.structure().depth(statement.block) != depth) continue;
      const isl::set runs = nonempty(statement.block);
      const isl::set narrower = usual.intersect(runs).coalesce();
      const bool is_flag = runs.n_basic_set() > 1 || narrower.is_empty() ||
                           !narrower.affine_hull().is_equal(usual.affine_hull());
      if (!is_flag) usual = narrower;
    }
  }
  if (usual.is_disjoint(scop.symbols().type_ranges())) throw Refusal{"it may never end"};
  return usual;
}

std::optional<Subscripts> subscripts_of(const isl::map& elements, const isl::space& parameters) {
  const isl::map plain = isl::manage(isl_map_align_params(
      isl_map_from_basic_map(elements.affine_hull().release()), parameters.copy()));
  if (!plain.is_single_valued()) return std::nullopt;
  const isl::pw_multi_aff function = plain.as_pw_multi_aff();
  if (function.n_piece() != 1) return std::nullopt;
  isl::multi_aff piece;
  function.foreach_piece([&](const isl::set&, const isl::multi_aff& one) { piece = one; });
  Subscripts subscripts;
  for (unsigned k = 0; k < piece.size(); ++k) {
    const isl::aff subscript = piece.at(k);
    if (isl_aff_dim(subscript.get(), isl_dim_div) > 0 ||
        !isl::manage(isl_aff_get_denominator_val(subscript.get())).is_one())
      return std::nullopt;
    Vector& factors = subscripts.factors.emplace_back();
    for (const isl_dim_type type : {isl_dim_in, isl_dim_param}) {
      for (int at = 0; at < isl_aff_dim(subscript.get(), type); ++at)
        factors.push_back(
            integer_of(isl::manage(isl_aff_get_coefficient_val(subscript.get(), type, at))));
    }
    subscripts.constants.push_back(integer_of(subscript.constant_val()));
  }
  return subscripts;
}

}  // namespace

Vector Subscripts::moved_by(const Vector& step) const {
  Vector change;
  change.reserve(factors.size());
  for (const Vector& row : factors)
    change.push_back(std::inner_product(step.begin(), step.end(), row.begin(), std::int64_t{0}));
  return change;
}

double Task::instances() const {
  return std::accumulate(trips.begin(), trips.end(), 1.0, std::multiplies());
}

bool is_written(const Structure& structure, Index array) {
  return std::ranges::any_of(structure.sites(), [&](const Site& site) {
    return site.is_write() && site.access->array == array;
  });
}

isl::union_set domain_of(const Tasks& tasks) {
  isl::union_set all = tasks.front()->domain;
  for (const Task* task : tasks) all = all.unite(task->domain);
  return all;
}

const Task& heaviest_of(const Tasks& tasks) {
  return *std::ranges::max(tasks, {}, &Task::instances);
}

Body::Body(const Request& request, const Scop& scop)
    : request_(request),
      scop_(scop),
      formulas_(request, scop.evaluator(), usual_parameters(request, scop)) {
  if (!scop.are_loops_counted()) throw Refusal{"the end of one of its loops is not affine"};
  for (Index site = 0; site < scop.structure().sites().size(); ++site) {
    if (!scop.footprint(site).is_exact) throw Refusal{"a subscript is not affine"};
  }
  for (Index number = 0; number < request.statements.size(); ++number) add_task(number);
  for (const Task& task : tasks_) all_.push_back(&task);
  if (tasks_.empty() || heaviest_of(all_).depth() == 0) throw Refusal{"it does nothing"};
  expand_scalars();
  for (Task& task : tasks_) add_operands(task);
}

void Body::add_task(Index number) {
  const format::nest::Statement& statement = request_.statements[number];
  const Domain& domain = scop_.domain(statement.block);
  if (!domain.is_exact) throw Refusal{"a condition is not affine"};
  const isl::set possible = domain.iterations.intersect_params(formulas_.context());
  if (possible.is_empty()) return;
  const isl::set iterations = possible.coalesce().gist_params(formulas_.context());
  if (isl_set_is_bounded(iterations.get()) != isl_bool_true) throw Refusal{"it may never end"};

  Task task{number, &statement, named(iterations, statement_name(number))};
  for (int depth = 0; const Index loop : scop_.structure().loops_around(statement.block)) {
    const isl::val fixed = possible.dim_max_val(depth).sub(possible.dim_min_val(depth));
    ++depth;
    const double seen = std::max(request_.iterations[loop], 1.0);
    task.grows.push_back(!fixed.is_int() && seen > few_trips);
    task.trips.push_back(fixed.is_int()      ? isl_val_get_d(fixed.get()) + 1
                         : task.grows.back() ? std::max(seen, std::min(seen * seen, most_trips))
                                             : seen);
  }
  tasks_.push_back(std::move(task));
}

/// A definition dominates its uses, so no loop that holds them all carries the value.
void Body::expand_scalars() {
  expansions_.resize(request_.scalars.size());
  for (const Task& task : tasks_) {
    for (const Index scalar : task.statement->scalars_read)
      expansions_[scalar].users.push_back(&task);
    for (const Index scalar : task.statement->scalars_written)
      expansions_[scalar].users.push_back(&task);
  }
  for (Index scalar = 0; scalar < expansions_.size(); ++scalar) {
    Expansion& expansion = expansions_[scalar];
    if (expansion.users.empty() || request_.scalars[scalar].is_pinned) continue;
    // Also the statements that never run count, as they tell which loop carries it.
    const Index some = expansion.users.front()->statement->block;
    expansion.end = scop_.structure().depth(some);
    for (const format::nest::Statement& statement : request_.statements) {
      if (std::ranges::count(statement.scalars_read, scalar) > 0 ||
          std::ranges::count(statement.scalars_written, scalar) > 0)
        expansion.end =
            std::min(expansion.end, scop_.structure().common_depth(some, statement.block));
    }
    expansion.first = std::max(0, expansion.end - most_expanded_loops);
    if (expansion.end - expansion.first > 1) expansion.row_length = formulas_.new_variable();
  }
}

void Body::add_operands(Task& task) const {
  for (const Index scalar : task.statement->scalars_read)
    task.operands.push_back(operand_of_scalar(task, scalar, false));
  for (const Index reference : task.statement->references)
    task.operands.push_back(operand_of_site(task, reference));
  for (const Index scalar : task.statement->scalars_written)
    task.operands.push_back(operand_of_scalar(task, scalar, true));

  isl::set parameters = scop_.symbols().type_ranges();
  for (const Operand& operand : task.operands)
    parameters = parameters.intersect(operand.elements.domain().params().space().universe_set());
  for (Operand& operand : task.operands) {
    isl_map* map = isl_map_set_tuple_name(operand.elements.release(), isl_dim_out,
                                          ("A" + std::to_string(operand.array)).c_str());
    map = isl_map_set_tuple_name(map, isl_dim_in, statement_name(task.number).c_str());
    operand.elements =
        isl::manage(map).intersect_domain(task.domain).gist_params(formulas_.context()).coalesce();
    operand.is_certain =
        operand.is_certain &&
        task.domain.intersect_params(formulas_.context()).is_subset(operand.elements.domain());
    operand.subscripts = subscripts_of(operand.elements, parameters.space());
  }
}

/// The site may stand in a loop further out, if the statement loads its value anew.
Operand Body::operand_of_site(const Task& task, Index reference) const {
  const std::vector<Site>& sites = scop_.structure().sites();
  const auto site =
      std::ranges::find(sites, reference, [](const Site& one) { return one.access->reference; });
  Operand operand{site->access->array, static_cast<Index>(site - sites.begin()), site->is_write()};
  operand.is_certain = scop_.is_certain(operand.site);
  operand.size = site->reference->size;
  operand.unit = scop_.unit(operand.array);
  operand.fits_register = site->reference->type > format::ScalarType::other &&
                          std::ranges::all_of(sites, [&](const Site& other) {
                            return other.access->array != operand.array ||
                                   (other.reference->type == site->reference->type &&
                                    other.reference->size == site->reference->size);
                          });
  operand.elements =
      isl::manage(isl_map_add_dims(scop_.footprint(operand.site).elements.copy(), isl_dim_in,
                                   task.depth() - scop_.structure().depth(site->block)));
  return operand;
}

Operand Body::operand_of_scalar(const Task& task, Index scalar, bool is_write) const {
  const Expansion& expansion = expansions_[scalar];
  const isl::set all = universe(task.domain.ctx(), task.depth());
  Operand operand{static_cast<Index>(request_.region.arrays.size() + scalar), none, is_write};
  operand.size = operand.unit = request_.scalars[scalar].size;
  operand.elements = all_pairs(all, universe(all.ctx(), 0));
  for (int depth = expansion.first; depth < expansion.end; ++depth)
    operand.elements = concatenate(operand.elements, dimension_of(all, depth).as_map());
  return operand;
}

bool Body::are_light(const Tasks& tasks) const {
  return heaviest_of(tasks).instances() < light_share * heaviest_of(all_).instances();
}

std::uint32_t Body::lanes_for(const Tasks& tasks) const {
  std::uint32_t lanes = 0;
  for (const Task* task : tasks) {
    for (const Operand& operand : task->operands)
      lanes = std::max<std::uint32_t>(lanes, request_.options.vector_bytes / operand.size);
  }
  return lanes;
}

isl::schedule Body::order_as_written() const {
  std::vector<Scop::Statement> statements;
  statements.reserve(tasks_.size());
  for (const Task& task : tasks_) statements.emplace_back(task.statement->block, task.domain);
  return scop_.schedule(statements, false);
}

isl::union_map Body::dependences(const std::set<Index>& ignored_arrays) const {
  isl::union_map reads = isl::union_map::empty(formulas_.context().ctx());
  isl::union_map certain_writes = reads;
  isl::union_map other_writes = reads;
  for (const Task& task : tasks_) {
    for (const Operand& operand : task.operands) {
      if (operand.site != none && !is_written(scop_.structure(), operand.array)) continue;
      if (ignored_arrays.contains(operand.array)) continue;
      isl::union_map& kind = !operand.is_write    ? reads
                             : operand.is_certain ? certain_writes
                                                  : other_writes;
      kind = kind.unite(operand.elements);
    }
  }
  // Coalescing would make one shape of a stencil's many distances, which the scheduler takes long
  // over.
  const isl::schedule order = order_as_written();
  const auto since_last_write = [&](const isl::union_map& sinks, const isl::union_map& sources) {
    return isl::union_access_info(sinks)
        .set_may_source(sources)
        .set_must_source(certain_writes)
        .set_schedule(order)
        .compute_flow()
        .may_dependence();
  };
  return since_last_write(reads, other_writes)
      .unite(since_last_write(certain_writes.unite(other_writes), reads.unite(other_writes)))
      .intersect_params(formulas_.context());
}

isl::union_map Body::shared_reads() const {
  isl::union_map pairs = isl::union_map::empty(formulas_.context().ctx());
  const int depth = heaviest_of(all_).depth();
  std::map<Index, std::pair<const Task*, const Operand*>> latest;  // by array
  for (const Task& task : tasks_) {
    for (const Operand& operand : task.operands) {
      if (task.depth() != depth || !operand.elements.is_injective()) continue;
      const auto [earlier, is_first] = latest.try_emplace(operand.array, &task, &operand);
      if (earlier->second.first == &task) continue;
      pairs = pairs.unite(earlier->second.second->elements.apply_range(operand.elements.reverse()));
      earlier->second = {&task, &operand};
    }
  }
  return pairs;
}

Value Body::home_of(Index array) {
  return is_scalar(array) ? formulas_.address_of_scalar(array - request_.region.arrays.size())
                          : formulas_.variable(request_.region.arrays[array].base);
}

Index Body::movable_base(Index array) {
  const auto [found, is_new] = movable_bases_.try_emplace(array);
  if (is_new) found->second = formulas_.new_variable();
  return found->second;
}

Value Body::address(const Operand& operand, Iteration iteration) {
  const auto moved = movable_bases_.find(operand.array);
  const Value base =
      moved != movable_bases_.end() ? formulas_.variable(moved->second) : home_of(operand.array);
  if (operand.site != none) {
    const Index offset = scop_.structure().sites()[operand.site].access->offset;
    return formulas_.add(base, formulas_.of(scop_.evaluator().polynomial(offset), iteration));
  }
  const Index scalar = operand.array - request_.region.arrays.size();
  const Expansion& expansion = expansions_[scalar];
  Value element = expansion.end > 0 ? iteration[expansion.end - 1] : formulas_.constant(0);
  if (expansion.row_length != none) {
    element = formulas_.add(element, formulas_.distributed(formulas_.variable(expansion.row_length),
                                                           iteration[expansion.first]));
  }
  return formulas_.add(base, element, operand.size);
}

Step Body::run(const Task& task, Iteration iteration) {
  Step step{Action::run, task.number};
  for (const Index value : task.statement->values)
    step.formulas.push_back(formulas_.of(value, iteration));
  for (const Operand& operand : task.operands) step.formulas.push_back(address(operand, iteration));
  return step;
}

bool Body::has_expanded_scalars() const {
  return std::ranges::any_of(expansions_, [](const Expansion& one) { return one.end > 0; });
}

Value Body::length_of(const Expansion& expansion, int depth) {
  Value last = formulas_.constant(0);
  for (const Task* user : expansion.users)
    last = formulas_.maximum(last, formulas_.range_of(user->domain, depth).high);
  return formulas_.plus(last, 1);
}

Value Body::bytes_of_scalar(Index array) {
  const Index scalar = array - request_.region.arrays.size();
  const Expansion& expansion = expansions_[scalar];
  Value elements = expansion.row_length != none ? formulas_.variable(expansion.row_length)
                                                : formulas_.constant(1);
  if (expansion.end > 0)
    elements = formulas_.multiply(elements, length_of(expansion, expansion.first));
  return formulas_.scaled(elements, request_.scalars[scalar].size);
}

Steps Body::allocate(std::vector<Room> rooms) {
  Steps steps;
  for (Index scalar = 0; scalar < expansions_.size(); ++scalar) {
    const Expansion& expansion = expansions_[scalar];
    if (expansion.row_length != none)
      steps.push_back(
          {Action::set, expansion.row_length, {length_of(expansion, expansion.end - 1)}});
    if (expansion.end > 0)
      rooms.push_back({static_cast<Index>(request_.region.parameters.size() + scalar),
                       bytes_of_scalar(request_.region.arrays.size() + scalar)});
  }
  if (rooms.empty()) return {};
  const Index block = formulas_.new_variable();
  Steps addresses;
  Value bytes = formulas_.constant(0);
  for (const Room& room : rooms) {
    addresses.push_back(
        {Action::set, room.address, {formulas_.add(formulas_.variable(block), bytes)}});
    bytes = formulas_.add(bytes, formulas_.next_multiple(room.bytes, cache_line));
  }
  steps.push_back({Action::require,
                   none,
                   {formulas_.at_most(bytes, formulas_.constant(most_allocated_bytes))}});
  steps.push_back({Action::allocate, block, {bytes}});
  steps.insert(steps.end(), addresses.begin(), addresses.end());
  return steps;
}

}  // namespace tbda::polyhedral::planner
