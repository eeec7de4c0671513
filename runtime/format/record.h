// What all stored types share.
#pragma once

#include <cstdint>
#include <tuple>

#include "runtime/abi/event.h"

/// Lists the members that a file stores, in order. A new member goes at the end: older files then
/// leave it at its default, so they need no migration.
#define TBDA_STORED(...)                          \
  auto stored() { return std::tie(__VA_ARGS__); } \
  auto stored() const { return std::tie(__VA_ARGS__); }

namespace tbda::format {

/// A position in one of the vectors of a `Function` or a `Profile`.
using Index = std::uint32_t;
using abi::none;

template <class T>
concept Record = requires(T record) {
  record.stored();
};

template <Record T>
bool operator==(const T& a, const T& b) {
  return a.stored() == b.stored();
}

}  // namespace tbda::format
