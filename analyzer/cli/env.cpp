#include <fmt/core.h>

#include "analyzer/cli/command.h"
#include "analyzer/cli/installation.h"

namespace tbda::cli {
namespace {

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

/// An empty entry in such a list would stand for the current folder.
void print_prepended(const char* variable, const std::string& folder) {
  fmt::print("export {0}={1}\"${{{0}:+:${0}}}\";\n", variable, shell_word(folder));
}

class Env final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Print the shell settings for using the plugin without `tbda cc`");
    options.example("eval \"$(tbda env)\" && gcc -fplugin=tbda.so app.c -ltbda");
  }

  int run() override {
    const std::string libraries = installed("lib/tbda.so").parent_path();
    print_prepended("LD_LIBRARY_PATH", libraries);
    print_prepended("LIBRARY_PATH", libraries);
    print_prepended("CPATH", installed("include/tbda.h").parent_path());
    return done;
  }
};

}  // namespace

std::unique_ptr<Command> make_env_command() { return std::make_unique<Env>(); }

}  // namespace tbda::cli
