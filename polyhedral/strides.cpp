#include "polyhedral/strides.h"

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

/// The constant steps of the affine offsets. Nothing if one of them is not affine.
std::vector<std::vector<std::int64_t>> steps_of(const std::vector<Polynomial>& offsets,
                                                Evaluator& evaluator) {
  std::vector<std::vector<std::int64_t>> steps;
  for (const Polynomial& offset : offsets) {
    if (!evaluator.value(offset)) return {};
    steps.emplace_back();
    for (const auto& [factor, coefficient] : coefficients_of(offset, evaluator)) {
      steps.back().push_back(coefficient.content());
    }
  }
  return steps;
}

/// A stride is a step that an offset has beside a shorter one. Of 100 and 101, as from `a[i][j]`
/// and `a[i][i]`, the more frequent wins.
std::vector<std::int64_t> find_constant_strides(const std::vector<Polynomial>& offsets,
                                                Evaluator& evaluator) {
  std::map<std::int64_t, int> votes;
  for (const std::vector<std::int64_t>& steps : steps_of(offsets, evaluator)) {
    for (const std::int64_t step : steps) {
      if (step / least_extent >= std::ranges::min(steps)) ++votes[step];
    }
  }
  std::vector<std::int64_t> strides;
  while (!votes.empty()) {
    const std::int64_t stride =
        std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; })->first;
    strides.push_back(stride);
    std::erase_if(votes, [&](const auto& vote) {
      const auto [low, high] = std::minmax(vote.first, stride);
      return high % low != 0 || high / low < least_extent;
    });
  }
  std::ranges::sort(strides, std::greater());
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

Shape find_shape(const std::vector<Polynomial>& offsets, Evaluator& evaluator) {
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
    for (const std::int64_t stride : find_constant_strides(offsets, evaluator)) {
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
