#include "runtime/format/access_path.h"

#include <algorithm>
#include <span>

namespace tbda::format {
namespace {

using Steps = std::span<const std::string>;

bool is_member_step(std::string_view step) {
  return !AccessPath::is_element(step) && !AccessPath::is_indirection(step);
}

/// Of the steps between two members.
std::string subscripts_in(Steps between, bool is_fortran) {
  std::string text;
  for (const std::string& step : between) {
    if (!AccessPath::is_element(step)) continue;
    // The compiler has made one subscript of those of all dimensions.
    if (is_fortran) return "(:)";
    text += step;
  }
  return text;
}

bool ends_with_pointer(Steps between, bool is_fortran) {
  return !is_fortran && !between.empty() && between.back() == AccessPath::pointer;
}

/// Leaves in `steps` what follows the last member.
std::string take_members(Steps& steps, bool is_fortran) {
  if (steps.empty()) return "";
  std::string text = steps.front();
  for (steps = steps.subspan(1);;) {
    const auto member = std::ranges::find_if(steps, is_member_step);
    if (member == steps.end()) return text;
    const Steps between(steps.begin(), member);
    if (text == "this" && !is_fortran && between.size() == 1) {
      text = *member;
    } else {
      const char* access = is_fortran ? "%" : ends_with_pointer(between, is_fortran) ? "->" : ".";
      text += subscripts_in(between, is_fortran) + access + *member;
    }
    steps = Steps(member + 1, steps.end());
  }
}

}  // namespace

std::string storage_name(const AccessPath& path, bool is_fortran) {
  Steps steps = path.steps;
  return take_members(steps, is_fortran);
}

std::string value_name(const AccessPath& path, bool is_fortran) {
  Steps rest = path.steps;
  const std::string members = take_members(rest, is_fortran);
  return (ends_with_pointer(rest, is_fortran) ? "*" : "") + members +
         subscripts_in(rest, is_fortran);
}

AccessPath through_argument(const AccessPath& argument, const AccessPath& in_callee) {
  if (argument.steps.empty() || in_callee.steps.empty()) return {};
  Steps rest = Steps(in_callee.steps).subspan(1);
  if (std::ranges::none_of(rest, AccessPath::is_indirection)) return {};
  if (AccessPath::is_indirection(rest.front())) rest = rest.subspan(1);
  // An element of what starts at an element is one of the same array.
  if (!rest.empty() && AccessPath::is_element(rest.front()) &&
      AccessPath::is_element(argument.steps.back()))
    rest = rest.subspan(1);
  AccessPath joined = argument;
  joined.steps.insert(joined.steps.end(), rest.begin(), rest.end());
  return joined;
}

}  // namespace tbda::format
