#include "analyzer/core/program.h"

#include <algorithm>
#include <map>
#include <string_view>

namespace tbda::graph {
namespace {

/// What the copies of one function have in common. Template instances differ in their symbols.
using Origin = std::tuple<std::string_view, std::uint32_t, std::uint32_t, std::string_view>;

Origin origin_of(const format::Function& function) {
  const Position position = position_of(function, function.location);
  return {position.file->path, position.line, position.column, function.symbols.front()};
}

bool have_same_loops(const format::Function& a, const format::Function& b) {
  return std::ranges::equal(a.loops, b.loops, [&](const format::Loop& x, const format::Loop& y) {
    return position_of(a, x.location).key() == position_of(b, y.location).key() &&
           x.parent == y.parent && x.form == y.form;
  });
}

}  // namespace

Program::Program(const format::Profile& profile)
    : profile_(profile),
      first_loops_(profile.functions.size()),
      first_references_(profile.functions.size()) {
  std::vector<bool> ran(profile.functions.size());
  for (const format::Context& context : profile.contexts) ran[context.function] = true;

  std::map<Origin, std::vector<Index>> by_origin;
  for (Index index = 0; index < profile.functions.size(); ++index) {
    by_origin[origin_of(function(index))].push_back(index);
  }
  for (auto& [origin, copies] : by_origin) {
    std::ranges::stable_sort(copies, {}, [&](Index copy) { return function(copy).identity; });
    add_copies(copies, ran);
  }
  for (const Index listed : listed_functions_) {
    describe_loops(listed);
    for (Index loop = 0; loop < function(listed).loops.size(); ++loop) {
      listed_loops_.push_back(loop_id(listed, loop));
    }
  }
  std::ranges::sort(listed_loops_);
  listed_loops_.erase(std::unique(listed_loops_.begin(), listed_loops_.end()), listed_loops_.end());
}

void Program::add_copies(const std::vector<Index>& copies, const std::vector<bool>& ran) {
  const bool any_ran = std::ranges::any_of(copies, [&](Index copy) { return ran[copy]; });
  for (const Index copy : copies) {
    const Index twin = *std::ranges::find_if(
        copies, [&](Index other) { return have_same_loops(function(other), function(copy)); });
    if (twin == copy) {
      first_loops_[copy] = last_loop_id() + 1;
      loops_.resize(loops_.size() + function(copy).loops.size());
      describe_loops(copy);
    } else {
      first_loops_[copy] = first_loops_[twin];
    }
    first_references_[copy] = next_reference_;
    next_reference_ += static_cast<ReferenceId>(function(copy).references.size());
    if (any_ran ? ran[copy] : twin == copy) listed_functions_.push_back(copy);
  }
}

void Program::describe_loops(Index function_index) {
  const format::Function& owner = function(function_index);
  for (Index index = 0; index < owner.loops.size(); ++index) {
    const format::Loop& loop = owner.loops[index];
    const LoopId id = loop_id(function_index, index);
    loops_[id - 1] = {id, function_index, index, position_of(owner, loop.location), {}, loop.form};
    if (loop.parent != none) loops_[id - 1].parent = loop_id(function_index, loop.parent);
  }
}

}  // namespace tbda::graph
