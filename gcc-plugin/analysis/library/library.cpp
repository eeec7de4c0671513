#include "gcc-plugin/analysis/library/library.h"

#include "gcc-plugin/analysis/library/call_model.h"
#include "gcc-plugin/analysis/places.h"

// clang-format off
#include <internal-fn.h>
// clang-format on

namespace tbda::plugin {
namespace {

constexpr std::string_view fortran_prefix = "_gfortran_";

class Library {
 public:
  Library(std::initializer_list<std::span<const LibraryEntry>> tables) {
    for (const std::span<const LibraryEntry> table : tables) {
      for (const LibraryEntry& entry : table) add(entry);
    }
  }

  const LibraryEntry* find(std::string_view name) const {
    if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
    for (const auto& [prefix, entry] : prefixes_) {
      if (name.starts_with(prefix)) return entry;
    }
    return nullptr;
  }

 private:
  void add(const LibraryEntry& entry) {
    for (std::string_view rest = entry.names; !rest.empty();) {
      const std::string_view name = rest.substr(0, rest.find(' '));
      rest.remove_prefix(std::min(name.size() + 1, rest.size()));
      if (name.ends_with('*')) {
        prefixes_.emplace_back(name.substr(0, name.size() - 1), &entry);
      } else {
        exact_.emplace(name, &entry);
      }
    }
  }

  std::unordered_map<std::string_view, const LibraryEntry*> exact_;
  std::vector<std::pair<std::string_view, const LibraryEntry*>> prefixes_;
};

/// The standard's name for the variants that glibc's headers and GCC call instead.
std::string_view standard_name(std::string_view name) {
  for (const std::string_view prefix : {"__builtin_", "__isoc99_", "__isoc23_"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  if (name.starts_with("__") && name.ends_with("_chk")) name = name.substr(2, name.size() - 6);
  for (const std::string_view suffix : {"_unlocked", "64"}) {
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  }
  return name;
}

const LibraryEntry* find_entry(std::string_view name, bool is_fortran) {
  static const Library c{memory_functions(), string_functions(), io_functions(),
                         cxx_functions(),    stream_functions(), clock_functions()};
  static const Library fortran{fortran_functions(), fortran_io_functions()};
  return (is_fortran ? fortran : c).find(name);
}

/// A program may well have a function of its own named `read` or `index`.
bool is_from_library(tree callee, std::string_view symbol) {
  const cgraph_node* node = cgraph_node::get(callee);
  if (node != nullptr && node->definition && !DECL_EXTERNAL(callee)) return false;
  return fndecl_built_in_p(callee) || DECL_IN_SYSTEM_HEADER(callee) ||
         DECL_IS_REPLACEABLE_OPERATOR(callee) || symbol.starts_with(fortran_prefix) ||
         symbol == "__dynamic_cast" || symbol == "omp_get_wtime_";
}

/// Those that check for a sanitizer, or mark a place for a later pass.
bool only_marks(std::string_view name) {
  constexpr std::array prefixes{"UBSAN_", "ASAN_",  "HWASAN_", "TSAN_",     "GOMP_",       "GOACC_",
                                "CO_",    "UNIQUE", "ASSUME",  "ABNORMAL_", "FALLTHROUGH", "TRAP"};
  return std::ranges::any_of(prefixes, [&](const char* start) { return name.starts_with(start); });
}

Effects effects_of_internal(gcall* call) {
  CallModel c(call, internal_fn_name(gimple_call_internal_fn(call)));
  if (gimple_call_internal_p(call, IFN_VA_ARG)) {
    c.updates(c[0], va_list_size());
  } else if (gimple_call_internal_p(call, IFN_ATOMIC_COMPARE_EXCHANGE)) {
    constexpr unsigned size_mask = 0xff;  // the bit above it asks for the weak form
    c.updates(c[0], tree_to_uhwi(c[3]) & size_mask);
  } else if ((gimple_call_flags(call) & (ECF_CONST | ECF_NOVOPS)) == 0 && !only_marks(c.name())) {
    c.is_opaque();
  }
  return c.effects();
}

}  // namespace

Effects effects_of(gcall* call) {
  if (gimple_call_internal_p(call)) return effects_of_internal(call);
  tree callee = gimple_call_fndecl(call);
  const std::string symbol = callee != NULL_TREE ? symbol_name(callee) : "";
  if (symbol.starts_with("__tbda_")) return {};  // from tbda.h: it tells the runtime itself
  if (callee == NULL_TREE || !is_from_library(callee, symbol)) return {.is_complete = false};

  const bool is_fortran = symbol.starts_with(fortran_prefix);
  CallModel model(call, is_fortran ? std::string_view(symbol).substr(fortran_prefix.size())
                                   : standard_name(symbol));
  if (const LibraryEntry* entry = find_entry(model.name(), is_fortran)) {
    entry->describe(model);
  } else if (!describe_atomic(model) && !describe_mathematics(model) &&
             (gimple_call_flags(call) & ECF_CONST) == 0) {
    model.is_opaque();
  }
  return model.effects();
}

std::optional<Effects> known_effects(gcall* call) {
  Effects effects = effects_of(call);
  return effects.is_complete ? std::optional(std::move(effects)) : std::nullopt;
}

bool is_modelled_call(gimple* statement) {
  auto* call = dyn_cast<gcall*>(statement);
  if (call == nullptr || gimple_call_fndecl(call) == NULL_TREE) return false;
  const Effects effects = effects_of(call);
  return effects.is_complete || effects.callback != NULL_TREE;
}

}  // namespace tbda::plugin
