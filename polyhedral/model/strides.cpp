#include "polyhedral/model/strides.h"

#include <algorithm>
#include <numeric>

namespace tbda::polyhedral {
namespace {

/// What each varying factor is multiplied with.
std::map<Index, Polynomial> coefficients_of(const Polynomial& offset, Evaluator& evaluator) {
  std::map<Index, Polynomial> coefficients;
  for (const auto& [monomial, coefficient] : offset.terms()) {
    Monomial fixed;
    Monomial varying;
    for (const Index factor : monomial) {
      (evaluator.is_invariant(factor) ? fixed : varying).push_back(factor);
    }
    if (varying.size() == 1) coefficients[varying[0]].add(fixed, coefficient);
  }
  return coefficients;
}

/// Of `n` and `n + 1`, as from `a[i*n + j]` and `a[i*n + i]`, the shorter is the stride.
std::vector<Polynomial> find_strides(const std::vector<Polynomial>& offsets, Evaluator& evaluator) {
  std::map<Monomial, Polynomial, ByDegree> by_leading;
  for (const Polynomial& offset : offsets) {
    for (const auto& [factor, coefficient] : coefficients_of(offset, evaluator)) {
      if (coefficient.is_constant()) continue;
      const std::int64_t sign = coefficient.terms().rbegin()->second < 0 ? -1 : 1;
      Polynomial& stride = by_leading[coefficient.leading()];
      if (stride.is_zero() || coefficient.terms().size() < stride.terms().size()) {
        stride = coefficient.over(sign * coefficient.content());
      }
    }
  }
  std::vector<Polynomial> strides;
  strides.reserve(by_leading.size());
  for (const auto& [leading, stride] : by_leading) strides.push_back(stride);
  std::ranges::reverse(strides);
  return strides;
}

// A dimension has at least so many elements.
constexpr std::int64_t least_extent = 4;
constexpr std::int64_t greatest_step = std::int64_t{1} << 48;

/// Nothing if an offset is not affine.
Steps steps_of(const std::vector<Polynomial>& offsets, Evaluator& evaluator) {
  Steps steps;
  for (const Polynomial& offset : offsets) {
    if (!evaluator.value(offset)) return {};
    steps.emplace_back();
    for (const auto& [factor, coefficient] : coefficients_of(offset, evaluator)) {
      if (coefficient.content() > greatest_step) return {};
      steps.back().push_back(coefficient.content());
    }
  }
  return steps;
}

/// To the nearest multiple.
std::int64_t distance(std::int64_t step, std::int64_t stride) {
  return std::min(step % stride, stride - step % stride);
}

/// The number whose multiples the steps lie closest to, such as 100 for the 101 and 99 of `a[i][i]`
/// and `a[i][n - i]`. Or 0.
std::int64_t best_stride(const Steps& steps) {
  std::set<std::int64_t> all;
  for (const std::vector<std::int64_t>& some : steps) all.insert(some.begin(), some.end());
  std::pair<double, std::int64_t> best{-1, 0};
  for (const std::int64_t step : all) {
    for (const std::int64_t stride : {step - 2, step - 1, step, step + 1, step + 2, step / 2}) {
      if (stride < least_extent) continue;
      double misfit = 0;
      for (const std::int64_t other : all) misfit += distance(other, stride);
      best = std::max(best, {-misfit / stride, stride});
    }
  }
  return best.second;
}

/// Descending, and without 1. A stride needs an offset that moves both along it and within it.
std::vector<std::int64_t> find_constant_strides(const Steps& steps) {
  const std::int64_t stride = best_stride(steps);
  if (stride == 0) return {};
  Steps along;
  Steps within;
  bool is_shown = false;
  for (const std::vector<std::int64_t>& some : steps) {
    along.emplace_back();
    within.emplace_back();
    for (const std::int64_t step : some) {
      if (distance(step, stride) > stride / least_extent) return {};
      if (step > stride / 2) along.back().push_back((step + stride / 2) / stride);
      if (step % stride != 0) within.back().push_back(distance(step, stride));
    }
    is_shown = is_shown || (!along.back().empty() && !within.back().empty());
  }
  if (!is_shown) return {};
  std::vector<std::int64_t> strides = find_constant_strides(along);
  for (std::int64_t& outer : strides) outer *= stride;
  strides.push_back(stride);
  for (const std::int64_t inner : find_constant_strides(within)) {
    if (stride % inner == 0) strides.push_back(inner);
  }
  return strides;
}

/// Returns the quotient, and leaves the remainder. That may be a little below zero, as in
/// `a[i][j - 1]`.
Polynomial divide_by_constant(Polynomial& offset, std::int64_t stride) {
  Polynomial quotient;
  for (const auto& [monomial, coefficient] : offset.terms()) {
    const std::int64_t slack = monomial.empty() ? stride / least_extent : stride / 2;
    const std::int64_t remainder = coefficient % stride;
    const int carry = remainder >= stride - slack ? 1 : remainder < -slack ? -1 : 0;
    quotient.add(monomial, coefficient / stride + carry);
  }
  offset.add(quotient, -stride);
  return quotient;
}

}  // namespace

std::optional<std::vector<Polynomial>> Shape::extents() const {
  std::vector<Polynomial> extents;
  for (std::size_t k = 1; k < strides.size(); ++k) {
    Polynomial rest = strides[k - 1];
    extents.push_back(rest.divide(strides[k]));
    if (!rest.is_zero()) return std::nullopt;
  }
  return extents;
}

Shape find_shape(const std::vector<Polynomial>& offsets, Evaluator& evaluator,
                 const Steps& as_written) {
  Shape shape;
  shape.subscripts.resize(offsets.size());
  std::vector<Polynomial> rests = offsets;
  for (const Polynomial& stride : find_strides(offsets, evaluator)) {
    // An element of several units shows as a factor that all subscripts share.
    std::int64_t shared = 0;
    for (std::size_t i = 0; i < rests.size(); ++i) {
      shared =
          std::gcd(shared, shape.subscripts[i].emplace_back(rests[i].divide(stride)).content());
    }
    shared = std::max<std::int64_t>(shared, 1);
    for (auto& subscripts : shape.subscripts) subscripts.back() = subscripts.back().over(shared);
    shape.strides.emplace_back().add(stride, shared);
  }
  if (shape.strides.empty()) {
    std::vector<std::int64_t> strides = find_constant_strides(as_written);
    if (strides.empty()) strides = find_constant_strides(steps_of(offsets, evaluator));
    for (const std::int64_t stride : strides) {
      for (std::size_t i = 0; i < rests.size(); ++i) {
        shape.subscripts[i].push_back(divide_by_constant(rests[i], stride));
      }
      shape.strides.emplace_back(Monomial(), stride);
    }
  }
  shape.strides.emplace_back(Monomial(), 1);
  for (std::size_t i = 0; i < rests.size(); ++i) shape.subscripts[i].push_back(rests[i]);
  return shape;
}

}  // namespace tbda::polyhedral
