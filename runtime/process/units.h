// The notes of the units in this process.
#pragma once

#include <cstdint>
#include <mutex>
#include <string_view>
#include <vector>

#include "runtime/format/catalog.h"

namespace tbda::process {

/// For use from any thread.
class Units {
 public:
  /// In the child of a fork it starts with the parent's units, under the same numbers.
  Units();

  /// Returns the number of each function, in memory that is never freed.
  const std::uint32_t* add(std::string_view notes);

  const format::Function* find(std::uint32_t number) const;

  /// The encoded notes, in the order in which they came.
  static std::vector<std::string_view> all_notes();

 private:
  mutable std::mutex mutex_;
  format::Catalog catalog_;
};

}  // namespace tbda::process
