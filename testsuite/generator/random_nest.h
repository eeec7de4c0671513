// Random loop nests in C, for the static model.
#pragma once

#include <cstdint>
#include <string>

namespace tbda::generator {

enum class NestKind : std::uint8_t {
  fixed,       // affine, with constants for bounds
  parametric,  // affine, also in parameters, and run with several values of them
  irregular,   // data decides some bounds, conditions and subscripts, and pointers may overlap
};

inline constexpr int random_nests = 6;

/// A program that runs so many nests, each in a function whose name starts with "nest".
std::string random_nest_program(std::uint64_t seed, NestKind kind);

}  // namespace tbda::generator
