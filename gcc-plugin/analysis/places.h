// From GCC's locations to those of the notes.
#pragma once

#include "gcc-plugin/analysis/loop_tree.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// Fills the tables of files and of inlined calls in one function's notes as they are needed.
class Places {
 public:
  Places(const LoopTree& loops, format::Function& notes) : loops_(loops), notes_(notes) {}

  /// For code from a macro, the place where the macro is used.
  format::Location location(location_t location);
  format::Location keyword(const SourceLoop& loop);
  /// The same for a loop that a directive governs, with so many of its loops around it.
  format::Location governed_keyword(const SourceLoop& loop, Index depth);
  format::Place place(gimple* statement);

 private:
  Index file(const expanded_location& location);
  Index inlined_call(tree scope);

  const LoopTree& loops_;
  format::Function& notes_;
  std::map<std::string_view, Index> files_;
  std::vector<std::string> given_names_;  // by index; unlike those in the notes, they can be opened
  std::unordered_map<tree, Index> inlined_calls_;
};

/// What a program holds of a file's name and of its absolute path, after `-ffile-prefix-map`.
std::string recorded_name(const char* file);
std::string recorded_path(const char* file);

const format::SourceFile& describe_file(const char* name, bool is_system = false);

/// As in the source: qualified, and without parameters.
std::string function_name(tree function);

/// As the linker knows it.
std::string symbol_name(tree decl);

}  // namespace tbda::plugin
