// Each thread adds to zeros of its own, and gets more of them when an update lies beyond those.
// After the loop's barrier it adds them to the original, and there writes only what has changed.
//
// C++ may hide an array behind an accessor, so there the copy is a window on a range of addresses:
//
//   mesh.force(n) += f;      becomes      tbda_window_1(&(mesh.force(n))) += f;
//
// A term for a place outside the window is a stray, and goes to the original by `atomic`. The
// window grows only when the strays so far have cost about as much as that will. So a short loop on
// a huge array takes little memory, and runs about as it would with `atomic` alone. A thread keeps
// a window that it has used well, since the page faults of a new one cost as much as `atomic`.
//
// In Fortran the copy runs from the first element, and a line before each update extends it:
//
//   if (n > ubound(force, 1, 8)) force = reshape(force, [n + ubound(force, 1, 8) / 8], zero)
//
// The next invocation starts with the length that this one has come to, and its test knows that.
#include "analyzer/openmp/growing_copies.h"

#include <fmt/format.h>

#include <algorithm>

#include "analyzer/openmp/rewrites.h"

namespace tbda::openmp {
namespace {

/// All names have the prefix, since any other may be a macro.
constexpr std::string_view window_class =
    R"(struct {name} {{  // a thread's terms for a range of addresses
  {type} *tbda_terms, *tbda_stray_at, tbda_stray;
  unsigned long tbda_first, tbda_bytes, tbda_strays;
  {type} &operator()(const void *tbda_place) {{
    unsigned long tbda_offset = (unsigned long)tbda_place - tbda_first;
    return tbda_offset < tbda_bytes ? *({type} *)((char *)tbda_terms + tbda_offset)
                                    : tbda_miss((unsigned long)tbda_place);
  }}
  void tbda_add_stray() {{
    if (tbda_stray == 0) return;
omp atomic
    *tbda_stray_at += tbda_stray;
    tbda_stray = 0;
  }}
  __attribute__((__noinline__)) {type} &tbda_miss(unsigned long tbda_at) {{
    tbda_add_stray();
    tbda_stray_at = ({type} *)tbda_at;
    if (!tbda_bytes) tbda_first = tbda_at;
    unsigned long tbda_gap = tbda_at < tbda_first ? tbda_first - tbda_at : tbda_at - tbda_first;
    unsigned long tbda_more = tbda_gap + tbda_bytes / 16 * 8 + 64;
    unsigned long tbda_below = tbda_at < tbda_first ? tbda_more : 0;
    if (tbda_below > tbda_first) tbda_below = tbda_first;  // no address lies below 0
    unsigned long tbda_wider = tbda_below ? tbda_bytes + tbda_below : tbda_more;
    if (tbda_wider / 256 > ++tbda_strays) return tbda_stray;  // too few to pay for that yet
    char *tbda_new = (char *)__builtin_calloc(tbda_wider, 1);
    if (!tbda_new) return tbda_stray;
    if (tbda_bytes) __builtin_memcpy(tbda_new + tbda_below, tbda_terms, tbda_bytes);
    __builtin_free(tbda_terms);
    tbda_terms = ({type} *)(void *)tbda_new;
    tbda_first -= tbda_below;
    tbda_bytes = tbda_wider;
    return tbda_stray;
  }}
  void tbda_add_all() {{
    unsigned long tbda_used = 0;
    tbda_add_stray();
    for (unsigned long tbda_k = 0; tbda_k < tbda_bytes / sizeof({type}); tbda_k++) {{
      if (tbda_terms[tbda_k] == 0) continue;
      *({type} *)(tbda_first + tbda_k * sizeof({type})) += tbda_terms[tbda_k];
      tbda_terms[tbda_k] = 0;
      tbda_used++;
    }}
    tbda_strays = 0;
    if (tbda_bytes / 256 <= tbda_used) return;  // it is worth keeping for the next time
    __builtin_free(tbda_terms);
    tbda_terms = 0;
    tbda_bytes = 0;
  }}
}};)";

/// Declares it once for each type of term, and returns its name.
std::string declare_window_class(format::ScalarType term, Words& declarations) {
  const std::string_view type = term == format::ScalarType::real_32 ? "float" : "double";
  std::string name = fmt::format("tbda_{}_window", type);
  const auto has_name = [&](const std::string& line) { return has_word(line, name); };
  if (std::ranges::any_of(declarations, has_name)) return name;
  const std::string text =
      fmt::format(window_class, fmt::arg("name", name), fmt::arg("type", type));
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find('\n', at), text.size());
    declarations.push_back(text.substr(at, end - at));
  }
  return name;
}

/// What the statements say of an array of some rank, whose last dimension grows.
class GrowingShape {
 public:
  explicit GrowingShape(int rank) : rank_(rank) {}

  std::string length_of(const std::string& array) const { return extent(array, rank_); }

  /// "ubound(f, 1, 8), length"
  std::string extents(const std::string& array, const std::string& length) const {
    std::string text;
    for (int dimension = 1; dimension < rank_; ++dimension) text += extent(array, dimension) + ", ";
    return text + length;
  }

