// Two arrays are apart if the bytes that the loop can touch of one end before those of the other
// begin. They may also be the very same, if that adds no access that one of them does not make:
//
//   to[i] = from[i] + 1      to + 8*n <= from || from + 8*n <= to || to == from
//
// Not so under `simd`, where GCC may reorder the accesses of one iteration to two arrays.
#include "polyhedral/proof/overlaps.h"

#include <fmt/format.h>

#include <algorithm>

#include "polyhedral/proof/arrays.h"

namespace tbda::polyhedral {
namespace {

class OverlapProver {
 public:
  OverlapProver(const Scop& scop, const format::OpenMpLoop& loop, const Question& question,
                Guards& guards, Proof& proof)
      : scop_(scop),
        structure_(scop.structure()),
        loop_(loop),
        question_(question),
        guards_(guards),
        proof_(proof) {}

  void prove(Index a, Index b) {
    const bool are_shared = is_plainly_shared(a) && is_plainly_shared(b);
    const bool may_be_same = are_shared && question_.concurrency != Concurrency::vector &&
                             (covers(a, b) || covers(b, a));
    const bool are_whole = starts_object(a) && starts_object(b);
    if (are_whole && may_be_same) return;

    const std::optional<Formula> first = base_of(a);
    const std::optional<Formula> second = base_of(b);
    std::optional<Formula> test;
    if (are_whole && first && second) {
      test = compare(Formula::Op::is_not_zero, add(*first, *second, -1));
    } else if (const auto& one = bytes_of(a), &other = bytes_of(b); one && other) {
      Formula placed = either(at_most(one->high, other->low), at_most(other->high, one->low));
      if (may_be_same && first && second) {
        placed = either(placed, compare(Formula::Op::is_zero, add(*first, *second, -1)));
      }
      test = both(both(one->given, other->given), placed);
    }
    const bool keeps_clauses = !has_copy(a) && !has_copy(b) && !loop_.arrays[a].is_in_header &&
                               !loop_.arrays[b].is_in_header;
    if (test &&
        guards_.require(*test, keeps_clauses ? Condition::Kind::order : Condition::Kind::clauses))
      return;
    const std::string one = name_of_array(structure_, a);
    const std::string other = name_of_array(structure_, b);
    const std::string gap = one == other ? fmt::format("the parts of {} do not overlap", one)
                                         : fmt::format("{} and {} do not overlap", one, other);
    if (is_counter(a) || is_counter(b))
      proof_.objection = "a pointer may reach its counter, and would not see a thread's copy";
    proof_.gaps.push_back(gap);
  }

 private:
  Treatment treatment(Index array) const { return proof_.arrays[array].treatment; }

  bool starts_object(Index array) const {
    return loop_.arrays[array].is_container || structure_.region().arrays[array].starts_object;
  }

  bool has_copy(Index array) const {
    return treatment(array) != Treatment::shared && treatment(array) != Treatment::atomic &&
           treatment(array) != Treatment::inspected;
  }

  /// A clause on a variable covers also the elements that the loop leaves alone.
  bool writes_all_back(Index array) const {
    return treatment(array) == Treatment::reduction ||
           treatment(array) == Treatment::first_and_last_copy;
  }

  bool is_counter(Index array) const {
    return loop_.header.counter != none && loop_.arrays[array].variable == loop_.header.counter;
  }

  bool is_plainly_shared(Index array) const {
    return treatment(array) == Treatment::shared && !loop_.arrays[array].is_in_header &&
           structure_.region().arrays[array].row_levels == 0;
  }

  std::optional<Formula> base_of(Index array) const {
    const Index base = structure_.region().arrays[array].base;
    return base != none ? guards_.translator().parameter(base) : std::nullopt;
  }

