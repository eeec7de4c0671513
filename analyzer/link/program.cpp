#include "analyzer/link/program.h"

#include <algorithm>

namespace tbda::link {
namespace {

/// The last four are the global `new` and `delete` in all their forms.
bool belongs_to_allocator(std::string_view symbol) {
  return std::ranges::count(std::array{"malloc", "calloc", "realloc", "aligned_alloc", "free"},
                            symbol) > 0 ||
         std::ranges::count(std::array{"_Znw", "_Zna", "_Zdl", "_Zda"}, symbol.substr(0, 4)) > 0;
}

}  // namespace

Program::Program(const format::Profile& profile) : profile_(profile) {
  for (Index index = 0; const format::Function& function : profile.functions) {
    for (const std::string& symbol : function.openmp.symbols) definitions_[symbol].push_back(index);
    for (const format::PointerObject& object : function.openmp.pointers.objects) {
      if (object.has_other_name) aliased_.insert(object.symbol);
    }
    // Most of the library's own handlers only clean up, and throw again.
    const auto calls = [&](const char* symbol) {
      return std::ranges::count(function.openmp.pointers.calls, symbol,
                                &format::PointerCall::symbol) > 0;
    };
    const bool passes_on =
        function.openmp.is_system && calls("__cxa_rethrow") && !calls("_ZSt17current_exceptionv");
    catches_ |= function.openmp.catches && !passes_on;
    has_own_allocator_ |= !function.openmp.is_system &&
                          std::ranges::any_of(function.openmp.symbols, belongs_to_allocator);
    runs_code_at_exit_ |= function.openmp.runs_at_exit;
    ++index;
  }
  for (const format::Site& site : profile.sites) {
    if (site.executions > 0)
      references_run_.emplace(profile.contexts[site.context].function, site.reference);
  }
  for (const format::CallSite& site : profile.call_sites) {
    if (site.executions > 0) calls_run_.emplace(profile.contexts[site.context].function, site.call);
  }
  is_open_ = has_unseen_code();
  const auto is_cxx = [](const format::Function& one) {
    return one.language == format::Language::cxx;
  };
  catches_ |= is_open_ && std::ranges::any_of(profile.functions, is_cxx);
}

bool Program::has_unseen_code() const {
  std::set<std::string_view> variables;
  for (const format::Function& function : functions()) {
    variables.insert(function.openmp.pointers.defined.begin(),
                     function.openmp.pointers.defined.end());
  }
  const auto is_unseen_callee = [&](const format::PointerCall& call) {
    return call.symbol == "dlopen" || call.symbol == "dlsym" ||
           (!call.is_system && definitions(call.symbol).empty());
  };
  const auto is_unseen_variable = [&](const format::PointerObject& object) {
    return object.is_public && !variables.contains(object.symbol);
  };
  return definitions("main").size() != 1 ||
         std::ranges::any_of(functions(), [&](const format::Function& function) {
           const format::Pointers& pointers = function.openmp.pointers;
           return pointers.nodes == 0 || std::ranges::any_of(pointers.calls, is_unseen_callee) ||
                  std::ranges::any_of(pointers.objects, is_unseen_variable);
         });
}

std::span<const Index> Program::definitions(const std::string& symbol) const {
  const auto found = definitions_.find(symbol);
  return found != definitions_.end() ? std::span(found->second) : std::span<const Index>();
}

Index Program::callee(const std::string& symbol) const {
  const std::span<const Index> all = definitions(symbol);
  const auto is_inline = [&](Index index) { return functions()[index].openmp.is_inline; };
  const bool is_certain = all.size() == 1 ? !functions()[all[0]].openmp.is_replaceable
                                          : !all.empty() && std::ranges::all_of(all, is_inline);
  return is_certain ? all[0] : none;
}

bool Program::replaces(const std::string& symbol) const {
  return std::ranges::any_of(definitions(symbol),
                             [&](Index index) { return !functions()[index].openmp.is_system; });
}

const PointsTo& Program::points_to() const {
  std::call_once(is_solved_, [&] { points_to_.emplace(*this); });
  return points_to_.value();
}

}  // namespace tbda::link
