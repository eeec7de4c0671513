// The words in which the tables of library functions say what a call does.
#pragma once

#include "gcc-plugin/analysis/library/library.h"
#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin {

/// State inside a library. Each stands at a small address, where no object of the program can.
enum class HiddenState : std::uint8_t { io = 1, random, random48, fortran_random, tokens, clock };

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
/// The value that lies at an address.
tree stored_at(tree address, tree type = ptr_type_node);
/// Whether the pointer is null, or leads to something that nothing can write.
bool points_to_constant(tree pointer);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

class CallModel {
 public:
  CallModel(gcall* call, std::string_view name) : call_(call), name_(name) {}

  gcall* call() const { return call_; }
  /// As the tables spell it.
  std::string_view name() const { return name_; }
  unsigned argument_count() const { return gimple_call_num_args(call_); }
  /// A call that lacks it, or passes no integer or pointer there, is not the function we know.
  tree operator[](unsigned index);
  /// From here on, what is said happens after the call has returned.
  tree result();
  /// The same for a real number: 0 if it is a NaN, and otherwise 1.
  Size result_is_number();
  CallModel& then();

  CallModel& reads(tree pointer, Size size);
  CallModel& writes(tree pointer, Size size);
  CallModel& updates(tree pointer, Size size) { return reads(pointer, size).writes(pointer, size); }
  CallModel& reads_string(tree pointer) { return reads(pointer, string_size(pointer)); }
  /// For an access that does not happen at all where its size is 0.
  CallModel& reads_if_any(tree pointer, Size size);
  CallModel& writes_if_any(tree pointer, Size size);
  /// A result that the caller declines with a null pointer.
  CallModel& writes_unless_null(tree pointer, Size size);
  /// A global variable that the library knows by its name.
  CallModel& writes_global(tree variable);
  /// The elements that a Fortran array descriptor names. `condition` is 0 or 1.
  CallModel& touches_array(tree descriptor, bool is_write, Size condition = 1);
  /// Bytes that only a hook of the runtime can find, from these arguments.
  CallModel& touches_found(const char* hook, std::vector<Size> arguments, bool is_write);
  /// From here on, bytes that have no name take that of what the pointer leads to.
  CallModel& names_after(tree pointer);
  CallModel& uses(HiddenState state, Size condition = 1);
  CallModel& releases(tree pointer);
  CallModel& announces(abi::Op op, std::vector<tree> operands);
  /// The call may do more than is said.
  CallModel& is_opaque();
  /// The call may do more than is said, unless the condition is 1 when it starts.
  CallModel& is_seen_if(Size condition);
  /// Besides, it calls the function if the condition is 1. A run sees that if it is instrumented.
  CallModel& calls_back(tree function, Size condition);

  Effects effects();

 private:
  tree named_result();
  Reference& touches(tree pointer, tree size, bool is_write);
  CallModel& touches_if_any(tree pointer, Size size, bool is_write);

  gcall* call_;
  std::string_view name_;
  std::string fallback_variable_;
  Effects effects_;
  bool is_after_ = false;
  bool is_as_declared_ = true;
  bool is_opaque_ = false;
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
std::span<const LibraryEntry> stream_functions();
std::span<const LibraryEntry> clock_functions();
std::span<const LibraryEntry> fortran_functions();
std::span<const LibraryEntry> fortran_io_functions();

inline Size va_list_size() { return TYPE_SIZE_UNIT(va_list_type_node); }

/// A Fortran array's descriptor, which the library reads to find the elements.
CallModel& reads_descriptor(CallModel& call, tree descriptor);
/// The bytes that a Fortran number of this kind takes.
Size size_of_kind(Size kind);

/// For the last named argument of a function like `printf` or `scanf`, and those that follow it.
void describe_printed(CallModel& call);
void describe_scanned(CallModel& call);

/// False if the function is no `__atomic` or `__sync` builtin.
bool describe_atomic(CallModel& call);
/// False if the function is none of <math.h> or <complex.h>.
bool describe_mathematics(CallModel& call);

}  // namespace tbda::plugin
