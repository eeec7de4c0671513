// isl counts by visiting every line of a set, which takes too long for the sizes that programs run
// with. Here variables that no constraint links are counted apart and multiplied. A lone variable
// is an interval; among linked ones, the most linked takes each of its values in turn.
#include "polyhedral/isl/count.h"

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

namespace tbda::polyhedral {
namespace {

struct Uncountable {};

using Variables = std::uint64_t;  // a bit for each
using Wide = __int128;

/// constant + coefficients . x >= 0
struct Inequality {
  std::vector<std::int64_t> coefficients;
  Wide constant = 0;
  Variables variables = 0;
};

std::int64_t small(const isl::val& value) {
  constexpr long limit = 1L << 48;
  if (!value.is_int() || value.abs().gt(limit)) throw Uncountable();
  return value.num_si();
}

Wide floor_quotient(Wide a, Wide b) { return a / b - (a % b < 0 ? 1 : 0); }

/// With its quotients as variables, and without those that others determine.
isl::basic_set simplified(const isl::basic_set& piece) {
  isl::basic_set set = isl::manage(isl_basic_set_lift(piece.copy())).flatten().detect_equalities();
  for (int variable = set.tuple_dim(); variable-- > 0;) {
    const Constraints constraints = constraints_of(set);
    const bool is_determined = std::ranges::any_of(
        constraints.equalities, [&](const auto& row) { return row[variable].abs().is_one(); });
    if (!is_determined) continue;
    set = isl::manage(isl_basic_set_project_out(set.release(), isl_dim_set, variable, 1));
    if (set.involves_locals()) throw Uncountable();
  }
  return isl::manage(isl_basic_set_remove_redundancies(set.release()));
}

class Counter {
 public:
  Counter(const isl::basic_set& set, std::int64_t& steps) : set_(set), steps_(steps) {
    if (set.tuple_dim() > 63 || set.involves_locals()) throw Uncountable();
    const Constraints constraints = constraints_of(set);
    for (const auto& row : constraints.inequalities) add(row, 1);
    for (const auto& row : constraints.equalities) {
      add(row, 1);
      add(row, -1);
    }
    for (unsigned variable = 0; variable < set.tuple_dim(); ++variable) {
      box_.emplace_back(small(set.dim_min_val(variable)), small(set.dim_max_val(variable)));
    }
  }

  std::uint64_t count() { return count((Variables{1} << set_.tuple_dim()) - 1); }

 private:
  void add(const std::vector<isl::val>& row, int sign) {
    Inequality& added = rows_.emplace_back();
    added.constant = sign * small(row.back());
    for (std::size_t variable = 0; variable + 1 < row.size(); ++variable) {
      added.coefficients.push_back(sign * small(row[variable]));
      if (added.coefficients.back() != 0) added.variables |= Variables{1} << variable;
    }
  }

  /// The other variables have their values in the constants.
  std::uint64_t count(Variables open) {
    std::uint64_t total = 1;
    for (Variables left = open; left != 0 && total != 0;) {
      Variables linked = left & -left;
      for (Variables before = 0; std::exchange(before, linked) != linked;) {
        for (const Inequality& row : rows_) {
          if ((row.variables & linked) != 0) linked |= row.variables & open;
        }
      }
      if (__builtin_mul_overflow(total, count_linked(linked), &total)) throw Uncountable();
      left &= ~linked;
    }
    return total;
  }

  int most_linked(Variables linked) const {
    std::pair<int, int> best{-1, 0};
    for (Variables left = linked; left != 0; left &= left - 1) {
      Variables neighbours = 0;
      for (const Inequality& row : rows_) {
        if ((row.variables & left & -left) != 0) neighbours |= row.variables & linked;
      }
      best = std::max(best, {std::popcount(neighbours), -std::countr_zero(left)});
    }
    return -best.second;
  }

  std::uint64_t count_linked(Variables linked) {
    if (--steps_ < 0) throw Uncountable();
    const int variable = most_linked(linked);
    const Variables others = linked & ~(Variables{1} << variable);
    auto [low, high] = box_[variable];
    for (const Inequality& row : rows_) {
      const std::int64_t factor = row.coefficients[variable];
      if (factor == 0 || (row.variables & others) != 0) continue;
      if (factor > 0) low = std::max(low, -floor_quotient(row.constant, factor));
      if (factor < 0) high = std::min(high, floor_quotient(row.constant, -factor));
    }
    if (low > high || others == 0) return low > high ? 0 : high - low + 1;

    std::uint64_t total = 0;
    shift(variable, low);
    for (Wide value = low; value <= high; ++value, shift(variable, 1)) {
      if (__builtin_add_overflow(total, count(others), &total)) throw Uncountable();
    }
    shift(variable, -high - 1);
    return total;
  }

  void shift(int variable, Wide amount) {
    for (Inequality& row : rows_) row.constant += row.coefficients[variable] * amount;
  }

  isl::basic_set set_;
  std::int64_t& steps_;
  std::vector<Inequality> rows_;
  std::vector<std::pair<Wide, Wide>> box_;
};

}  // namespace

std::optional<std::uint64_t> count_points(const isl::set& set, std::int64_t& steps) {
  const isl::set points =
      isl::manage(isl_set_compute_divs(set.project_out_all_params().coalesce().release()));
  std::vector<isl::basic_set> pieces;
  isl::manage(isl_set_make_disjoint(points.copy())).foreach_basic_set([&](const auto& piece) {
    if (!piece.is_empty()) pieces.push_back(piece);
  });
  try {
    std::uint64_t total = 0;
    for (const isl::basic_set& piece : pieces) total += Counter(simplified(piece), steps).count();
    return total;
  } catch (const Uncountable&) {
    return std::nullopt;
  }
}

}  // namespace tbda::polyhedral
