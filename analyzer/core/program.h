// The program as it was written: the ids and positions of its loops and references.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/format/profile.h"

namespace tbda::graph {

using format::Index;
using format::none;

// Ids count from 1 in the order of the source, and do not depend on what ran.
using LoopId = std::uint32_t;
using ReferenceId = std::uint32_t;

struct Position {
  const format::SourceFile* file = nullptr;
  std::uint32_t line = 0;
  std::uint32_t column = 0;

  /// `-ffile-prefix-map` can give two files one path, so their texts count too.
  using Key = std::tuple<std::string_view, std::uint64_t, std::uint32_t, std::uint32_t>;

  Key key() const { return {file->path, file->checksum, line, column}; }
  bool is_system() const { return file->is_system; }
  bool on_line_of(const Position& other) const {
    return line == other.line && file->path == other.file->path &&
           file->checksum == other.file->checksum;
  }
};

inline Position position_of(const format::Function& function, const format::Location& location) {
  return {&function.files[location.file], location.line, location.column};
}

struct Loop {
  LoopId id = 0;
  Index function = 0;  // in the profile
  Index index = 0;     // in the function
  Position position;
  std::optional<LoopId> parent;  // in the same function
  format::LoopForm form = format::LoopForm::for_loop;
};

/// A function that a header defines may arrive from several units with different notes. Such copies
/// share their loops where those agree; otherwise a copy that never ran gives way to one that did.
class Program {
 public:
  /// The profile must outlive the program.
  explicit Program(const format::Profile& profile);

  /// The functions and loops to report, each once, in the order of the source.
  const std::vector<Index>& listed_functions() const { return listed_functions_; }
  const std::vector<LoopId>& listed_loops() const { return listed_loops_; }

  const format::Function& function(Index function) const { return profile_.functions[function]; }
  const Loop& loop(LoopId id) const { return loops_[id - 1]; }
  LoopId last_loop_id() const { return static_cast<LoopId>(loops_.size()); }

  LoopId loop_id(Index function, Index loop) const { return first_loops_[function] + loop; }
  ReferenceId reference_id(Index function, Index reference) const {
    return first_references_[function] + reference;
  }

 private:
  void add_copies(const std::vector<Index>& copies, const std::vector<bool>& ran);
  void describe_loops(Index function);

  const format::Profile& profile_;
  std::vector<Loop> loops_;
  std::vector<LoopId> first_loops_;  // by function
  std::vector<ReferenceId> first_references_;
  ReferenceId next_reference_ = 1;
  std::vector<Index> listed_functions_;
  std::vector<LoopId> listed_loops_;
};

}  // namespace tbda::graph
