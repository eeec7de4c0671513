#include "polyhedral/strides.h"

#include <numeric>
#include <ranges>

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
  for (const auto& [leading, stride] : std::views::reverse(by_leading)) strides.push_back(stride);
  return strides;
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
  shape.strides.emplace_back(Monomial(), 1);
  for (std::size_t i = 0; i < rests.size(); ++i) shape.subscripts[i].push_back(rests[i]);
  return shape;
}

}  // namespace tbda::polyhedral
