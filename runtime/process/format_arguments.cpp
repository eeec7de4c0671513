// The hooks that measure what `printf` and `scanf` touch through their arguments.
#include "runtime/abi/hooks.h"
#include "runtime/process/stretch.h"

namespace {

using tbda::abi::Dialect;
using tbda::abi::FormatArgument;

template <class Visit>
bool for_each_argument(Dialect dialect, const char* format, Visit visit) {
  return format != nullptr && tbda::abi::FormatReader(format).for_each_argument(dialect, visit);
}

std::size_t touched_size(Dialect dialect, bool is_write, const FormatArgument& argument,
                         const char* pointer, int context) {
  if (!argument.may_touch(dialect, is_write)) return 0;
  if (dialect == Dialect::scan) {
    const int result = std::max(context, 0);
    if (is_write ? result < argument.least_result : result != argument.least_result) return 0;
  }
  if (argument.kind == FormatArgument::Kind::object) return argument.size;
  // A negative precision becomes a limit that no string reaches.
  return __tbda_string_size(pointer, argument.is_limited_by_previous ? context : argument.size);
}

}  // namespace

std::size_t __tbda_is_known_format(Dialect dialect, const char* format) {
  return for_each_argument(dialect, format, [](const FormatArgument&) {}) ? 1 : 0;
}

std::size_t __tbda_argument_size(Dialect dialect, bool is_write, const char* format,
                                 std::size_t position, const char* argument, int context) {
  std::size_t size = 0;
  std::size_t at = 0;
  for_each_argument(dialect, format, [&](const FormatArgument& found) {
    if (at++ == position) size = touched_size(dialect, is_write, found, argument, context);
  });
  return size;
}

void __tbda_access_arguments(std::uint32_t reference, Dialect dialect, bool is_write,
                             const char* format, std::va_list arguments, int result) {
  std::va_list rest;
  va_copy(rest, arguments);
  int context = result;
  for_each_argument(dialect, format, [&](const FormatArgument& argument) {
    if (argument.kind == FormatArgument::Kind::real) return void(va_arg(rest, double));
    if (argument.kind == FormatArgument::Kind::long_real) return void(va_arg(rest, long double));
    const char* pointer = va_arg(rest, const char*);
    const auto word = reinterpret_cast<tbda::abi::Word>(pointer);
    if (const std::size_t size = touched_size(dialect, is_write, argument, pointer, context)) {
      tbda::process::access_stretch(reference, word, size);
    }
    if (dialect == Dialect::print) context = static_cast<int>(word);
  });
  va_end(rest);
}
