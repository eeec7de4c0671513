#include "analyzer/patch/speculation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

namespace tbda::parallelize {
namespace {

using analysis::ObstacleKind;
using openmp::Declined;
using Names = std::set<std::string_view>;

/// What the plugin is sure to refuse. It gives its other reasons when it compiles the loop.
void check_form(const analysis::Verdicts& verdicts, const graph::Loop& loop) {
  if (verdicts.run().program().function(loop.function).language == format::Language::fortran) {
    throw Declined("speculation is for C and C++");
  }
  if (loop.form != format::LoopForm::for_loop && loop.form != format::LoopForm::while_loop) {
    throw Declined("speculation is for `for` and `while` loops");
  }
  for (const analysis::Obstacle& obstacle : verdicts[loop.id].obstacles) {
    if (obstacle.kind == ObstacleKind::io) throw Declined("speculation cannot undo its I/O");
    if (obstacle.kind == ObstacleKind::hidden_state || obstacle.kind == ObstacleKind::opaque_call) {
      throw Declined(fmt::format("speculation cannot undo its call of {}", obstacle.name));
    }
    if (obstacle.voids_proofs()) {
      throw Declined(
          "speculation cannot see what it shares with another thread or process, or its errno");
    }
    if (obstacle.kind == ObstacleKind::volatile_access) {
      throw Declined(
          fmt::format("speculation cannot undo its volatile access to {}", obstacle.name));
    }
  }
}

bool is_identifier(std::string_view name) {
  const auto is_letter = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c >= 0x80;
  };
  return !name.empty() && std::ranges::all_of(name, is_letter);
}

}  // namespace

std::uint64_t buffered_accesses(const analysis::Verdicts& verdicts, graph::LoopId id) {
  Names written;
  for (const analysis::Variable& variable : verdicts[id].variables) {
    if (!variable.is_local && variable.kind != analysis::Class::read_only) {
      written.insert(variable.name);
    }
  }
  const graph::Run& run = verdicts.run();
  std::uint64_t accesses = 0;
  for (format::Index index = 0; const format::Site& site : run.profile().sites) {
    const format::Reference& reference = *run.access(index++).reference;
    if (reference.storage == format::Storage::memory && written.contains(reference.variable) &&
        std::ranges::count(run.open_loops(site.context), id) > 0) {
      accesses += site.executions;
    }
  }
  return accesses;
}

openmp::Directive make_mark(const analysis::Verdicts& verdicts, graph::LoopId id) {
  const graph::Loop& loop = verdicts.run().program().loop(id);
  check_form(verdicts, loop);
  const format::LoopText& text =
      verdicts.run().program().function(loop.function).loops[loop.index].openmp.text;
  if (!text.no_pragma.empty()) throw Declined(text.no_pragma);
  Names names;
  for (const analysis::Variable& variable : verdicts[id].variables) {
    if (variable.kind == analysis::Class::speculative && variable.callee == nullptr &&
        is_identifier(variable.name)) {
      names.insert(variable.name);
    }
  }
  openmp::Directive mark{openmp::Construct::speculative, openmp::Evidence::checked};
  if (!names.empty()) mark.clauses = {fmt::format("({})", fmt::join(names, ", "))};
  return mark;
}

}  // namespace tbda::parallelize
