#include "gcc-plugin/frontend/text/fortran_concurrent.h"

#include <algorithm>

namespace tbda::plugin::text {
namespace {

constexpr std::size_t max_unbroken_length = 50;  // leaves room for the indent of fixed form

struct IndexRange {
  std::string name;
  std::string bounds;                   // as in "1:n:2"
  std::vector<std::string_view> parts;  // of those
};

std::optional<IndexRange> range_in(std::string_view item) {
  const std::size_t equals = item.find('=');
  if (equals == item.npos || names_in(lower_case(item.substr(0, equals))).size() != 1)
    return std::nullopt;
  const std::string_view bounds = item.substr(equals + 1);
  const std::vector<std::string_view> parts = split_list(bounds, ':');
  if (parts.size() < 2) return std::nullopt;
  return IndexRange{std::string(item.substr(0, equals)), std::string(bounds), parts};
}

/// gfortran may evaluate any other function once, ahead of all the loops.
bool only_inquires(std::string_view bounds) {
  return std::ranges::all_of(names_in(bounds), [&](std::string_view name) {
    return !bounds.substr(name.data() + name.size() - bounds.data()).starts_with('(') ||
           name == "size" || name == "lbound" || name == "ubound";
  });
}

/// A patch breaks a line only at these.
bool can_be_wrapped(std::string_view text) {
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = std::min(text.find_first_of("()%,", at), text.size());
    if (end - at > max_unbroken_length) return false;
  }
  return true;
}

void append_item(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

/// Returns the element for the current indices.
std::string store_mask(std::string_view mask, const std::vector<IndexRange>& ranges,
                       format::NewHeader& note) {
  std::string shape;
  std::string bounds;
  std::string controls;
  std::string indices;
  for (const IndexRange& range : ranges) {
    append_item(shape, ":");
    append_item(bounds, range.bounds);
    append_item(controls, range.name + " = " + range.bounds);
    append_item(indices, range.name);
  }
  std::string element = "tbda_mask(" + indices + ")";
  note.setup.insert(
      note.setup.end(),
      {"logical(1), allocatable :: tbda_mask(" + shape + ")", "allocate(tbda_mask(" + bounds + "))",
       "do concurrent (" + controls + ")", "  " + element + " = " + std::string(mask), "end do"});
  // With -fno-automatic the end of a BLOCK frees nothing.
  note.closing.emplace_back("deallocate(tbda_mask)");
  return element;
}

}  // namespace

std::optional<format::NewHeader> respell_concurrent(const Statement& header,
                                                    const std::vector<ConcurrentIndex>& indices) {
  const std::size_t open = header.text.find('(');
  const std::string_view list =
      std::string_view(header.spelling).substr(open + 1, header.text.size() - open - 2);
  // Clauses follow the list, a type opens it, and the text lacks the content of strings.
  if (header.end_label != 0 || without_groups(header.text.substr(open)) != "()" ||
      contains(list, "::") || list.find_first_of("'\"") != list.npos || !can_be_wrapped(list))
    return std::nullopt;
  const std::vector<std::string_view> items = split_list(list);
  const bool has_mask = items.size() == indices.size() + 1;
  if (items.size() != indices.size() && !has_mask) return std::nullopt;

  std::vector<IndexRange> ranges;  // the innermost first, as a mask is best stored
  for (const ConcurrentIndex& index : indices) {
    const auto item = std::ranges::find_if(
        items, [&](std::string_view one) { return lower_case(one).starts_with(index.name + "="); });
    const std::optional<IndexRange> range = item != items.end() ? range_in(*item) : std::nullopt;
    const bool is_inner = !ranges.empty();
    if (!range || (has_mask && range->parts.size() > 2) ||
        // An ordinary loop would not end at the largest value of a narrow kind.
        (is_inner && index.kind < 4) || (is_inner && !only_inquires(lower_case(range->bounds))))
      return std::nullopt;
    ranges.insert(ranges.begin(), *range);
  }

  format::NewHeader note{.dropped = {{{header.first_line, 1}, {header.last_line + 1, 1}}}};
  for (std::size_t level = 0; level < indices.size(); ++level) {
    const IndexRange& range = ranges[indices.size() - 1 - level];
    for (const IndexRange& other : ranges) {
      if (std::ranges::count(names_in(lower_case(other.bounds)), lower_case(range.name)) > 0)
        return std::nullopt;
    }
    note.setup.push_back("integer(" + std::to_string(indices[level].kind) + ") :: " + range.name);
    std::string control;
    for (const std::string_view part : range.parts) append_item(control, part);
    note.lines.push_back("do " + range.name + " = " + control);
    if (level > 0) note.closing.emplace_back("end do");
  }
  // The old `end do`, and so each `cycle`, belongs to the innermost.
  if (!header.construct.empty()) note.lines.back().insert(0, header.construct_spelling + ": ");
  if (has_mask)
    note.lines.push_back("  if (.not. " + store_mask(items.back(), ranges, note) + ") cycle");
  return note;
}

}  // namespace tbda::plugin::text
