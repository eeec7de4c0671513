#pragma once

#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <vector>

namespace tbda::generator {

/// The seeds that a property test runs: `usual` of them from 0, unless FIRST_SEED or SEEDS is set.
inline std::vector<std::uint64_t> seeds(std::uint64_t usual) {
  const auto setting = [](const char* name, std::uint64_t otherwise) -> std::uint64_t {
    const char* text = std::getenv(name);
    return text == nullptr ? otherwise : std::strtoull(text, nullptr, 10);
  };
  std::vector<std::uint64_t> all(setting("SEEDS", usual));
  std::iota(all.begin(), all.end(), setting("FIRST_SEED", 0));
  return all;
}

}  // namespace tbda::generator
