// For `mesh->force[node[e]] += f` in C:
//
//   double *tbda_all_mesh_force = mesh->force;              the original, which the threads share
//   #pragma omp parallel
//   {
//     double *tbda_own_mesh_force = ...;                    a thread's zeros, under the stand-in
//     #pragma omp for
//     for (...) tbda_own_mesh_force[node[e]] += f;
//     #pragma omp critical
//     ...                                                   adds them to the original
//   }
#include "analyzer/openmp/heap_copies.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "analyzer/openmp/formula_text.h"
#include "analyzer/openmp/rewrites.h"

namespace tbda::openmp {
namespace {

using format::Handle;
using polyhedral::ThreadCopy;
using polyhedral::Treatment;

/// Puts the stand-in into the loop's text.
void rename(const Handle& handle, Rewrite& rewrite) {
  for (const format::Renaming& mention : handle.mentions) {
    const auto clashes = [&](const format::Renaming& other) {
      const bool overlaps = other.begin.line == mention.begin.line &&
                            other.begin.column < mention.begin.column + mention.length &&
                            mention.begin.column < other.begin.column + other.length;
      return overlaps || has_word(other.text, handle.stand_in);
    };
    if (std::ranges::any_of(rewrite.renamings, clashes))
      throw Declined(fmt::format("a copy of {} would need the name of another", handle.path));
  }
  std::ranges::copy(handle.mentions, std::back_inserter(rewrite.renamings));
}

/// Declares a thread's copy of a C array, and the variables that go with it.
class HeapCopy {
 public:
  enum class Use : std::uint8_t { scratch, sum };

  HeapCopy(const Handle& handle, const ThreadCopy& copy, Use use, Directive& directive)
      : handle_(handle), rewrite_(directive.rewrite), keeps_alignment_(use == Use::scratch) {
    Rewrite& rewrite = rewrite_;
    directive.measures_arrays |= handle.kind == Handle::Kind::pointer;
    rename(handle, rewrite);
    check_new_name(variable("all"), handle.path, rewrite);
    // A vector makes its own copy, and an unused variable would draw a warning.
    const bool needs_bytes = !is_vector() || use == Use::sum;
    const std::string size = spell_number(copy.bytes, false);
    if (has_word(size, polyhedral::usable_size)) {
      rewrite.first_part.declarations = {
          fmt::format("extern unsigned long {}(void *) __asm__(\"malloc_usable_size\");",
                      polyhedral::usable_size)};
    }
    rewrite.outer.declarations.push_back(
        fmt::format(fmt::runtime(is_vector() ? "__typeof__({0}) &{1} = {0};"
                                             : "__typeof__({0}[0]) *{1} = {0};"),
                    handle.path, variable("all")));
    if (needs_bytes)
      rewrite.outer.declarations.push_back(fmt::format("unsigned long {} = {};", bytes(), size));
    if (is_vector()) {
      rewrite.thread.declarations.push_back(
          fmt::format("__typeof__({1}) {0} = {1};", handle.stand_in, variable("all")));
    } else {
      allocate(copy.has_contents);
    }
  }

  /// The addresses of the first elements.
  std::string own() const { return handle_.stand_in + (is_vector() ? ".data()" : ""); }
  std::string original() const { return variable("all") + (is_vector() ? ".data()" : ""); }
  std::string bytes() const { return variable("bytes"); }

  std::string variable(std::string_view role) const {
    const std::string& name = handle_.stand_in;
    return fmt::format("tbda_{}_{}", role,
                       handle_.mentions.empty() ? name : name.substr(sizeof "tbda_own"));
  }

  void release() const {
    if (is_vector()) return;
    rewrite_.thread.after.push_back(
        keeps_alignment_ ? fmt::format("__builtin_free((char *){} - {});", own(), misalignment())
                         : fmt::format("__builtin_free((void *){});", own()));
  }

 private:
  bool is_vector() const { return handle_.kind == Handle::Kind::vector; }

  std::string misalignment() const { return fmt::format("(unsigned long){} % 64", original()); }

