#include "runtime/format/catalog.h"

#include "runtime/format/codec.h"

namespace tbda::format {

std::vector<std::uint32_t> Catalog::add(std::string_view notes) {
  Unit unit = decode_unit(notes);
  std::vector<std::uint32_t> numbers;
  for (Function& function : unit.functions) {
    auto known = numbers_.find(function.identity);
    if (known == numbers_.end()) {
      functions_.push_back(std::move(function));
      known = numbers_.emplace(functions_.back().identity, functions_.size() - 1).first;
    }
    numbers.push_back(known->second);
  }
  return numbers;
}

}  // namespace tbda::format