  /// "f(:, :length)"
  std::string start_of(const std::string& array, const std::string& length) const {
    return fmt::format("{}({}{})", array, fmt::join(Words(rank_, ":"), ", "), length);
  }

  std::string addition(const std::string& longer, const std::string& shorter) const {
    return fmt::format("{0} = {0} + {1}", start_of(longer, length_of(shorter)), shorter);
  }

  /// Pads it with zeros if it lacks that subscript, and then by an eighth of its length. An eighth
  /// of a constant subscript would draw a warning.
  std::string extension(const std::string& array, const std::string& subscript,
                        const std::string& zero) const {
    const std::string longer = fmt::format("{} + {} / 8", subscript, length_of(array));
    return fmt::format("if ({1} > {2}) {0} = reshape({0}, [integer(8) :: {3}], {4})", array,
                       subscript, length_of(array), extents(array, longer), zero);
  }

 private:
  static std::string extent(const std::string& array, int dimension) {
    return fmt::format("ubound({}, {}, 8)", array, dimension);
  }

  int rank_;
};

}  // namespace

void sum_in_window(const format::Function& function,
                   const std::vector<format::AtomicUpdate>& updates, Directive& directive) {
  Rewrite& rewrite = directive.rewrite;
  const format::ScalarType term = function.references[updates.front().reference].type;
  const std::string type = declare_window_class(term, rewrite.outer.declarations);
  const std::string window = fmt::format("tbda_window_{}", rewrite.thread.declarations.size() + 1);
  rewrite.thread.declarations.push_back(fmt::format("static __thread {} {};", type, window));
  append(rewrite.thread.after, {"omp critical (tbda_sum)", window + ".tbda_add_all();"});
  for (const format::AtomicUpdate& update : updates) {
    // The place of an update's write is that of its operator.
    const format::Location& operation = function.references[update.reference].place.location;
    rewrite.renamings.push_back({update.begin, 0, window + "(&("});
    rewrite.renamings.push_back({{operation.line, operation.column}, 0, ")) "});
  }
  const std::string remark = "each thread collects the terms of its sums in windows of its own";
  if (std::ranges::count(directive.remarks, remark) == 0) directive.remarks.push_back(remark);
  directive.reassociates = true;
}

void sum_in_allocatable(const format::LoopVariable& variable, const format::Handle& handle,
                        Directive& directive) {
  Rewrite& rewrite = directive.rewrite;
  const GrowingShape shape(variable.rank);
  const std::string& name = handle.path;
  const std::string total = stand_in(name);
  const std::string length = polyhedral::last_length_of(name);
  const std::string zero = "tbda_zero_" + name;

  rewrite.first_part.declarations.push_back(fmt::format("integer(8), save :: {} = 1", length));
  append(rewrite.outer.declarations,
         {declaration(variable, name, total, true),
          fmt::format("{}(kind({})), parameter :: {}(1) = 0", variable.type_keyword, name, zero)});
  rewrite.outer.before.push_back(fmt::format("allocate({}({}))", total, shape.extents(name, "0")));
  rewrite.inner.declarations.push_back(declaration(variable, total, name, true));
  rewrite.team_clauses.push_back(fmt::format("private({})", name));
  append(rewrite.thread.before,
         {fmt::format("allocate({}({}))", name, shape.extents(total, length)), name + " = 0"});

  for (const format::Renaming& update : handle.mentions) {
    const bool is_name = update.text.find_first_of("+-*/.") == std::string::npos;
    const std::string subscript = is_name ? update.text : "(" + update.text + ")";
    rewrite.prefaces.push_back({update.begin, shape.extension(name, subscript, zero)});
  }

  // The longest copy becomes the total, so that no further one has to be allocated.
  append(rewrite.thread.after,
         {"omp critical (tbda_sum)",
          fmt::format("if ({} > {}) then", shape.length_of(name), shape.length_of(total)),
          "  " + shape.addition(name, total), fmt::format("  call move_alloc({}, {})", name, total),
          "else", "  " + shape.addition(total, name), fmt::format("  deallocate({})", name),
          "end if", "omp end critical (tbda_sum)"});
  // The copy may be longer than the original, but has only zeros there.
  append(rewrite.outer.after,
         {fmt::format("{} = {}", length, shape.length_of(total)),
          fmt::format("where ({1} /= 0) {0} = {0} + {1}", shape.start_of(name, length), total),
          fmt::format("deallocate({})", total)});
  directive.reassociates |= variable.is_real;
  directive.remarks.push_back(
      fmt::format("each thread adds to its own copy of {}, which grows as needed", name));
}

void check_prefaces(const Rewrite& rewrite) {
  // It would go on naming the original of a component that the loop's text has a stand-in for.
  const auto has_component = [](const Rewrite::Preface& preface) {
    return preface.statement.find('%') != std::string::npos;
  };
  if (!rewrite.renamings.empty() && std::ranges::any_of(rewrite.prefaces, has_component))
    throw Declined("the subscript of a sum may lie in a component of which each thread has a copy");
}

}  // namespace tbda::openmp
