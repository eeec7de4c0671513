// The arrays of a loop and its callees: one for each atom that addresses start from.
#pragma once

#include "analyzer/link/frame.h"

namespace tbda::link {

class Arrays {
 public:
  /// The draft must outlive it.
  explicit Arrays(Draft& draft) : draft_(draft) {}

  /// Starts again from the loop's own.
  void reset(const format::OpenMpLoop& own);

  /// Says where one of those starts.
  void place(const format::Base& base);

  const format::Base& array_at(Value base, const std::string& name);

  /// The containers that one table holds are the rows of one array. `holder` is in that table.
  void add_row(Value atom, Value holder, int depth);

  format::Access locate(Value address, const std::string& name, int depth);

  bool is_local(Value base);

  /// A clause gives a thread's copy to the loop's own text, and so to the arguments of its calls.
  enum class Way : std::uint8_t { by_name, by_address };
  void forbid_copies(Value address, const Frame& frame, Way way);

  /// For an address that a callee finds in memory, where no stand-in replaces it.
  void forbid_handle(Value address, const Frame& frame);

  /// A copy has the size that its variable is declared with, which a base class or the first of
  /// several elements understates.
  void check_extent(const format::Access& access);

  /// A reduction combines the elements that its variable is declared with.
  void note_visit(const format::Access& access);

 private:
  format::Region& model() { return draft_.note().model; }
  format::Algebra& algebra() { return draft_.algebra; }
  Index add_array(Index row_levels);

  Draft& draft_;
  std::map<Index, Index> row_arrays_;  // by the array of their table
  std::map<Value, format::Base> arrays_;
};

}  // namespace tbda::link
