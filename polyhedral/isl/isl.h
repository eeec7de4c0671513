// isl's value types, a budget for computations with them, and the operations that they lack.
#pragma once

#include <isl/cpp.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tbda::polyhedral {

class Watchdog;

/// Must outlive every isl object that is made in it, and stay with one thread.
class Workspace {
 public:
  Workspace();
  ~Workspace();

  isl::ctx ctx() const { return ctx_.get(); }

  /// Whether a clock, rather than a count, has ended a computation. Only then may the results
  /// differ from one run to the next.
  bool has_timed_out() const;

  /// Runs `compute` with a limit on isl's operations, which also come out of the workspace's own
  /// budget. False if that was not enough: then nothing that it has computed may be used.
  template <class Compute>
  [[nodiscard]] bool within(std::uint64_t operations, Compute compute) {
    if (!start(operations)) return false;
    try {
      compute();
    } catch (const isl::exception&) {
      if (!finish()) return false;
      throw;
    }
    return finish();
  }

 private:
  bool start(std::uint64_t operations);
  bool finish();
  bool has_room_below(std::uint64_t operations);

  std::unique_ptr<isl_ctx, void (*)(isl_ctx*)> ctx_;
  std::unique_ptr<Watchdog> watchdog_;
  std::uint64_t operations_left_;
  std::uint64_t granted_ = 0;  // to the computation under way
};

/// The set of all tuples of this length.
isl::set universe(isl::ctx ctx, int dimensions);

isl::pw_aff constant_on(const isl::set& domain, const isl::val& value);
isl::pw_aff dimension_of(const isl::set& domain, int dimension);

/// The integers from `low` to `high`, as tuples of one.
isl::set interval(isl::ctx ctx, const isl::val& low, const isl::val& high);

/// With any value in that dimension.
isl::set eliminate(const isl::set& set, int dimension);

/// Without the later dimensions, of the set or of the map's domain.
isl::set prefix(const isl::set& set, int dimensions);
isl::map domain_prefix(const isl::map& map, int dimensions);

/// A function of the parameters alone, over another domain.
isl::pw_aff on_domain(const isl::pw_aff& value, const isl::set& domain);

/// With more dimensions, on which it does not depend.
isl::pw_aff extend_domain(const isl::pw_aff& value, int dimensions);

isl::map all_pairs(const isl::set& from, const isl::set& to);

/// The pairs whose first `count` dimensions are equal.
isl::map equal_at_first(isl::map pairs, int count);

/// The pairs that first differ in this dimension, and grow in it.
isl::map carried_at(const isl::map& pairs, int dimension);

/// x -> a(x) + b(x)
isl::map sum(const isl::map& a, const isl::map& b);

/// x -> (a(x), b(x))
isl::map concatenate(const isl::map& a, const isl::map& b);

isl::id identifier(isl::ctx ctx, const std::string& name);
isl::set named(const isl::set& set, const std::string& name);
isl::set unnamed(const isl::set& set);
isl::map unnamed(const isl::map& map);

/// In a set of parameter values.
isl::set with_parameter(const isl::set& set, const isl::id& parameter, const isl::val& low,
                        const isl::val& high);

/// The one value that a function takes for these parameter values, if there is just one.
std::optional<isl::val> value_at(const isl::pw_aff& function, const isl::set& parameters);

/// The schedule that runs `first` and then `second`.
isl::schedule sequence(const isl::schedule& first, const isl::schedule& second);

/// The schedule that runs `body` for one value of its statements' dimension after another.
isl::schedule loop_around(const isl::schedule& body, int dimension, bool is_backwards);

/// Each row has the coefficients of the dimensions, of the existential variables and of the
/// parameters, and then the constant. Their sum is zero, or at least zero.
struct Constraints {
  std::vector<std::vector<isl::val>> equalities;
  std::vector<std::vector<isl::val>> inequalities;
};
Constraints constraints_of(const isl::basic_set& set);

std::string to_text(const isl::set& set);
std::string to_text(const isl::map& map);
std::string to_text(const isl::val& number);

}  // namespace tbda::polyhedral
