// How far the splicing of one model has come.
#pragma once

#include "analyzer/link/draft.h"

namespace tbda::link {

/// The loop itself, or one call within it.
struct Frame {
  Index function;
  const format::Function& notes;
  const format::Region& model;
  const format::Links& links;
  Frame* caller = nullptr;
  const format::ModelledCall* call = nullptr;
  Index number = 0;
  int depth = 0;      // of the call
  Index loop = none;  // around the call
  Index block = 0;    // in which the call starts
  bool has_run = true;
  std::string path = {};  // "calls f, which "

  std::map<Index, Value> values = {};   // by expression
  std::map<Index, Value> results = {};  // by call
  std::map<Index, Index> loops = {};
  std::map<Value, const format::Actual*> copies = {};  // the arguments that locals start as
  std::vector<std::pair<Index, Index>> blocks = {};    // the first and last that each has become

  /// A root of its model, among those of all frames.
  Index root(Index own) const { return number << 16 | own; }
};

}  // namespace tbda::link
