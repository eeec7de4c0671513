#include "gcc-plugin/analysis/library/library.h"

#include "gcc-plugin/analysis/library/call_model.h"
#include "gcc-plugin/analysis/places.h"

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

const LibraryEntry* find_entry(std::string_view symbol) {
  static const Library c{memory_functions(), string_functions(), io_functions(), cxx_functions()};
  static const Library fortran{fortran_functions()};
  return symbol.starts_with(fortran_prefix) ? fortran.find(symbol.substr(fortran_prefix.size()))
                                            : c.find(standard_name(symbol));
}

/// These are not `const` to GCC only because they may set errno.
bool is_mathematics(gcall* call, tree callee) {
  const char* header = DECL_SOURCE_FILE(callee);
  if (!fndecl_built_in_p(callee, BUILT_IN_NORMAL) &&
      (header == nullptr || !std::string_view(header).ends_with("mathcalls.h"))) {
    return false;
  }
  bool has_real = false;
  for (unsigned i = 0; i < gimple_call_num_args(call); ++i) {
    tree type = TREE_TYPE(gimple_call_arg(call, i));
    if (!FLOAT_TYPE_P(type) && !INTEGRAL_TYPE_P(type)) return false;
    has_real |= FLOAT_TYPE_P(type);
  }
  return has_real;
}

/// A program may well have a function of its own named `read` or `index`.
bool is_from_library(tree callee, std::string_view symbol) {
  const cgraph_node* node = cgraph_node::get(callee);
  if (node != nullptr && node->definition && !DECL_EXTERNAL(callee)) return false;
  return fndecl_built_in_p(callee) || DECL_IN_SYSTEM_HEADER(callee) ||
         DECL_IS_REPLACEABLE_OPERATOR(callee) || symbol.starts_with(fortran_prefix) ||
         symbol == "__dynamic_cast";
}

void describe(CallModel& model) {
  gcall* call = model.call();
  if (gimple_call_internal_p(call)) {
    if (gimple_call_internal_p(call, IFN_VA_ARG)) find_entry("va_arg")->describe(model);
    return;
  }
  tree callee = gimple_call_fndecl(call);
  const std::string symbol = callee != NULL_TREE ? symbol_name(callee) : "";
  if (symbol.starts_with("__tbda_")) return;  // from tbda.h: it tells the runtime itself
  const bool is_library = callee != NULL_TREE && is_from_library(callee, symbol);
  if (const LibraryEntry* entry = is_library ? find_entry(symbol) : nullptr) {
    entry->describe(model);
  } else if (!is_library || (!describe_atomic(symbol, model) && !is_mathematics(call, callee) &&
                             (gimple_call_flags(call) & ECF_CONST) == 0)) {
    model.is_opaque();
  }
}

}  // namespace

Effects effects_of(gcall* call) {
  CallModel model(call);
  describe(model);
  return model.effects();
}

std::optional<Effects> known_effects(gcall* call) {
  Effects effects = effects_of(call);
  return effects.is_complete ? std::optional(std::move(effects)) : std::nullopt;
}

}  // namespace tbda::plugin
