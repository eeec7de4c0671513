// An array or a vector knows its size. For a pointer the first of these is taken:
//
//   the model       the subscripts have bounds                    force[j], for j < n
//   the program     it only leads to objects of constant size     static double force[3000]
//   the allocator   it only leads to the start of an allocation   malloc_usable_size(force)
//
// The first two may overstate the array. That does no harm to a copy that starts as zeros, since
// only what has been added to is ever added back.
#include "polyhedral/proof/thread_copies.h"

#include <algorithm>

#include "polyhedral/proof/arrays.h"
#include "polyhedral/proof/header.h"

namespace tbda::polyhedral {
namespace {

using format::Handle;
using Kind = Condition::Kind;

/// The serial loop is then sure to touch the array, so its pointer is valid.
bool require_access(const Scop& scop, const format::OpenMpLoop& loop, Index array, Guards& guards) {
  return require_one_of(scop, loop, sites_of(scop.structure(), array), guards);
}

std::optional<Formula> size_in_model(const Scop& scop, Index array, Guards& guards) {
  const std::optional<Bounds> offsets = offsets_of(scop, array, guards.translator());
  const bool is_usable =
      offsets && guards.require(both(offsets->given, both(at_most(number(0), offsets->low),
                                                          at_most(number(0), offsets->high))),
                                Kind::form);
  return is_usable ? std::optional(offsets->high) : std::nullopt;
}

std::optional<Formula> size_behind_pointer(const Scop& scop, const format::OpenMpLoop& loop,
                                           Index array, bool has_contents, Guards& guards) {
  const Handle& handle = loop.arrays[array].handle;
  if (!has_contents) {
    std::optional<Formula> size = size_in_model(scop, array, guards);
    if (!size && handle.most_bytes > 0) size = number(handle.most_bytes);
    if (size) return require_readable(scop, loop, array, guards) ? size : std::nullopt;
  }
  if (!handle.starts_allocation || !handle.can_ask_allocator) return std::nullopt;
  const bool is_valid =
      require_access(scop, loop, array, guards) ||
      (handle.is_alive && (handle.sighting.value().test.empty() ||
                           guards.require(source(handle.sighting->test), Kind::form)));
  if (!is_valid) return std::nullopt;
  // GCC would warn of a `const void *` that leads to unset memory.
  return source("(long)" + std::string(usable_size) + "((void *)" + handle.path + ")",
                address_bits);
}

/// As the offsets of a site are when divided by the size of an element.
Members members_of(const Scop& scop, Index at, std::int64_t element_size) {
  const Site& site = scop.structure().sites()[at];
  const Members all{0, element_size};
  Polynomial within;
  const Polynomial offset = scop.evaluator().polynomial(site.access->offset);
  for (const auto& [monomial, coefficient] : offset.terms()) {
    if (coefficient % element_size != 0) within.add(monomial, coefficient);
  }
  const std::optional<isl::pw_aff> value = scop.evaluator().value(within);
  if (!value || site.reference->size == 0) return all;
  const isl::set starts = scop.full_domain(site.block)
                              .apply(value->mod(element_size).as_map())
                              .project_out_all_params();
  if (starts.is_empty()) return {};
  const std::int64_t end = starts.dim_max_val(0).num_si() + site.reference->size;
  return end <= element_size ? Members{starts.dim_min_val(0).num_si(), end} : all;
}

}  // namespace

bool require_readable(const Scop& scop, const format::OpenMpLoop& loop, Index array,
                      Guards& guards) {
  return loop.arrays[array].handle.is_readable || require_access(scop, loop, array, guards);
}

bool require_small_copies(const Scop& scop, const format::OpenMpLoop& loop, const Formula& bytes,
                          const Hints& hints, Guards& guards) {
  const format::LoopHeader& header = loop.header;
  const auto is_constant = [&](Index part) {
    return scop.evaluator().polynomial(part).is_constant();
  };
  const Formula profiled = number(hints.iterations);
  const Formula count =
      is_constant(header.first) && is_constant(header.limit)
          ? profiled
          : trip_count(scop, header, guards).value_or(multiply(profiled, profiled));
  return guards.require(
      at_most(bytes, multiply(number(std::max<std::uint64_t>(hints.work / 2, 1)), count)),
      Kind::clauses);
}

std::optional<Formula> size_of_copy(const Scop& scop, const format::OpenMpLoop& loop, Index array,
                                    bool has_contents, const Hints& hints, Guards& guards) {
  const Handle& handle = loop.arrays[array].handle;
  std::optional<Formula> size;
  if (handle.kind == Handle::Kind::array) {
    if (loop.arrays[array].begin.empty()) return std::nullopt;
    return source("(long)sizeof(" + handle.path + ")", address_bits);
  }
  if (handle.kind == Handle::Kind::pointer) {
    size = size_behind_pointer(scop, loop, array, has_contents, guards);
    // The loop may ask that too, and a copy is never null.
    if (size && !guards.require(source(handle.path + " != 0"), Kind::form)) return std::nullopt;
  } else if (handle.kind == Handle::Kind::vector && require_readable(scop, loop, array, guards)) {
    size =
        source("(long)(" + handle.path + ".size() * sizeof " + handle.path + "[0])", address_bits);
  }
  return size && require_small_copies(scop, loop, *size, hints, guards) ? size : std::nullopt;
}

std::optional<std::vector<Members>> summed_members(const Scop& scop, std::span<const Index> updates,
                                                   std::span<const Index> reads,
                                                   std::int64_t element_size) {
  std::vector<Members> own;
  for (const Index at : updates) own.push_back(members_of(scop, at, element_size));
  std::erase(own, Members());
  std::ranges::sort(own, {}, &Members::begin);
  std::vector<Members> summed;
  for (const Members& members : own) {
    if (summed.empty() || summed.back().end < members.begin) summed.push_back(members);
    summed.back().end = std::max(summed.back().end, members.end);
  }
  for (const Index at : reads) {
    const Members read = members_of(scop, at, element_size);
    const auto meets = [&](const Members& sum) {
      return sum.begin < read.end && read.begin < sum.end;
    };
    if (std::ranges::any_of(summed, meets)) return std::nullopt;
  }
  return summed;
}

}  // namespace tbda::polyhedral
