// GCC's `-ffile-prefix-map` and its kin, of which newer versions have more.
#pragma once

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// What the first of the maps that changes the path makes of it.
inline std::optional<std::string> remapped(const std::string& path) {
  for (const auto remap : {
         remap_debug_filename, remap_macro_filename,
#if BUILDING_GCC_MAJOR >= 12
             remap_profile_filename,
#endif
       }) {
    if (std::string mapped = remap(path.c_str()); mapped != path) return mapped;
  }
  return std::nullopt;
}

}  // namespace tbda::plugin
