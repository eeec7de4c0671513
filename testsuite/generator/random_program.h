#pragma once

#include <cstdint>
#include <string>

namespace tbda::generator {

/// They are called f1, f2 and so on, and narrate these numbers; `main` is number 0.
inline constexpr int random_functions = 6;

/// A C program of random loop nests, with calls, guards, breaks and indirect subscripts. It is
/// written in the macros of narration.h, and has at most one read and one write on a line.
std::string random_program(std::uint64_t seed);

}  // namespace tbda::generator
