// What kinds of loops a program has. docs/census.md defines the traits.
#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "analyzer/verdicts/verdicts.h"

namespace tbda::analysis {

enum Trait : std::uint8_t { classical, pointers, memory, io, private_only, trait_count };

inline constexpr std::array<std::string_view, trait_count> trait_names{
    "classical", "pointers", "memory", "io", "private_only"};

using Traits = std::bitset<trait_count>;

/// For each loop of the function, from its own text and that of the loops within it.
std::vector<Traits> traits_of(const format::Function& function);

/// The `for` loops with some property.
struct Portion {
  std::string_view name;
  std::uint64_t loops = 0;
  double share = 0;
  std::optional<double> work_share = {};  // if the program ran
};

/// It leaves out the code of system headers.
struct Census {
  std::string program;
  std::uint64_t lines = 0;
  std::uint64_t loops = 0;
  std::uint64_t for_loops = 0;
  std::vector<Portion> traits = {};
  std::vector<Portion> verdicts = {};  // empty unless the program ran
};

Census take_census(std::string program_name, const Verdicts& verdicts);

}  // namespace tbda::analysis
