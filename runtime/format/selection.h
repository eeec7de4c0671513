// The part of a program that a run is asked to observe.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/format/notes.h"

namespace tbda::format {

/// Starts the gap of a profile that was narrowed on purpose.
inline constexpr std::string_view selection_gap = "the run observed only ";

inline std::string budget_gap() {
  return std::string(selection_gap) + "windows of its iterations, to keep to its budget";
}

struct Selection {
  // Each a function, a file, or `FILE:LINE`. With none, the loops that lie within another.
  std::vector<std::string> names;
  std::uint32_t period = 1;  // one in so many invocations is observed, from the first on

  bool is_everything() const { return names.empty() && period == 1; }
  bool names_loop(const Function& function, Index loop) const;
  std::string gap() const;
};

bool is_name_of(std::string_view name, const Function& function, const Loop& loop);

}  // namespace tbda::format
