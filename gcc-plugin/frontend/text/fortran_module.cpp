// After its title, the file is a series of lists. These three matter here:
//
//   the third           (('max' 'dual' 3) ...)        generic names, and their procedures
//   the last but one    (4 'n' 'a' '' 1 (...) ...)    symbols: number, own name, module, label,
//   scope the last            ('shift' 0 4 ...)             public names: whether ambiguous, and
//   the symbol
#include "gcc-plugin/frontend/text/fortran_module.h"

#include <algorithm>
#include <map>
#include <vector>

namespace tbda::plugin::text {
namespace {

struct ModuleList {
  std::vector<std::string_view> atoms;  // its own, without their quotes
  std::vector<std::string_view> heads;  // the first atom of each list in it
};

std::vector<ModuleList> module_lists(std::string_view text) {
  std::vector<ModuleList> lists;
  int depth = 0;
  for (bool is_head = false; !text.empty();) {
    std::size_t length = 1;
    if (text.front() == '(') {
      if (++depth == 1) lists.emplace_back();
      is_head = depth == 2;
    } else if (text.front() == ')') {
      --depth;
    } else if (text.front() != ' ' && text.front() != '\n') {
      const bool is_quoted = text.front() == '\'';
      const std::size_t end =
          std::min(text.find_first_of(is_quoted ? "'" : " \n()", 1), text.size());
      const std::string_view atom = text.substr(0, end).substr(is_quoted ? 1 : 0);
      if (depth == 1) lists.back().atoms.push_back(atom);
      if (depth == 2 && is_head) lists.back().heads.push_back(atom);
      is_head = false;
      length = std::min(end + (is_quoted ? 1 : 0), text.size());
    }
    text.remove_prefix(length);
  }
  return lists;
}

}  // namespace

ModuleNames read_module(std::string_view content) {
  const std::string_view title = content.substr(0, content.find('\n'));
  ModuleNames names{std::string(title.substr(title.rfind(' ') + 1)), {}, {}};
  names.has_protected = content.find("PROTECTED") != std::string_view::npos;
  names.has_cray_pointer = content.find("CRAY_POINTER") != std::string_view::npos;
  const std::vector<ModuleList> lists = module_lists(content.substr(title.size()));
  if (lists.size() < 3) return names;
  for (const std::string_view generic : lists[2].heads) names.exported.emplace(generic);

  struct Symbol {
    std::string_view name;
    std::string_view module;
  };
  std::map<std::string_view, Symbol> symbols;  // by number
  const std::vector<std::string_view>& table = lists[lists.size() - 2].atoms;
  for (std::size_t at = 0; at + 5 <= table.size(); at += 5)
    symbols[table[at]] = {table[at + 1], table[at + 2]};

  const std::vector<std::string_view>& publics = lists.back().atoms;
  for (std::size_t at = 0; at + 3 <= publics.size(); at += 3) {
    const std::string name(publics[at]);
    const Symbol symbol = symbols[publics[at + 2]];
    if (symbol.name != name) names.renamed.insert({name, std::string(symbol.name)});
    if (symbol.name != name || symbol.module != "(intrinsic)") names.exported.insert(name);
  }
  return names;
}

}  // namespace tbda::plugin::text