  void allocate(bool has_contents) const {
    Rewrite::Block& thread = rewrite_.thread;
    thread.declarations.push_back(
        fmt::format("__typeof__({0}) {1} = (__typeof__({0}))__builtin_aligned_alloc(64, ({2} + "
                    "{3}) / 64 * 64);",
                    original(), own(), bytes(), keeps_alignment_ ? 128 : 64));
    thread.before.push_back(fmt::format("if (!{}) __builtin_abort();", own()));
    if (keeps_alignment_) {
      thread.before.push_back(
          fmt::format("{0} = (__typeof__({0}))((char *){0} + {1});", own(), misalignment()));
    }
    if (has_contents) {
      thread.before.push_back(fmt::format("if ({2}) __builtin_memcpy((void *){0}, {1}, {2});",
                                          own(), original(), bytes()));
    }
  }

  const Handle& handle_;
  Rewrite& rewrite_;
  bool keeps_alignment_;  // the loop may store vectors from an element other than the first
};

/// A block that runs the statement for each term, which it knows as `tbda_part[tbda_k]` in the
/// thread's copy and `tbda_sum[tbda_k]` in the original.
Words for_each_term(const HeapCopy& storage, const ThreadCopy& copy, std::int64_t element_size,
                    const std::string& statement) {
  static const std::map<format::ScalarType, std::pair<std::string_view, std::int64_t>> types{
      {format::ScalarType::integer_32, {"unsigned", 4}},
      {format::ScalarType::integer_64, {"unsigned long", 8}},
      {format::ScalarType::real_32, {"float", 4}},
      {format::ScalarType::real_64, {"double", 8}}};
  const auto [type, size] = types.at(copy.type);
  Words lines{"{", fmt::format("  typedef {} __attribute__((__may_alias__)) tbda_term;", type),
              fmt::format("  tbda_term *tbda_part = (tbda_term *){};", storage.own())};
  if (has_word(statement, "tbda_sum"))
    lines.push_back(fmt::format("  tbda_term *tbda_sum = (tbda_term *){};", storage.original()));
  lines.push_back(fmt::format("  unsigned long {}tbda_k, tbda_terms = {} / sizeof(tbda_term);",
                              copy.summed.empty() ? "" : "tbda_at, ", storage.bytes()));
  if (copy.summed.empty())
    append(lines, {"  for (tbda_k = 0; tbda_k < tbda_terms; tbda_k++)", "    " + statement});
  for (const auto [begin, end] : copy.summed) {
    append(
        lines,
        {fmt::format("  for (tbda_at = {}; tbda_at < tbda_terms; tbda_at += {})", begin / size,
                     element_size / size),
         fmt::format(
             "    for (tbda_k = tbda_at; tbda_k < tbda_at + {} && tbda_k < tbda_terms; tbda_k++)",
             (end - begin) / size),
         "      " + statement});
  }
  lines.emplace_back("}");
  return lines;
}

/// In Fortran. What may be a constant is written only where it has changed, if only in the sign of
/// a zero.
Words write_back(const format::LoopVariable& variable, const std::string& original,
                 const std::string& copy, bool is_reduced) {
  const std::string assignment = fmt::format("{} = {}", original, copy);
  if (!variable.may_stay_constant) return {assignment};
  const auto where = [&](const std::string& test) {
    return fmt::format("where ({}) {}", fmt::format(fmt::runtime(test), original, copy),
                       assignment);
  };
  Words lines{where(variable.is_logical ? "{0} .neqv. {1}" : "{0} /= {1}")};
  const Words parts = variable.type_keyword == "real"      ? Words{"real"}
                      : variable.type_keyword == "complex" ? Words{"real", "aimag"}
                                                           : Words();
  if (parts.empty() || is_reduced) return lines;
  const auto is_hidden = [&](const std::string& name) { return has_word(original, name); };
  if (is_hidden("sign") || std::ranges::any_of(parts, is_hidden))
    throw Declined(fmt::format("{} has the name of an intrinsic that its copy needs", original));
  append(lines, {"block", fmt::format("  intrinsic sign, {}", fmt::join(parts, ", "))});
  for (const std::string& part : parts) {
    const auto sign_of = [&](int which) {
      return fmt::format("sign(real(1, kind({{1}})), {}({{{}}}{}))", part, which,
                         part == "real" ? ", kind({1})" : "");
    };
    lines.push_back("  " + where(sign_of(0) + " /= " + sign_of(1)));
  }
  lines.emplace_back("end block");
  return lines;
}

}  // namespace

void move_to_heap(const format::LoopVariable& variable, const Handle& handle, Treatment treatment,
                  Directive& directive) {
  const std::string& name = variable.item;
  const std::string original = handle.kind == Handle::Kind::component ? handle.path : name;
  const std::string copy = stand_in(name);
  Rewrite& rewrite = directive.rewrite;
  rename(handle, rewrite);
  rewrite.outer.declarations.push_back(declaration(variable, original, copy, true));
  rewrite.outer.before.push_back(fmt::format("allocate({}, source={})", copy, original));
  rewrite.inner.declarations.push_back(declaration(variable, copy, name, true));
  rewrite.inner.before.push_back(fmt::format("call move_alloc({}, {})", copy, name));
  rewrite.inner.after.push_back(fmt::format("call move_alloc({}, {})", name, copy));
  if (treatment >= Treatment::first_and_last_copy)
    append(rewrite.outer.after,
           write_back(variable, original, copy, treatment == Treatment::reduction));
  rewrite.outer.after.push_back(fmt::format("deallocate({})", copy));
  directive.remarks.push_back(fmt::format("the copies of {} are on the heap", original));
}

void copy_scratch(const Handle& handle, const ThreadCopy& copy, Directive& directive) {
  Rewrite& rewrite = directive.rewrite;
  const HeapCopy storage(handle, copy, HeapCopy::Use::scratch, directive);
  if (copy.kept_bytes != polyhedral::number(0)) {
    const std::string last = storage.variable("last");
    const std::string first = copy.first_kept == 0 ? "" : fmt::format(" + {}", copy.first_kept);
    append(rewrite.outer.declarations,
           {fmt::format("unsigned long {} = {};", storage.variable("kept"),
                        spell_number(copy.kept_bytes, false)),
            fmt::format("const void *{} = 0;", last)});
    rewrite.iteration.push_back(fmt::format("{} = {};", last, storage.own()));
    // Elements that no iteration has changed may be constants.
    const std::string ranges = fmt::format("(char *){1}{2}, (char *){0}{2}, {3}", storage.own(),
                                           storage.original(), first, storage.variable("kept"));
    append(rewrite.thread.after,
           {fmt::format("if ({} == {} && __builtin_memcmp({}))", last, storage.own(), ranges),
            fmt::format("  __builtin_memcpy({});", ranges)});
    append(directive.clauses,
           {fmt::format("firstprivate({})", last), fmt::format("lastprivate({})", last)});
  }
  storage.release();
  directive.remarks.push_back(fmt::format("each thread has its own elements of {}", handle.path));
}

void sum_copies(const Handle& handle, const ThreadCopy& copy, Directive& directive) {
  Rewrite& rewrite = directive.rewrite;
  const HeapCopy storage(handle, copy, HeapCopy::Use::sum, directive);
  append(rewrite.thread.before,
         copy.summed.empty()
             ? Words{fmt::format("if ({1}) __builtin_memset((void *){0}, 0, {1});", storage.own(),
                                 storage.bytes())}
             : for_each_term(storage, copy, handle.element_size, "tbda_part[tbda_k] = 0;"));
  // Only the elements that the serial loop changes are written.
  rewrite.thread.after.emplace_back("omp critical (tbda_sum)");
  append(rewrite.thread.after,
         for_each_term(storage, copy, handle.element_size,
                       "if (tbda_part[tbda_k] != 0) tbda_sum[tbda_k] += tbda_part[tbda_k];"));
  storage.release();
  directive.sums_copies = true;
  directive.reassociates |= copy.type >= format::ScalarType::real_32;
  directive.remarks.push_back(fmt::format("each thread adds to its own copy of {}", handle.path));
}

}  // namespace tbda::openmp
