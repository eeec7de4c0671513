// The words in which the tables of library functions say what a call does.
#pragma once

#include "gcc-plugin/analysis/library/library.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// State inside a library. Each stands at a small address, where no object of the program can.
enum class HiddenState : std::uint8_t { io = 1, random, random48, fortran_random, tokens };

/// A number of bytes, as a GENERIC expression that is evaluated where the access happens.
class Size {
 public:
  Size(tree value) : value_(fold_convert(size_type_node, value)) {}
  Size(int bytes) : value_(build_int_cst(size_type_node, bytes)) {}
  Size(unsigned long bytes) : value_(build_int_cstu(size_type_node, bytes)) {}

  tree value() const { return value_; }

  friend Size operator+(Size a, Size b) { return a.with(PLUS_EXPR, b); }
  friend Size operator-(Size a, Size b) { return a.with(MINUS_EXPR, b); }
  friend Size operator*(Size a, Size b) { return a.with(MULT_EXPR, b); }
  friend Size least(Size a, Size b) { return a.with(MIN_EXPR, b); }

 private:
  Size with(tree_code code, Size other) const {
    return fold_build2(code, size_type_node, value_, other.value_);
  }

  tree value_;
};

/// 1 if the value compares so with the constant, and otherwise 0.
Size when(tree value, tree_code comparison, int constant);
/// The value, or 0 where a function reports failure with a negative one.
Size unless_negative(tree value);
/// Calls a function of the runtime that measures what its arguments point to.
Size measured(const char* hook, const std::vector<Size>& arguments);
/// With its terminator, and 0 for a null pointer.
Size string_size(tree string, Size limit = -1);

tree advanced(tree pointer, Size bytes);
/// The pointer that lies at an address.
tree stored_at(tree address);

class CallModel {
 public:
  explicit CallModel(gcall* call) : call_(call) {}

  gcall* call() const { return call_; }
  unsigned argument_count() const { return gimple_call_num_args(call_); }
  /// A call that lacks it, or passes no integer or pointer there, is not the function we know.
  tree operator[](unsigned index);
  /// From here on, what is said happens after the call has returned.
  tree result();
  CallModel& then();

  CallModel& reads(tree pointer, Size size);
  CallModel& writes(tree pointer, Size size);
  CallModel& updates(tree pointer, Size size) { return reads(pointer, size).writes(pointer, size); }
  CallModel& reads_string(tree pointer) { return reads(pointer, string_size(pointer)); }
  /// The elements that a Fortran array descriptor names. `condition` is 0 or 1.
  CallModel& touches_array(tree descriptor, bool is_write, Size condition = 1);
  CallModel& uses(HiddenState state);
  /// The state of one C++ stream.
  CallModel& uses_stream(tree stream);
  CallModel& releases(tree pointer);
  CallModel& announces(abi::Op op, std::vector<tree> operands);
  /// The call may do more than is said.
  CallModel& is_opaque();

  Effects effects() {
    return is_as_declared_ ? std::move(effects_) : Effects{.is_complete = false};
  }

 private:
  Reference& touches(tree pointer, tree size, bool is_write);
  CallModel& updates_hidden(tree address, const char* name);

  gcall* call_;
  Effects effects_;
  bool is_after_ = false;
  bool is_as_declared_ = true;
};

/// Functions that behave alike. A name that ends in `*` stands for all that start so.
struct LibraryEntry {
  std::string_view names;  // separated by spaces
  void (*describe)(CallModel& call);
};

std::span<const LibraryEntry> memory_functions();
std::span<const LibraryEntry> string_functions();
std::span<const LibraryEntry> io_functions();
std::span<const LibraryEntry> cxx_functions();
std::span<const LibraryEntry> fortran_functions();

/// For the last named argument of a function like `printf` or `scanf`, and those that follow it.
void describe_printed(CallModel& call);
void describe_scanned(CallModel& call);

/// False if the function is no `__atomic` or `__sync` builtin.
bool describe_atomic(std::string_view name, CallModel& call);

}  // namespace tbda::plugin
