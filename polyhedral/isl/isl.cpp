#include "polyhedral/isl/isl.h"

#include <isl/options.h>

#include <algorithm>
#include <sstream>

#include "polyhedral/isl/watchdog.h"

namespace tbda::polyhedral {
namespace {

constexpr std::uint64_t operations_for_all = 40'000'000;

// Some twenty times what an operation on small numbers takes, so that the count decides.
constexpr Watchdog::Seconds time_per_operation{10e-6};
constexpr Watchdog::Seconds time_for_all = time_per_operation * operations_for_all / 2;

template <class Object>
std::string streamed(const Object& object) {
  std::ostringstream text;
  text << object;
  return text.str();
}

std::vector<std::vector<isl::val>> rows_of(isl_mat* owned) {
  const std::unique_ptr<isl_mat, isl_mat* (*)(isl_mat*)> matrix(owned, isl_mat_free);
  if (!matrix) isl::exception::throw_invalid("no matrix", __FILE__, __LINE__);
  std::vector<std::vector<isl::val>> rows(isl_mat_rows(owned));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (int column = 0; column < isl_mat_cols(owned); ++column) {
      rows[row].push_back(isl::manage(isl_mat_get_element_val(owned, row, column)));
    }
  }
  return rows;
}

}  // namespace

Workspace::Workspace()
    : ctx_(isl_ctx_alloc(), isl_ctx_free),
      watchdog_(std::make_unique<Watchdog>(ctx_.get(), time_for_all)),
      operations_left_(operations_for_all) {
  isl_options_set_on_error(ctx_.get(), ISL_ON_ERROR_CONTINUE);
}

Workspace::~Workspace() = default;

bool Workspace::has_timed_out() const { return watchdog_->has_struck(); }

bool Workspace::start(std::uint64_t operations) {
  granted_ = std::min(operations, operations_left_);
  if (granted_ == 0 || !watchdog_->arm(time_per_operation * operations)) return false;
  isl_ctx_reset_operations(ctx_.get());
  isl_ctx_set_max_operations(ctx_.get(), granted_);
  return true;
}

// isl does not tell its count, but it refuses an operation once that has reached the limit.
bool Workspace::has_room_below(std::uint64_t operations) {
  isl_ctx_set_max_operations(ctx_.get(), operations);
  isl_val* probe = isl_val_zero(ctx_.get());
  const bool has_room = probe != nullptr;
  isl_val_free(probe);
  return has_room;
}

// The end of the budget can surface as any error, or as none. So ask whether one more would fit.
bool Workspace::finish() {
  const bool has_budget_left = has_room_below(granted_);
  watchdog_->disarm();
  std::uint64_t spent = granted_;
  for (std::uint64_t too_few = 0; has_budget_left && too_few + 1 < spent;) {
    const std::uint64_t middle = (too_few + spent) / 2;
    (has_room_below(middle) ? spent : too_few) = middle;
  }
  operations_left_ -= spent;
  isl_ctx_reset_error(ctx_.get());
  isl_ctx_set_max_operations(ctx_.get(), 0);
  return has_budget_left;
}

isl::set universe(isl::ctx ctx, int dimensions) {
  return isl::space::unit(ctx).add_unnamed_tuple(dimensions).universe_set();
}

isl::pw_aff constant_on(const isl::set& domain, const isl::val& value) {
  return domain.pw_aff_on_domain(value);
}

isl::pw_aff dimension_of(const isl::set& domain, int dimension) {
  return domain.space().identity_multi_aff_on_domain().at(dimension);
}

isl::set interval(isl::ctx ctx, const isl::val& low, const isl::val& high) {
  isl_set* set = universe(ctx, 1).release();
  set = isl_set_lower_bound_val(set, isl_dim_set, 0, low.copy());
  set = isl_set_upper_bound_val(set, isl_dim_set, 0, high.copy());
  return isl::manage(set);
}

isl::set eliminate(const isl::set& set, int dimension) {
  return isl::manage(isl_set_eliminate(set.copy(), isl_dim_set, dimension, 1));
}

isl::set prefix(const isl::set& set, int dimensions) {
  return isl::manage(
      isl_set_project_out(set.copy(), isl_dim_set, dimensions, set.tuple_dim() - dimensions));
}

isl::map domain_prefix(const isl::map& map, int dimensions) {
  return isl::manage(
      isl_map_project_out(map.copy(), isl_dim_in, dimensions, map.domain_tuple_dim() - dimensions));
}

