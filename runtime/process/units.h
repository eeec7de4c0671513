// The notes and the scripts of the units in this process.
#pragma once

#include <cstdint>
#include <mutex>
#include <string_view>
#include <vector>

#include "runtime/format/catalog.h"
#include "runtime/format/script.h"

namespace tbda::process {

/// For use from any thread.
class Units {
 public:
  /// In the child of a fork it starts with the parent's units, under the same numbers.
  Units();

  /// Returns the number of the first script, which is above 0.
  std::uint32_t add(std::string_view notes, std::string_view scripts);

  const format::Function* find(std::uint32_t number) const;
  static const format::Script* find_script(std::uint32_t number);

  /// The encoded notes, in the order in which they came.
  static std::vector<std::string_view> all_notes();

 private:
  mutable std::mutex mutex_;
  format::Catalog catalog_;
};

}  // namespace tbda::process
