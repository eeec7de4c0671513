#include "gcc-plugin/frontend/macros.h"

#include "gcc-plugin/frontend/fortran_unit.h"

// clang-format off
#include <cpplib.h>
// clang-format on

// The compilers of other languages load the plugin too.
// NOLINTNEXTLINE(readability-redundant-declaration)
extern cpp_reader* parse_in __attribute__((weak, visibility("default")));

namespace tbda::plugin {
namespace {

struct Definition {
  std::string text;
  location_t begin = UNKNOWN_LOCATION;
  location_t end = UNKNOWN_LOCATION;  // while it is in force
};

std::map<std::string, std::deque<Definition>, std::less<>> past_definitions;

bool has_preprocessor() { return &parse_in != nullptr && !lang_GNU_Fortran(); }

std::optional<Definition> current_definition(cpp_hashnode* node) {
  if (!cpp_user_macro_p(node) || node->value.macro == nullptr) return std::nullopt;
  return Definition{reinterpret_cast<const char*>(cpp_macro_definition(parse_in, node)),
                    node->value.macro->line};
}

/// The compiler and its libraries redefine none of the reserved names that a patch uses.
bool may_be_word_of_patch(const Definition& definition, std::string_view name) {
  const expanded_location at = expand_location(definition.begin);
  const bool is_users = at.file != nullptr && !at.sysp && std::string_view(at.file) != "<built-in>";
  return (is_users || !name.starts_with('_')) &&
         std::ranges::none_of(name, [](char c) { return ISUPPER(c); });
}

/// Each has only its name for a text, and a "(" if it has parameters.
std::vector<Definition> lower_case_definitions() {
  auto all = past_definitions;
  const auto add_current = [](cpp_reader*, cpp_hashnode* node, void* definitions) {
    if (const std::optional<Definition> definition = current_definition(node)) {
      (*static_cast<decltype(all)*>(definitions))[reinterpret_cast<const char*>(NODE_NAME(node))]
          .push_back(*definition);
    }
    return 1;
  };
  cpp_forall_identifiers(parse_in, add_current, &all);
  std::vector<Definition> found;
  for (const auto& [name, definitions] : all) {
    for (const Definition& one : definitions) {
      if (may_be_word_of_patch(one, name))
        found.push_back({one.text[name.size()] == '(' ? name + "(" : name, one.begin, one.end});
    }
  }
  return found;
}

}  // namespace

void watch_macros() {
  if (!has_preprocessor()) return;
  cpp_callbacks& callbacks = *cpp_get_callbacks(parse_in);
  static const auto others = callbacks.undef;
  callbacks.undef = [](cpp_reader* reader, location_t place, cpp_hashnode* node) {
    if (std::optional<Definition> definition = current_definition(node)) {
      definition->end = place;
      past_definitions[reinterpret_cast<const char*>(NODE_NAME(node))].push_back(*definition);
    }
    if (others != nullptr) others(reader, place, node);
  };
}

const std::string* macro_at(location_t place, std::string_view name) {
  if (!has_preprocessor()) return nullptr;
  if (const auto past = past_definitions.find(name); past != past_definitions.end()) {
    for (const Definition& definition : past->second) {
      if (precedes(definition.begin, place) && precedes(place, definition.end))
        return &definition.text;
    }
  }
  static std::set<std::string> texts;
  const std::optional<Definition> definition = current_definition(
      cpp_lookup(parse_in, reinterpret_cast<const unsigned char*>(name.data()), name.size()));
  return definition && precedes(definition->begin, place) ? &*texts.insert(definition->text).first
                                                          : nullptr;
}

bool is_macro(location_t place, std::string_view name, bool is_called) {
  if (lang_GNU_Fortran()) return is_fortran_macro(name, is_called);
  const std::string* definition = macro_at(place, name);
  return definition != nullptr && (is_called || (*definition)[name.size()] != '(');
}

std::string_view macro_among(location_t place, std::initializer_list<std::string_view> words) {
  for (const std::string_view word : words) {
    const std::string_view name = word.substr(0, word.find('('));
    if (is_macro(place, name, name != word)) return name;
  }
  return "";
}

std::vector<std::string> lower_case_macros_at(location_t place) {
  if (!has_preprocessor()) return {};
  static const std::vector<Definition> all = lower_case_definitions();
  std::vector<std::string> names;
  for (const auto& [name, begin, end] : all) {
    if (precedes(begin, place) && (end == UNKNOWN_LOCATION || precedes(place, end)))
      names.push_back(name);
  }
  return names;
}

bool precedes(location_t earlier, location_t later) {
  const auto in_text = [](location_t place) {
    return get_pure_location(
        linemap_resolve_location(line_table, place, LRK_MACRO_EXPANSION_POINT, nullptr));
  };
  return in_text(earlier) <= in_text(later);
}

}  // namespace tbda::plugin
