#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/format/location.h"

namespace tbda::report {

/// Quotes source files from where they were at the time of the build. Each is read once.
class Sources {
 public:
  /// The line in printable form, with tabs expanded and no space at its end. There is none if the
  /// file is gone or too short.
  std::optional<std::string> line(const format::SourceFile& file, std::uint32_t number);

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

}  // namespace tbda::report
