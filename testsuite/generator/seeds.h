#pragma once

#include <cstdint>
#include <cstdlib>
#include <ranges>

namespace tbda::generator {

/// The seeds that a property test runs: `usual` of them from 0, unless FIRST_SEED or SEEDS is set.
inline auto seeds(std::uint64_t usual) {
  const auto setting = [](const char* name, std::uint64_t otherwise) -> std::uint64_t {
    const char* text = std::getenv(name);
    return text == nullptr ? otherwise : std::strtoull(text, nullptr, 10);
  };
  const std::uint64_t first = setting("FIRST_SEED", 0);
  return std::views::iota(first, first + setting("SEEDS", usual));
}

}  // namespace tbda::generator
