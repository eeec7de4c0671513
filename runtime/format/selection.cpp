#include "runtime/format/selection.h"

#include <algorithm>

namespace tbda::format {
namespace {

/// Whether the name is the whole of the text, or its end from just after the separator.
bool names_end(std::string_view name, std::string_view text, std::string_view separator) {
  if (!text.ends_with(name)) return false;
  text.remove_suffix(name.size());
  return text.empty() || text.ends_with(separator);
}

}  // namespace

bool is_name_of(std::string_view name, const Function& function, const Loop& loop) {
  const SourceFile& file = function.files[loop.location.file];
  const std::string line = ":" + std::to_string(loop.location.line);
  const std::string_view path = name.ends_with(line) ? name.substr(0, name.rfind(':')) : name;
  return names_end(name, function.name, "::") || names_end(path, file.path, "/") ||
         path == file.name;
}

bool Selection::names_loop(const Function& function, Index loop) const {
  return std::ranges::any_of(names, [&](const std::string& name) {
    return is_name_of(name, function, function.loops[loop]);
  });
}

std::string Selection::gap() const {
  std::string text(selection_gap);
  if (period > 1) text += "one in " + std::to_string(period) + " invocations of ";
  if (names.empty()) return text + "the inner loops";
  text += "the loops of ";
  for (const std::string& name : names) text += name + (&name != &names.back() ? ", " : "");
  return text;
}

}  // namespace tbda::format