isl::pw_aff on_domain(const isl::pw_aff& value, const isl::set& domain) {
  const isl::pw_aff bare = isl::manage(isl_pw_aff_project_domain_on_params(value.copy()));
  return isl_set_is_params(domain.get()) == isl_bool_true ? bare
                                                          : bare.insert_domain(domain.space());
}

isl::pw_aff extend_domain(const isl::pw_aff& value, int dimensions) {
  return isl::manage(isl_pw_aff_add_dims(value.copy(), isl_dim_in, dimensions));
}

isl::map all_pairs(const isl::set& from, const isl::set& to) { return from.product(to).unwrap(); }

isl::map equal_at_first(isl::map pairs, int count) {
  for (int i = 0; i < count; ++i) {
    pairs = isl::manage(isl_map_equate(pairs.release(), isl_dim_in, i, isl_dim_out, i));
  }
  return pairs;
}

isl::map carried_at(const isl::map& pairs, int dimension) {
  return isl::manage(isl_map_order_lt(equal_at_first(pairs, dimension).release(), isl_dim_in,
                                      dimension, isl_dim_out, dimension));
}

isl::map sum(const isl::map& a, const isl::map& b) {
  const isl::map first = isl::manage(isl_map_align_params(a.copy(), b.space().release()));
  const isl::map second = isl::manage(isl_map_align_params(b.copy(), first.space().release()));
  return isl::manage(
      isl_map_sum(isl_map_align_params(first.copy(), second.space().release()), second.copy()));
}

isl::map concatenate(const isl::map& a, const isl::map& b) {
  return a.range_product(b).flatten_range();
}

isl::id identifier(isl::ctx ctx, const std::string& name) {
  return isl::manage(isl_id_alloc(ctx.get(), name.c_str(), nullptr));
}

isl::set named(const isl::set& set, const std::string& name) {
  return isl::manage(isl_set_set_tuple_name(set.copy(), name.c_str()));
}

isl::set unnamed(const isl::set& set) { return isl::manage(isl_set_reset_tuple_id(set.copy())); }

isl::map unnamed(const isl::map& map) {
  return isl::manage(
      isl_map_reset_tuple_id(isl_map_reset_tuple_id(map.copy(), isl_dim_in), isl_dim_out));
}

isl::set with_parameter(const isl::set& set, const isl::id& parameter, const isl::val& low,
                        const isl::val& high) {
  const isl::multi_id name(universe(set.ctx(), 1).space(), parameter.to_list());
  return set.intersect(interval(set.ctx(), low, high).bind(name));
}

std::optional<isl::val> value_at(const isl::pw_aff& function, const isl::set& parameters) {
  const isl::set values = function.as_map().intersect_params(parameters).range();
  const isl::val least = values.dim_min_val(0);
  return least.is_int() && least.eq(values.dim_max_val(0)) ? std::optional(least) : std::nullopt;
}

isl::schedule sequence(const isl::schedule& first, const isl::schedule& second) {
  return isl::manage(isl_schedule_sequence(first.copy(), second.copy()));
}

isl::schedule loop_around(const isl::schedule& body, int dimension, bool is_backwards) {
  isl::union_pw_aff time = isl::manage(isl_union_pw_aff_empty_ctx(body.ctx().get()));
  body.domain().foreach_set([&](const isl::set& statement) {
    const isl::pw_aff iteration = dimension_of(statement, dimension);
    time = time.union_add(is_backwards ? iteration.neg() : iteration);
  });
  return isl::manage(
      isl_schedule_insert_partial_schedule(body.copy(), isl::multi_union_pw_aff(time).release()));
}

Constraints constraints_of(const isl::basic_set& set) {
  const auto rows = [&](auto matrix) {
    return rows_of(matrix(set.get(), isl_dim_set, isl_dim_div, isl_dim_param, isl_dim_cst));
  };
  return {rows(isl_basic_set_equalities_matrix), rows(isl_basic_set_inequalities_matrix)};
}

std::string to_text(const isl::set& set) {
  return streamed(isl::manage(isl_set_drop_unused_params(set.copy())));
}

std::string to_text(const isl::map& map) {
  return streamed(isl::manage(isl_map_drop_unused_params(map.copy())));
}

std::string to_text(const isl::val& number) { return streamed(number); }

}  // namespace tbda::polyhedral
