// What a command of `tbda` is. Each has a file of its own and a line in commands.def.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tbda::cli {

enum ExitStatus : int { done = 0, check_failed = 1, bad_input = 2 };

/// Binds the command line to a command's members, which keep their values where it says nothing.
/// `names` is a list such as "-o,--output", and `meta` stands for the value in the help.
class Options {
 public:
  using Text = const std::string&;

  virtual ~Options() = default;

  virtual void summary(Text text) = 0;
  virtual void example(Text command_line) = 0;

  virtual void flag(Text names, bool& value, Text help) = 0;
  virtual void text(Text names, Text meta, std::string& value, Text help) = 0;
  virtual void texts(Text names, Text meta, std::vector<std::string>& values, Text help) = 0;
  virtual void required_text(Text names, Text meta, std::string& value, Text help) = 0;
  virtual void number(Text names, Text meta, std::optional<std::uint32_t>& value, Text help) = 0;
  virtual void real(Text names, Text meta, double& value, double low, double high, Text help) = 0;
  virtual void choice(Text names, const std::vector<std::string>& choices, std::string& value,
                      Text help) = 0;

  /// A required argument.
  virtual void argument(Text meta, std::string& value, Text help) = 0;

  /// One argument or more.
  virtual void arguments(Text meta, std::vector<std::string>& values, Text help) = 0;

  /// The rest of the line, verbatim and never empty: from the first word that is no option of the
  /// command, or from after `--`.
  virtual void rest(Text meta, std::vector<std::string>& words, Text help) = 0;
};

class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Options& options) = 0;

  /// Returns the exit status. An `Error` that it throws becomes a message and `bad_input`.
  virtual int run() = 0;
};

#define TBDA_COMMAND(name) std::unique_ptr<Command> make_##name##_command();
#include "analyzer/cli/commands.def"
#undef TBDA_COMMAND

}  // namespace tbda::cli
