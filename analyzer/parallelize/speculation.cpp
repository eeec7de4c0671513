#include "analyzer/parallelize/speculation.h"

#include <fmt/format.h>

#include <algorithm>

#include "analyzer/analysis/comparison.h"
#include "analyzer/parallelize/c_tokens.h"
#include "analyzer/parallelize/loop_source.h"

namespace tbda::parallelize {
namespace {

using analysis::ObstacleKind;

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
    if (obstacle.kind == ObstacleKind::volatile_access) {
      throw Declined(
          fmt::format("speculation cannot undo its volatile access to {}", obstacle.name));
    }
  }
}

/// The accesses that go through the runtime: those to memory that the loop writes.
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

}  // namespace

Directive make_mark(const analysis::Verdicts& verdicts, graph::LoopId id,
                    const SourceText& source) {
  const graph::Loop& loop = verdicts.run().program().loop(id);
  check_form(verdicts, loop);
  Names names;
  for (const analysis::Variable& variable : verdicts[id].variables) {
    const std::vector<std::string_view> tokens = tokenize(variable.name);
    if (variable.kind == analysis::Class::speculative && variable.callee == nullptr &&
        tokens.size() == 1 && is_identifier(tokens[0])) {
      names.insert(variable.name);
    }
  }
  Directive mark{id, Construct::speculative, &source};
  mark.text = names.empty() ? "speculate" : fmt::format("speculate({})", fmt::join(names, ", "));
  mark.insertions = {before_c_loop(source, loop.position, "#pragma tbda " + mark.text)};
  mark.synchronisations = buffered_accesses(verdicts, id);
  return mark;
}

bool is_independent_by_luck(const analysis::Verdicts& verdicts, graph::LoopId id) {
  if (verdicts[id].is_proved) return false;
  if (verdicts.run().profile().pairs != format::Pairs::direct) return true;
  graph::View view;
  view.loop = id;
  const auto is_affine = [&](const analysis::LoopModel& model) {
    return model.id == id && model.kind == analysis::ModelKind::scop;
  };
  return std::ranges::none_of(analysis::compare(verdicts.run(), view).loops, is_affine);
}

}  // namespace tbda::parallelize
