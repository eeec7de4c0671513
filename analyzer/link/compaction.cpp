// A proof looks at each pair of an array's accesses, and unrolled code has thousands. So accesses
// that no proof looks at are dropped, and neighbours within one block become one:
//
//   m[i][0] = m[i][1];  m[i][1] = m[i][2];  m[i][2] = m[i][0];      read m[i][1..2], write
//   m[i][0..2]
//
// A read of what the block has already written is dropped. The others go ahead of all its writes.
#include "analyzer/link/compaction.h"

#include <algorithm>
#include <boost/icl/interval_set.hpp>

namespace tbda::link {
namespace {

// Up to so many accesses, an array keeps them as they are.
constexpr std::size_t few_accesses = 12;
constexpr std::size_t few_accesses_to_members = 64;  // where some members of structures are updated

using Bytes = boost::icl::interval_set<std::int64_t>;

struct ArrayUse {
  std::size_t accesses = 0;
  bool is_written = false;
  bool is_trusted = false;
  bool is_only_updated = true;
  bool is_updated = false;

  /// Merged accesses are no longer known as updates.
  bool may_be_sum(const format::Handle& handle) const {
    constexpr std::uint64_t largest_number = 8;
    return is_only_updated || (is_updated && handle.element_size > largest_number &&
                               accesses <= few_accesses_to_members);
  }
};

class Compactor {
 public:
  explicit Compactor(Draft& draft)
      : draft_(draft), note_(draft.note()), uses_(note_.arrays.size()) {
    for (const format::Block& block : note_.model.blocks) {
      for (const format::Access& access : block.accesses) {
        if (access.reference == none) continue;
        ArrayUse& use = uses_[access.array];
        ++use.accesses;
        use.is_written |= reference(access).is_write;
        use.is_trusted |= access.is_trusted;
        use.is_only_updated &= reference(access).role.update.has_value();
        use.is_updated |= reference(access).role.update.has_value();
      }
    }
    for (const format::Lookup& lookup : note_.links.lookups) holds_indices_.insert(lookup.array);
    for (const format::Parameter& parameter : draft.parameters)
      tested_loads_.insert(parameter.loads.begin(), parameter.loads.end());
  }

  void compact(format::Block& block, AccessOrder order) {
    std::vector<format::Access> kept;
    std::map<Key, Run> runs;
    for (const format::Access& access : block.accesses) {
      if (!matters(access) && !tested_loads_.contains(access.reference)) continue;
      const ArrayUse& use = uses_[access.array];
      const std::optional<std::int64_t> size = draft_.algebra.constant_of(access.size);
      const bool keeps_order = order == AccessOrder::kept || use.accesses <= few_accesses ||
                               use.may_be_sum(note_.arrays[access.array].handle) ||
                               note_.arrays[access.array].is_counter ||
                               (use.is_written && use.is_trusted);
      if (keeps_order || access.is_trusted || access.reference == none || size.value_or(0) <= 0 ||
          tested_loads_.contains(access.reference) || !add_to_run(access, *size, runs))
        kept.push_back(access);
    }
    block.accesses.clear();
    for (const auto& [key, run] : runs) add_merged(run, false, block.accesses);
    block.accesses.insert(block.accesses.end(), kept.begin(), kept.end());
    for (const auto& [key, run] : runs) add_merged(run, true, block.accesses);
  }

 private:
  using Key =
      std::tuple<Index, std::vector<Value>, Value>;  // array, row, offset but for a constant

  struct Run {
    format::Access first;             // from the key's offset
    std::array<Bytes, 2> bytes = {};  // read and written
    std::array<std::vector<Source>, 2> sources = {};
  };

  const format::Reference& reference(const format::Access& access) const {
    return draft_.function.references[access.reference];
  }

  bool matters(const format::Access& access) const {
    const ArrayUse& use = uses_[access.array];
    if (note_.arrays[access.array].is_local && !note_.arrays[access.array].is_counter) {
      return use.is_trusted && use.is_written && access.reference != none &&
             (access.is_trusted || reference(access).is_write);
    }
    return use.is_written || note_.arrays[access.array].variable != none ||
           holds_indices_.contains(access.array) ||
           std::ranges::any_of(note_.model.arrays[access.array].overlaps,
                               [&](Index other) { return !note_.arrays[other].is_local; });
  }

  bool add_to_run(format::Access access, std::int64_t size, std::map<Key, Run>& runs) {
    const std::int64_t start = draft_.algebra.sum_of(access.offset).constant;
    if (start > INT64_MAX - size || reference(access).size == 0 ||
        reference(access).role.sets_bit_field)
      return false;
    access.offset = draft_.algebra.subtract(access.offset, draft_.algebra.constant(start));
    Run& run =
        runs.try_emplace({access.array, access.row, access.offset}, Run{access}).first->second;
    const bool is_write = reference(access).is_write;
    const auto bytes = Bytes::interval_type::right_open(start, start + size);
    if (is_write || !contains(run.bytes[1], bytes)) run.bytes[is_write ? 1 : 0] += bytes;
    std::ranges::copy(draft_.sources[access.reference],
                      std::back_inserter(run.sources[is_write ? 1 : 0]));
    return true;
  }

  void add_merged(const Run& run, bool is_write, std::vector<format::Access>& accesses) {
    for (const auto& bytes : run.bytes[is_write ? 1 : 0]) {
      format::Access access = run.first;
      access.reference = draft_.add_reference({.place = {},
                                               .is_write = is_write,
                                               .size = std::uint64_t(length(bytes)),
                                               .variable = reference(run.first).variable},
                                              run.sources[is_write ? 1 : 0]);
      access.offset = draft_.algebra.add(access.offset, draft_.algebra.constant(bytes.lower()));
      access.size = draft_.algebra.constant(length(bytes));
      accesses.push_back(std::move(access));
    }
  }

  Draft& draft_;
  const format::OpenMpLoop& note_;
  std::vector<ArrayUse> uses_;
  std::set<Index> holds_indices_;  // the arrays that may say where another is written
  std::set<Index> tested_loads_;   // a test may read what they do, where they are sure to run
};

}  // namespace

void compact(Draft& draft, AccessOrder order) {
  Compactor compactor(draft);
  for (format::Block& block : draft.note().model.blocks) compactor.compact(block, order);
}

}  // namespace tbda::link
