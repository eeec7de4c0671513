// The words that every report uses.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "runtime/format/profile.h"

namespace tbda::graph {

/// One name for each value of the enumeration, in order.
template <class Enum, class... Names>
std::string_view pick(Enum value, Names... names) {
  static_assert(sizeof...(names) == static_cast<std::size_t>(Enum::last) + 1);
  return std::array{names...}.at(static_cast<std::size_t>(value));
}

std::string_view name_of(format::Dependence kind);
std::string_view name_of(format::LoopForm form);
std::string_view name_of(format::Pairs pairs);

/// The direction of distances within these bounds: `<`, `=`, `>`, `<=`, `>=` or `*`.
std::string_view direction(std::int64_t minimum, std::int64_t maximum);
std::vector<std::string_view> directions(const format::Edge& edge);

}  // namespace tbda::graph
