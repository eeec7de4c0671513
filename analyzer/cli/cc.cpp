#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>

#include "analyzer/cli/command.h"
#include "analyzer/cli/installation.h"
#include "analyzer/recording/supervision.h"
#include "runtime/format/codec.h"
#include "runtime/format/error.h"

namespace tbda::cli {
namespace {

using Words = std::vector<std::string>;

/// What GCC makes of a word: the contents of an `@file`, and otherwise the word itself.
Words expanded(const std::string& word) {
  std::string program = "tbda";
  std::string copy = word;
  std::array<char*, 3> given{program.data(), copy.data(), nullptr};
  int count = 2;
  char** words = given.data();
  expandargv(&count, &words);
  Words result(words + 1, words + count);
  if (words != given.data()) freeargv(words);
  return result;
}

bool is_plugin_argument(const std::string& word) { return word.starts_with("-fplugin-arg-tbda-"); }
bool optimises(const std::string& word) {
  return word.starts_with("-fplugin-arg-tbda-use=") || word == "-fplugin-arg-tbda-reschedule-all";
}
bool uses_threads(const std::string& word) { return word == "-fplugin-arg-tbda-threads"; }
bool speculates(const std::string& word) { return word == "-fplugin-arg-tbda-speculate"; }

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
                 "Optimise the hot loops of a profile, and do not profile");
    options.flag("--threads", uses_threads_, "With --use, also run those loops on threads");
    options.rest("COMPILER", words_, "gcc, g++, gfortran or a wrapper of one, and its arguments");
    options.example("tbda cc gcc -O2 app.c -o app");
    options.example("make CC='tbda cc gcc'");
  }

  int run() override {
    if (std::filesystem::path(words_[0]).filename().string().starts_with("clang")) {
      throw Error("TBDA is a plugin for GCC; use gcc, g++ or gfortran in place of " + words_[0]);
    }
    if (uses_threads_ && profile_.empty()) throw Error("--threads needs --use PROFILE");
    if (uses_threads_) words_.emplace_back("-fplugin-arg-tbda-threads");
    if (speculates_) words_.emplace_back("-fplugin-arg-tbda-speculate");
    if (!profile_.empty()) {
      words_.push_back("-fplugin-arg-tbda-use=" + profile_);
      words_.push_back("-fplugin-arg-tbda-version=" +
                       std::to_string(format::checksum_of_file(profile_)));
    }

    // GCC takes a plugin's arguments only after the plugin, which it may be given twice. Otherwise
    // the plugin comes last, so that a launcher such as ccache may stand before the compiler.
    Words all;
    auto first_argument = words_.end();
    for (auto word = words_.begin(); word != words_.end(); ++word) {
      const Words more = expanded(*word);
      if (std::ranges::any_of(more, is_plugin_argument)) {
        first_argument = std::min(first_argument, word);
      }
      all.insert(all.end(), more.begin(), more.end());
    }
    const auto own = std::ranges::find_if(all, loads_plugin);
    words_.insert(first_argument,
                  own != all.end() ? *own : "-fplugin=" + installed("lib/tbda.so").string());

    if (std::ranges::any_of(all, speculates)) {
      words_.push_back("-specs=" + installed("lib/tbda/speculation.specs").string());
    } else if (std::ranges::any_of(all, uses_threads)) {
      words_.push_back("-specs=" + installed("lib/tbda/threads.specs").string());
    } else if (std::ranges::none_of(all, optimises)) {
      words_.push_back("-specs=" + installed("lib/tbda/link.specs").string());
    }
    words_.insert(words_.end(), {"-idirafter", installed("include/tbda.h").parent_path()});
    setenv("TBDA_LIBRARY_FOLDER", installed("lib/libtbda.so").parent_path().c_str(), 1);
    recording::become(words_);
  }

 private:
  Words words_;
  std::string profile_;
  bool speculates_ = false;
  bool uses_threads_ = false;
};

}  // namespace

std::unique_ptr<Command> make_cc_command() { return std::make_unique<Cc>(); }

}  // namespace tbda::cli
