#pragma once

#include <cstdint>
#include <string>

#include "runtime/format/record.h"

namespace tbda::format {

struct SourceFile {
  std::string name;  // as the compiler was given it
  std::string path;  // absolute, at the time of the build
  bool is_system = false;
  TBDA_STORED(name, path, is_system)
};

struct Location {
  Index file = 0;  // in Function::files
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  TBDA_STORED(file, line, column)
};

}  // namespace tbda::format
