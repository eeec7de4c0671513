#include "gcc-plugin/frontend/strings.h"

// clang-format off
#include <cpplib.h>
// clang-format on

// The compilers of other languages load the plugin too.
extern cpp_reader* parse_in __attribute__((weak, visibility("default")));

namespace tbda::plugin {
namespace {

/// The spelling of a macro that stands for one number, or null.
cpp_string* number_of(std::string_view macro) {
  const auto* name = reinterpret_cast<const unsigned char*>(macro.data());
  const cpp_hashnode* node = cpp_lookup(parse_in, name, macro.size());
  if (!cpp_user_macro_p(node) || node->value.macro == nullptr) return nullptr;
  cpp_token& token = node->value.macro->exp.tokens[0];
  return node->value.macro->count == 1 && token.type == CPP_NUMBER ? &token.val.str : nullptr;
}

/// A precompiled header may store the macro, and holds only what the garbage collector owns.
const unsigned char* ggc_spelling(const char* text) {
  return reinterpret_cast<const unsigned char*>(ggc_strdup(text));
}

}  // namespace

// The macro is changed in place, because no directive can run in the middle of an `#include`. Only
// the strings' header sees the change: the streams stay in the library.
void expose_strings(std::string_view path) {
  static bool is_changed = false;
  const bool is_entering = path.ends_with("/bits/basic_string.tcc");
  const bool is_leaving = is_changed && !is_entering && !path.ends_with("/cxxabi_forced.h");
  if (!is_entering && !is_leaving) return;

  cpp_string* is_extern = number_of("_GLIBCXX_EXTERN_TEMPLATE");
  const cpp_string* has_new_abi = number_of("_GLIBCXX_USE_CXX11_ABI");
  // The old strings share one empty representation, which must stay the library's.
  if (is_extern == nullptr || has_new_abi == nullptr || has_new_abi->text[0] != '1') return;
  if (is_entering && is_extern->text[0] != '1') return;
  is_changed = is_entering;
  is_extern->text = ggc_spelling(is_entering ? "0" : "1");
}

}  // namespace tbda::plugin
