// The hooks that measure what library functions touch.
#include <langinfo.h>
#include <strings.h>

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "runtime/abi/hooks.h"
#include "runtime/process/stretch.h"

namespace {

using tbda::abi::Word;

/// As in libgfortran.h, since GCC 8.
struct ArrayDescriptor {
  struct Dimension {
    std::ptrdiff_t stride;  // in elements
    std::ptrdiff_t lower;
    std::ptrdiff_t upper;

    std::size_t extent() const { return std::max<std::ptrdiff_t>(upper - lower + 1, 0); }
  };

  const void* base;
  std::size_t offset;
  std::size_t element_size;
  int version;
  signed char rank;
  signed char type;
  short attribute;
  std::ptrdiff_t span;

  std::span<const Dimension> dimensions() const {
    return {reinterpret_cast<const Dimension*>(this + 1), static_cast<std::size_t>(rank)};
  }
};

void access_stretches(std::uint32_t reference, Word address, Word stretch, Word element_size,
                      std::span<const ArrayDescriptor::Dimension> dimensions) {
  if (dimensions.empty()) return tbda::process::access_stretch(reference, address, stretch);
  const ArrayDescriptor::Dimension& outermost = dimensions.back();
  for (std::size_t index = 0; index < outermost.extent(); ++index) {
    access_stretches(reference, address + index * outermost.stride * element_size, stretch,
                     element_size, dimensions.first(dimensions.size() - 1));
  }
}

}  // namespace

std::size_t __tbda_string_length(const char* string, std::size_t limit) {
  return limit > PTRDIFF_MAX ? std::strlen(string) : strnlen(string, limit);
}

std::size_t __tbda_string_size(const char* string, std::size_t limit) {
  return string != nullptr ? std::min(__tbda_string_length(string, limit) + 1, limit) : 0;
}

std::size_t __tbda_token_size(const char* text, const char* delimiters, bool skips_delimiters) {
  if (text == nullptr) return 0;
  const std::size_t skipped = skips_delimiters ? std::strspn(text, delimiters) : 0;
  return skipped + std::strcspn(text + skipped, delimiters) + 1;
}

std::size_t __tbda_token_is_cut(const char* text, const char* delimiters, bool skips_delimiters) {
  const std::size_t size = __tbda_token_size(text, delimiters, skips_delimiters);
  return size != 0 && text[size - 1] != '\0' ? 1 : 0;
}

std::size_t __tbda_compared_size(const char* a, const char* b, std::size_t limit,
                                 bool ignores_case) {
  const auto folded = [&](unsigned char c) { return ignores_case ? std::tolower(c) : c; };
  std::size_t equal = 0;
  while (equal < limit && a[equal] != '\0' && folded(a[equal]) == folded(b[equal])) ++equal;
  return std::min(equal + 1, limit);
}

std::size_t __tbda_number_size(const char* text) {
  const auto* end = reinterpret_cast<const unsigned char*>(text + std::strspn(text, " \t\n\v\f\r"));
  const auto* start = end;
  const auto is_sign = [&] {
    return (*end == '+' || *end == '-') &&
           (end == start || std::strchr("eEpP", end[-1]) != nullptr);
  };
  const std::string_view radix = nl_langinfo(RADIXCHAR);
  while (std::isalnum(*end) != 0 || radix.find(*end) != radix.npos || is_sign()) ++end;
  const auto* last = reinterpret_cast<const char*>(end);
  if (*last == '(' && end - start >= 3 && strncasecmp(last - 3, "nan", 3) == 0) {
    for (++last; std::isalnum(static_cast<unsigned char>(*last)) != 0 || *last == '_';) ++last;
  }
  return last - text + 1;
}

std::size_t __tbda_may_skip_items(const char* text, std::size_t length) {
  bool has_value = false;  // since the last separator
  for (const char c : std::string_view(text, length)) {
    const bool is_separator = c == ',' || c == ';';
    if (c == '/' || c == '*' || (is_separator && !has_value)) return 1;
    if (std::isspace(static_cast<unsigned char>(c)) == 0) has_value = !is_separator;
  }
  return has_value ? 0 : 1;
}

std::size_t __tbda_descriptor_size(const void* descriptor) {
  const auto* array = static_cast<const ArrayDescriptor*>(descriptor);
  return array != nullptr ? sizeof *array + array->dimensions().size_bytes() : 0;
}

std::size_t __tbda_packed_size(const void* descriptor, const void* packed) {
  const auto& array = *static_cast<const ArrayDescriptor*>(descriptor);
  if (packed == nullptr || packed == array.base) return 0;
  std::size_t size = array.element_size;
  for (const auto& dimension : array.dimensions()) size *= dimension.extent();
  return size;
}

void __tbda_access_array(std::uint32_t reference, const void* descriptor) {
  const auto* array = static_cast<const ArrayDescriptor*>(descriptor);
  if (array == nullptr || array->base == nullptr) return;
  std::span dimensions = array->dimensions();
  Word elements = 1;
  while (!dimensions.empty() && static_cast<Word>(dimensions.front().stride) == elements) {
    elements *= dimensions.front().extent();
    dimensions = dimensions.subspan(1);
  }
  access_stretches(reference, reinterpret_cast<Word>(array->base), elements * array->element_size,
                   array->element_size, dimensions);
}
