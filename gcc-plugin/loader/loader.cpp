// tbda.so: checks the compiler's version, and then loads the passes.
//
// GCC binds every symbol of a plugin before it calls it. In another GCC the passes would fail on
// some mangled name, with no chance to say why. So this file uses none of GCC's symbols.
#include <dlfcn.h>

#include <filesystem>
#include <iostream>
#include <string_view>

// clang-format off
#pragma GCC visibility push(default)
#include <gcc-plugin.h>
#include <plugin-version.h>
// clang-format on

int plugin_is_GPL_compatible;
#pragma GCC visibility pop

namespace {

/// GCC may have found the plugin through a search path or a link.
std::filesystem::path own_folder() {
  Dl_info own{};
  dladdr(&gcc_version, &own);
  return std::filesystem::canonical(own.dli_fname).parent_path();
}

}  // namespace

int plugin_init(plugin_name_args* plugin, plugin_gcc_version* compiler) {
  // GCC's own check also compares the configure line, which some distributions rewrite on install.
  if (std::string_view(compiler->basever) != gcc_version.basever) {
    const char* driver = getenv("COLLECT_GCC");
    std::cerr << "tbda: " << plugin->full_name << " was built for GCC " << gcc_version.basever
              << ", and this is GCC " << compiler->basever
              << "; rebuild TBDA with `make TARGET_GCC="
              << (driver != nullptr ? driver : "COMPILER") << "`\n";
    return 1;
  }
  void* passes = dlopen((own_folder() / "tbda/passes.so").c_str(), RTLD_NOW);
  void* start = passes != nullptr ? dlsym(passes, "plugin_init") : nullptr;
  if (start == nullptr) {
    std::cerr << "tbda: " << dlerror() << '\n';
    return 1;
  }
  return reinterpret_cast<plugin_init_func>(start)(plugin, compiler);
}
