#pragma once

#include <cstdint>
#include <string>

#include "runtime/format/record.h"

namespace tbda::format {

struct SourceFile {
  std::string name;  // as the compiler was given it
  std::string path;  // absolute, at the time of the build
  bool is_system = false;
  std::uint64_t checksum = 0;  // of its text then; 0 for a system header, or if it was unreadable
  TBDA_STORED(name, path, is_system, checksum)
};

struct Location {
  Index file = 0;  // in Function::files
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  TBDA_STORED(file, line, column)
};

}  // namespace tbda::format
