// A directive as the lines that a patch inserts.
#pragma once

#include "analyzer/core/program.h"
#include "analyzer/openmp/directive.h"
#include "analyzer/patch/source_text.h"

namespace tbda::parallelize {

struct FileInsertion {
  const SourceText* source = nullptr;
  Insertion insertion;
  bool operator==(const FileInsertion&) const = default;
};

/// What it takes to write a loop's directive into a team that it shares with its neighbours.
struct Seat {
  const format::Function* function = nullptr;
  format::Index loop = 0;
  std::uint64_t least_iterations = 0;  // that its size test asks for
};

struct Edit {
  graph::LoopId loop = 0;
  openmp::Directive directive;
  std::vector<FileInsertion> insertions = {};  // several edits may need the same one
  double gain = 0;                             // the cost that it is predicted to save
  std::vector<FileInsertion> withheld = {};    // those of any edit that would make this one wrong
  openmp::Words size_test = {};  // the first of the directive's tests, which only serve speed
  std::vector<FileInsertion> ordinary_loops = {};  // for a `do concurrent`, without the directive
  std::optional<Seat> seat = {};                   // if sharing a team is right, and would pay
};

/// `source` is the text of the loop's file.
std::vector<Insertion> insertions_for(const openmp::Directive& directive,
                                      const format::Function& function, format::Index loop,
                                      const SourceText& source);

/// All that those insertions say in words of their own: without the loop's copy or its new header.
std::string own_text_of(openmp::Directive directive, const format::Function& function,
                        format::Index loop);

/// The start and the end of a team around the loops from `first` to `last`.
std::pair<Insertion, Insertion> around_team(const openmp::Directive& start,
                                            const format::Function& function, format::Index first,
                                            format::Index last, const SourceText& source);

/// Those that only make ordinary loops of a `do concurrent`. None for another loop.
std::vector<Insertion> ordinary_loops_for(const format::Function& function, format::Index loop,
                                          const SourceText& source);

/// Those above leave out the updates in callees. `source` is the text of the callee's file.
Insertion atomic_in_callee(const format::AtomicUpdate& update, const format::Function& callee,
                           const SourceText& source);

/// `!$omp` and the text, continued over as many lines as it needs.
std::vector<std::string> fortran_directive(std::string_view text, const std::string& indent,
                                           bool is_fixed_form);

Insertion insertion_of(const format::AddedLines& added, const SourceText& source);

/// Keeps a large local of a Fortran procedure off the stack.
Insertion save_statement(const format::MovedLocal& local, bool is_fixed_form,
                         const SourceText& source);

}  // namespace tbda::parallelize
