#include <algorithm>
#include <cstdlib>

#include "analyzer/cli/command.h"
#include "analyzer/cli/installation.h"
#include "analyzer/recording/supervision.h"
#include "runtime/format/error.h"

namespace tbda::cli {
namespace {

bool loads_plugin(const std::string& word) {
  const std::string_view option = "-fplugin=";
  return word.starts_with(option) &&
         std::filesystem::path(word.substr(option.size())).stem() == "tbda";
}

class Cc final : public Command {
 public:
  void declare(Options& options) override {
    options.summary("Compile and link with the plugin and the runtime added");
    options.flag("--speculate", speculates_,
                 "Run the loops marked `#pragma tbda speculate` on threads, and do not profile");
    options.text("--use", "PROFILE", profile_,
                 "Vectorise more loops with the help of a profile, and do not profile");
    options.rest("COMPILER", words_, "gcc, g++, gfortran or a wrapper of one, and its arguments");
    options.example("tbda cc gcc -O2 app.c -o app");
    options.example("make CC='tbda cc gcc'");
  }

  int run() override {
    if (std::filesystem::path(words_[0]).filename().string().starts_with("clang")) {
      throw Error("TBDA is a plugin for GCC; use gcc, g++ or gfortran in place of " + words_[0]);
    }
    // At the end, so that a launcher such as ccache may stand before the compiler.
    if (std::ranges::none_of(words_, loads_plugin)) {
      words_.push_back("-fplugin=" + installed("lib/tbda.so").string());
    }
    if (speculates_) words_.emplace_back("-fplugin-arg-tbda-speculate");
    if (!profile_.empty()) words_.push_back("-fplugin-arg-tbda-use=" + profile_);
    // GCC takes a plugin's arguments only after the plugin.
    std::stable_partition(words_.begin(), words_.end(), [](const std::string& word) {
      return !word.starts_with("-fplugin-arg-tbda-");
    });
    const auto uses_profile = [](const std::string& word) {
      return word.starts_with("-fplugin-arg-tbda-use=");
    };
    if (speculates_ || std::ranges::none_of(words_, uses_profile)) {
      const char* specs = speculates_ ? "lib/tbda/speculation.specs" : "lib/tbda/link.specs";
      words_.push_back("-specs=" + installed(specs).string());
    }
    words_.insert(words_.end(), {"-idirafter", installed("include/tbda.h").parent_path()});
    setenv("TBDA_LIBRARY_FOLDER", installed("lib/libtbda.so").parent_path().c_str(), 1);
    recording::become(words_);
  }

 private:
  std::vector<std::string> words_;
  std::string profile_;
  bool speculates_ = false;
};

}  // namespace

std::unique_ptr<Command> make_cc_command() { return std::make_unique<Cc>(); }

}  // namespace tbda::cli
