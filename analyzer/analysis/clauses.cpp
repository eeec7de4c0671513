#include "analyzer/analysis/clauses.h"

#include <fmt/format.h>

namespace tbda::analysis {
namespace {

std::string operator_in_directive(format::Operator update, bool is_fortran) {
  static const std::map<std::string_view, std::string_view> fortran{
      {"&", "iand"}, {"|", "ior"}, {"^", "ieor"}, {"&&", ".and."}, {"||", ".or."}};
  const std::string_view name = name_of(update);
  return std::string(is_fortran && fortran.contains(name) ? fortran.at(name) : name);
}

/// Each with its opening parenthesis.
std::vector<std::string> clauses_for(const Variable& variable, bool is_fortran) {
  switch (variable.kind) {
    case Class::induction:
      if (!variable.is_used_afterwards) return {};
      return {"lastprivate("};
    case Class::private_only:
      // A structure may have no default constructor, or members that the loop only reads.
      return {variable.is_structure ? "firstprivate(" : "private("};
    case Class::firstprivate:
      return {"firstprivate("};
    case Class::lastprivate:
      if (variable.is_scalar && !variable.is_structure) return {"lastprivate("};
      [[fallthrough]];  // the copy back also overwrites the elements that the loop left alone
    case Class::firstprivate_lastprivate:
      return {"firstprivate(", "lastprivate("};
    case Class::conditional_lastprivate:
      return {"lastprivate(conditional:"};
    case Class::reduction:
      return {"reduction(" + operator_in_directive(variable.update.value(), is_fortran) + ":"};
    default:
      return {};
  }
}

}  // namespace

void Clauses::add(const Variable& variable, const std::string& item) {
  for (const std::string& clause : clauses_for(variable, is_fortran_))
    items_[clause].push_back(item);
}

std::vector<std::string> Clauses::list() const {
  std::vector<std::string> clauses;
  clauses.reserve(items_.size());
  for (const auto& [opening, items] : items_) {
    clauses.push_back(fmt::format("{}{})", opening, fmt::join(items, ", ")));
  }
  return clauses;
}

}  // namespace tbda::analysis
