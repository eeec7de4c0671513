// Finding OpenMP's records among the others.
#pragma once

#include <algorithm>
#include <span>

#include "runtime/abi/openmp.h"
#include "runtime/format/validate.h"

namespace tbda::races {

using Records = std::span<const abi::Word>;

struct PlainRecords {
  Records all;
  Records last;
};

/// Far quicker than to find where the records start.
inline bool may_hold_step(Records records) {
  const auto is_like_head = [](abi::Word word) {
    return abi::op_of(word) == abi::Op::openmp && word >> 40 == 0;
  };
  return std::ranges::any_of(records, is_like_head);
}

/// The records before the first that is OpenMP's.
inline PlainRecords before_step(Records records) {
  std::size_t at = 0;
  std::size_t size = 0;
  for (; at < records.size() && abi::op_of(records[at]) != abi::Op::openmp; at += size) {
    size = abi::record_size(records[at]);
    format::require(size > 0 && size <= records.size() - at, "event");
  }
  return {records.first(at), records.subspan(at - size, size)};
}

}  // namespace tbda::races