  Polynomial with_declared_sizes(Index expression) const {
    Polynomial result;
    const Polynomial original = scop_.evaluator().polynomial(expression);
    for (const auto& [monomial, coefficient] : original.terms()) {
      Polynomial term({}, coefficient);
      for (const Index factor : monomial) {
        const format::Expression& atom = structure_.region().expressions[factor];
        const std::int64_t size = atom.op == format::Opcode::parameter
                                      ? structure_.region().parameters[atom.value].declared_value
                                      : 0;
        term = term.times(size != 0 ? Polynomial({}, size) : Polynomial({factor}, 1));
      }
      result.add(term);
    }
    return result;
  }

  /// Whether each access of `part` is one that `whole` makes too, in the same iteration. An address
  /// that the model has taken from memory would not survive that.
  bool covers(Index whole, Index part) const {
    return std::ranges::all_of(
               sites_of(structure_, part),
               [&](Index inner) {
                 const Site& covered = structure_.sites()[inner];
                 return !covered.access->is_trusted &&
                        std::ranges::any_of(sites_of(structure_, whole), [&](Index outer) {
                          const Site& site = structure_.sites()[outer];
                          return !site.access->is_trusted &&
                                 (site.is_write() || covered.is_read()) &&
                                 site.access->size == covered.access->size &&
                                 with_declared_sizes(site.access->offset) ==
                                     with_declared_sizes(covered.access->offset) &&
                                 scop_.full_domain(covered.block)
                                     .is_subset(scop_.full_domain(site.block));
                        });
               }) &&
           std::ranges::none_of(sites_of(structure_, whole), [&](Index at) {
             return structure_.sites()[at].access->is_trusted;
           });
  }

  /// From the first address to the one past the last.
  const std::optional<Bounds>& bytes_of(Index array) {
    const auto [found, is_new] = bytes_.try_emplace(array);
    if (is_new) found->second = find_bytes(array);
    return found->second;
  }

  std::optional<Bounds> find_bytes(Index array) const {
    const format::LoopArray& note = loop_.arrays[array];
    const std::optional<Formula> base = base_of(array);
    if (writes_all_back(array)) {
      const format::LoopVariable& variable = loop_.variables[note.variable];
      if (base && note.begin.empty() && (variable.bytes > 0 || !variable.size.empty())) {
        const Formula size =
            variable.bytes > 0 ? number(variable.bytes) : source(variable.size, address_bits);
        return Bounds{*base, add(*base, size), truth(true)};
      }
    } else if (base && !note.is_container) {
      if (const std::optional<Bounds> offsets = offsets_of(scop_, array, guards_.translator())) {
        return Bounds{add(*base, offsets->low), add(*base, offsets->high), offsets->given};
      }
    }
    if (note.begin.empty() || (note.is_container && !base)) return std::nullopt;
    return Bounds{source(note.begin, address_bits), source(note.end, address_bits),
                  note.precondition.empty() ? truth(true) : source(note.precondition)};
  }

  const Scop& scop_;
  const Structure& structure_;
  const format::OpenMpLoop& loop_;
  const Question& question_;
  Guards& guards_;
  Proof& proof_;
  std::map<Index, std::optional<Bounds>> bytes_;
};

/// No pointer from before an iteration leads to the iteration's own variables, and what one from
/// within writes is a gap of its own.
bool is_open(const format::OpenMpLoop& loop, Index a, Index b) {
  return a != b && !loop.arrays[a].is_local && !loop.arrays[b].is_local;
}

}  // namespace

bool may_overlap(const Structure& structure, const format::OpenMpLoop& loop, Index array) {
  return std::ranges::any_of(structure.region().arrays[array].overlaps,
                             [&](Index other) { return is_open(loop, array, other); });
}

void prove_apart(const Scop& scop, const format::OpenMpLoop& loop, const Question& question,
                 Guards& guards, Proof& proof) {
  OverlapProver prover(scop, loop, question, guards, proof);
  const std::vector<format::Array>& arrays = scop.structure().region().arrays;
  for (Index a = 0; a < arrays.size(); ++a) {
    for (const Index b : arrays[a].overlaps) {
      if (a < b && is_open(loop, a, b)) prover.prove(a, b);
    }
  }
}

}  // namespace tbda::polyhedral
