// Parses the command line and runs a command. This is the only file that sees CLI11.

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <list>
#include <new>

#include "analyzer/cli/command.h"
#include "runtime/format/error.h"

namespace tbda::cli {
namespace {

constexpr const char* version = "tbda 0.1.0";

using Words = std::vector<std::string>;

/// A command with its part of the parser.
class Subcommand final : public Options {
 public:
  Subcommand(CLI::App& parent, Text name, std::unique_ptr<Command> command)
      : app_(*parent.add_subcommand(name)->group("Commands")), command_(std::move(command)) {
    command_->declare(*this);
  }

  const std::string& name() const { return app_.get_name(); }
  int run() { return command_->run(); }

  /// Takes the verbatim part out of `words`, which start with this command's name. CLI11 would
  /// interpret some of it (`[a,b]`, `++`), so it gets a placeholder instead.
  void take_rest(Words& words) {
    if (rest_ == nullptr) return;
    auto word = words.begin() + 1;
    while (word < words.end() && word->starts_with('-') && *word != "--") {
      word += takes_value(*word) && word + 1 != words.end() ? 2 : 1;
    }
    rest_->assign(word != words.end() && *word == "--" ? word + 1 : word, words.end());
    words.erase(word, words.end());
    if (!rest_->empty()) words.emplace_back("placeholder");
  }

  void summary(Text text) override { app_.description(text); }

  void example(Text command_line) override {
    examples_ += "\n  " + command_line;
    app_.footer("Examples:" + examples_);
  }

  void flag(Text names, bool& value, Text help) override { app_.add_flag(names, value, help); }

  void text(Text names, Text meta, std::string& value, Text help) override {
    app_.add_option(names, value, help)->type_name(meta);
  }

  void texts(Text names, Text meta, Words& values, Text help) override {
    app_.add_option(names, values, help)->type_name(meta)->allow_extra_args(false);
  }

  void required_text(Text names, Text meta, std::string& value, Text help) override {
    app_.add_option(names, value, help)->type_name(meta)->required();
  }

  void number(Text names, Text meta, std::optional<std::uint32_t>& value, Text help) override {
    app_.add_option(names, value, help)->type_name(meta);
  }

  void real(Text names, Text meta, double& value, double low, double high, Text help) override {
    app_.add_option(names, value, help)->check(CLI::Range(low, high))->option_text(meta);
  }

  void choice(Text names, const Words& choices, std::string& value, Text help) override {
    app_.add_option(names, value, help)
        ->check(CLI::IsMember(choices))
        ->option_text(CLI::detail::join(choices, "|"));
  }

  void argument(Text meta, std::string& value, Text help) override {
    app_.add_option(meta, value, help)->required()->option_text(" ");
  }

  void arguments(Text meta, Words& values, Text help) override {
    app_.add_option(meta, values, help)->required()->option_text(" ");
  }

  void rest(Text meta, Words& words, Text help) override {
    app_.add_option(meta)->description(help)->expected(1, -1)->required()->option_text(" ");
    rest_ = &words;
  }

 private:
  bool takes_value(Text word) const {
    const CLI::Option* option = app_.get_option_no_throw(word);
    return option != nullptr && option->get_items_expected_min() > 0;
  }

  CLI::App& app_;
  std::unique_ptr<Command> command_;
  Words* rest_ = nullptr;
  std::string examples_;
};

int dispatch(Words words) {
  CLI::App app("Finds the data dependences that a program really has, by running it.", "tbda");
  app.set_version_flag("--version", version);
  app.footer("`tbda COMMAND --help` describes a command.");
  app.require_subcommand(0, 1);

  std::list<Subcommand> commands;
#define TBDA_COMMAND(name) commands.emplace_back(app, #name, make_##name##_command());
#include "analyzer/cli/commands.def"
#undef TBDA_COMMAND

  const std::string name = words.empty() ? "" : words.front();
  const auto chosen = std::ranges::find(commands, name, &Subcommand::name);
  const bool is_command = chosen != commands.end();
  if (is_command) chosen->take_rest(words);
  try {
    if (is_command || name.starts_with('-')) app.parse(Words(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error(error.what() + ("; see `tbda " + (is_command ? name + " " : "") + "--help`"));
  }
  if (is_command) return chosen->run();
  throw Error((name.empty() ? "a command is required" : "`" + name + "` is not a command") +
              "; see `tbda --help`");
}

}  // namespace
}  // namespace tbda::cli

int main(int argc, char** argv) {
  try {
    return tbda::cli::dispatch({argv + 1, argv + argc});
  } catch (const std::bad_alloc&) {
    std::fputs("tbda: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tbda: %s\n", error.what());
  }
  return tbda::cli::bad_input;
}
