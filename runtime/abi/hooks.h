// The functions that instrumented code calls, and the object through which it hands over its notes.
#pragma once

#include <cstdarg>
#include <cstddef>
#include <cstdint>

#include "runtime/abi/conversions.h"
#include "runtime/abi/event.h"

namespace tbda::abi {

/// Changes whenever objects built by one plugin cannot run with another's runtime.
inline constexpr Word version = 2;

/// The ELF section that holds the notes of every unit of a binary, one after another.
inline constexpr const char* notes_section = ".tbda.notes";

/// One for each translation unit, in its writable data.
struct Unit {
  Word abi_version;
  // What to add to the head of a script's record, which counts them from 0 in each unit. It is 0
  // until the unit is registered.
  Word script_base;
  Word notes_size;
  const char* notes;  // format::encode_unit
  Word scripts_size;
  const char* scripts;  // format::encode_scripts
};

/// Where a thread appends its records. To append up to `max_append_words`, load `cursor` once, take
/// the result of `__tbda_make_room` instead unless it is below `limit`, write the words there, and
/// last of all store their end in `cursor`. A signal handler may run between any two of these
/// steps.
struct Buffer {
  Word* cursor;
  Word* limit;
  Word omits_accesses;  // changes only while the thread is in the runtime
};

inline constexpr unsigned max_append_words = 64;

/// Where the characters of a C++ stream go to, or come from.
enum class StreamKind : std::uint8_t { unknown, file, string };

}  // namespace tbda::abi

// NOLINTBEGIN(bugprone-reserved-identifier): these names must not collide with a program's
#pragma GCC visibility push(default)
extern "C" {

[[gnu::tls_model("initial-exec")]] extern __thread tbda::abi::Buffer __tbda_buffer;

/// Hands the thread's records on, and returns where to append.
tbda::abi::Word* __tbda_make_room();

/// Called by the unit's constructor, and by a function that runs earlier than that.
void __tbda_register(tbda::abi::Unit* unit);
void __tbda_register_early(tbda::abi::Unit* unit);

// Like all hooks, those below leave errno and the floating-point environment alone.

/// Emits `Op::reallocate`, unless an interceptor just has.
void __tbda_reallocate(tbda::abi::Word from, tbda::abi::Word to, tbda::abi::Word size);

/// Emits `Op::access_bytes`, unless the size is 0.
void __tbda_access_if_any(std::uint32_t reference, tbda::abi::Word address, tbda::abi::Word size);
/// Emits a call of a library function, unless its references are all that it does. One with a
/// callback counts as a call of that, and so is opaque only if that is not instrumented.
void __tbda_call_unless(tbda::abi::Word is_seen, std::uint32_t call, tbda::abi::Word callback);

// What library functions touch, where that depends on the data.

/// The bytes of a string with its terminator, at most `limit`; 0 for a null pointer.
std::size_t __tbda_string_size(const char* string, std::size_t limit);
/// The characters of a string, at most `limit`.
std::size_t __tbda_string_length(const char* string, std::size_t limit);
/// The bytes up to and with the one after the first token; 0 for a null pointer.
std::size_t __tbda_token_size(const char* text, const char* delimiters, bool skips_delimiters);
/// 1 if the last of those is a delimiter, and otherwise 0.
std::size_t __tbda_token_is_cut(const char* text, const char* delimiters, bool skips_delimiters);
/// The bytes of each string up to and with the first difference or terminator, at most `limit`.
std::size_t __tbda_compared_size(const char* a, const char* b, std::size_t limit,
                                 bool ignores_case);
/// The bytes that may belong to a number at the start of the text, and the one after them.
std::size_t __tbda_number_size(const char* text);
/// 1 if list-directed input from this text may leave an item as it was, and otherwise 0.
std::size_t __tbda_may_skip_items(const char* text, std::size_t length);
/// The bytes of a Fortran array's descriptor; 0 for a null pointer.
std::size_t __tbda_descriptor_size(const void* descriptor);
/// The bytes of a Fortran array's elements, or 0 if `packed` is the array itself and no copy.
std::size_t __tbda_packed_size(const void* descriptor, const void* packed);
/// Emits an access to each contiguous stretch of a Fortran array; none for a null pointer.
void __tbda_access_array(std::uint32_t reference, const void* descriptor);

/// 1 if all conversions of a format are understood, and otherwise 0.
std::size_t __tbda_is_known_format(tbda::abi::Dialect dialect, const char* format);
/// The bytes read or written through the argument at this position after the format. `context` is
/// the argument before it for `printf`, and the result for `scanf`.
std::size_t __tbda_argument_size(tbda::abi::Dialect dialect, bool is_write, const char* format,
                                 std::size_t position, const char* argument, int context);
/// Emits those accesses for all of a list of arguments, which it leaves as it is.
void __tbda_access_arguments(std::uint32_t reference, tbda::abi::Dialect dialect, bool is_write,
                             const char* format, std::va_list arguments, int result);

// These emit an access to the links of each node that libstdc++ may be about to touch.
void __tbda_access_tree_step(std::uint32_t reference, const void* node, bool is_forward);
void __tbda_access_tree_insertion(std::uint32_t reference, const void* parent, const void* header);
void __tbda_access_tree_erasure(std::uint32_t reference, const void* node, const void* header);

/// The `StreamKind` of a `std::basic_ios`.
std::size_t __tbda_stream_kind(const void* state);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier)
