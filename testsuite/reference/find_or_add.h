#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "runtime/format/record.h"

namespace tbda::reference {

/// The index of the record whose first `KeySize` members equal those of `key`, which is added if
/// there is none.
template <std::size_t KeySize, format::Record Record>
format::Index find_or_add(std::vector<Record>& records, const Record& key) {
  const auto matches = [&]<std::size_t... Member>(const Record& record,
                                                  std::index_sequence<Member...>) {
    return ((std::get<Member>(record.stored()) == std::get<Member>(key.stored())) && ...);
  };
  for (format::Index index = 0; index < records.size(); ++index) {
    if (matches(records[index], std::make_index_sequence<KeySize>())) return index;
  }
  records.push_back(key);
  return records.size() - 1;
}

}  // namespace tbda::reference
