// The text of the loops that test a loop's indices ahead of it.
#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>

#include "analyzer/openmp/formula_text.h"
#include "analyzer/openmp/rewrites.h"

namespace tbda::openmp {
namespace {

using polyhedral::Inspection;

// Each index marks a byte in a table that spans them all.
constexpr std::string_view distinct_in_c = R"(if (tbda_apart) {{
  long tbda_k, tbda_low = 0, tbda_high = 0;
  char *tbda_seen;
  for (tbda_k = 0; tbda_k < {count}; tbda_k++) {{
{elements}
    if (tbda_k == 0 || {index} < tbda_low) tbda_low = {index};
    if (tbda_k == 0 || {index} > tbda_high) tbda_high = {index};
  }}
  tbda_seen = (char *)__builtin_calloc(((unsigned long)tbda_high - tbda_low) / 2 + 1, 2);
  tbda_apart = tbda_seen != 0;
  for (tbda_k = 0; tbda_apart && tbda_k < {count}; tbda_k++) {{
{elements}
    if (tbda_seen[{index} - tbda_low]++) tbda_apart = 0;
  }}
  __builtin_free(tbda_seen);
}})";

constexpr std::string_view distinct_in_fortran = R"(if (tbda_apart) then
  do tbda_k = 0, {count} - 1
{elements}
    if (tbda_k == 0 .or. {index} < tbda_low) tbda_low = {index}
    if (tbda_k == 0 .or. {index} > tbda_high) tbda_high = {index}
  end do
  tbda_apart = 1_16*tbda_high - tbda_low < 2_16**31
end if
if (tbda_apart) then
  allocate(tbda_seen(tbda_low:tbda_high), stat=tbda_k)
  tbda_apart = tbda_k == 0
end if
if (tbda_apart) then
  do tbda_k = 0, {count} - 1
{elements}
    tbda_seen({index}) = 0
  end do
  do tbda_k = 0, {count} - 1
{elements}
    if (tbda_seen({index}) /= 0) tbda_apart = .false.
    tbda_seen({index}) = 1
  end do
  deallocate(tbda_seen)
end if)";

// Each stretch must lie above or below all earlier ones, which span from `begin` up to `end`. Its
// ends need not be addresses, as when a length stands for "no limit", so they take two words.
constexpr std::string_view apart_in_c = R"(if (tbda_apart) {{
  long tbda_k;
  __int128_t tbda_begin = 0, tbda_end = 0;
  for (tbda_k = 0; tbda_apart && tbda_k < {count}; tbda_k++) {{
{elements}
    __int128_t tbda_from = {low}, tbda_to = {high};{signs}
    if (tbda_from >= tbda_to) continue;
    if (tbda_begin == tbda_end) tbda_begin = tbda_end = tbda_from;
    if (tbda_from >= tbda_end) tbda_end = tbda_to;
    else if (tbda_to <= tbda_begin) tbda_begin = tbda_from;
    else tbda_apart = 0;
  }}
}})";

constexpr std::string_view apart_in_fortran = R"(if (tbda_apart) then
  tbda_begin = 0
  tbda_end = 0
  do tbda_k = 0, {count} - 1
{elements}
    tbda_from = {low}
    tbda_to = {high}
    if (tbda_from >= tbda_to) cycle
    if (tbda_begin == tbda_end) then
      tbda_begin = tbda_from
      tbda_end = tbda_to
    else if (tbda_from >= tbda_end) then
      tbda_end = tbda_to
    else if (tbda_to <= tbda_begin) then
      tbda_begin = tbda_from
    else
      tbda_apart = .false.
    end if
  end do
end if)";

std::string load_of(const Inspection::Element& element, bool is_fortran) {
  const std::string place = spell_number(element.place, is_fortran);
  if (is_fortran) return fmt::format("    {} = {}({})", element.variable, element.table, place);
  const std::string type = element.bytes == 8
                               ? "tbda_word"
                               : fmt::format("{}{}", element.is_unsigned ? "unsigned " : "",
                                             element.bytes == 4 ? "int" : "short");
  return fmt::format("    long {} = *(const {} *)({});", element.variable, type, place);
}

Words lines_of(const Inspection& inspection, bool is_fortran) {
  Words loads;
  std::string signs;  // a `long` does not hold the upper half of an unsigned word
  for (const Inspection::Element& element : inspection.elements) {
    loads.push_back(load_of(element, is_fortran));
    if (element.bytes == 8 && element.is_unsigned)
      signs += fmt::format("\n    if ({} < 0) tbda_apart = 0;", element.variable);
  }
  const std::string_view pattern = inspection.kind == Inspection::Kind::distinct
                                       ? (is_fortran ? distinct_in_fortran : distinct_in_c)
                                       : (is_fortran ? apart_in_fortran : apart_in_c);
  const std::string text = fmt::format(
      fmt::runtime(pattern), fmt::arg("count", spell_number(inspection.count, is_fortran)),
      fmt::arg("elements", fmt::format("{}", fmt::join(loads, "\n"))),
      fmt::arg("index", inspection.elements.front().variable), fmt::arg("signs", signs),
      fmt::arg("low", spell_wide_number(inspection.low, is_fortran)),
      fmt::arg("high", spell_wide_number(inspection.high, is_fortran)));
  Words lines;
  return boost::split(lines, text, [](char c) { return c == '\n'; });
}

Words declarations_for(std::span<const Inspection> all, bool is_fortran) {
  std::set<std::string> numbers{"tbda_k"};
  std::set<std::string> others;
  for (const Inspection& inspection : all) {
    if (is_fortran && inspection.kind == Inspection::Kind::apart) {
      others.insert("integer(16) :: tbda_begin, tbda_end, tbda_from, tbda_to");
    } else if (is_fortran) {
      numbers.insert({"tbda_low", "tbda_high"});
      others.insert("integer(1), allocatable :: tbda_seen(:)");
    }
    for (const Inspection::Element& element : inspection.elements) {
      numbers.insert(element.variable);
      // It may be a pointer, or either of the two integers of that size.
      if (element.bytes == 8 && !is_fortran)
        others.insert("typedef long __attribute__((__may_alias__)) tbda_word;");
    }
  }
  if (is_fortran)
    others.insert(
        {"logical :: tbda_apart", fmt::format("integer(8) :: {}", fmt::join(numbers, ", "))});
  return {others.begin(), others.end()};
}

}  // namespace

void inspect_indices(std::span<const Inspection> all, Directive& directive) {
  const bool is_fortran = directive.is_fortran;
  Rewrite::Block& block = directive.rewrite.inspection;
  block.declarations = declarations_for(all, is_fortran);
  const std::string tests = !directive.tests.empty() ? test_of(directive)
                            : is_fortran             ? ".true."
                                                     : "1";
  block.before = {is_fortran ? "tbda_apart = " + tests : "int tbda_apart = " + tests + ";"};
  for (const Inspection& inspection : all) {
    std::ranges::copy(lines_of(inspection, is_fortran), std::back_inserter(block.before));
    directive.remarks.push_back(
        inspection.kind == Inspection::Kind::distinct
            ? fmt::format("the indices in {} must be distinct", inspection.name)
            : fmt::format("each iteration must have its own stretch of {}", inspection.name));
  }
  directive.tests = {"tbda_apart"};
}

}  // namespace tbda::openmp
