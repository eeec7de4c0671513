// The options that all reports share: `--format`, `-o` and `--color`.
#pragma once

#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "analyzer/cli/command.h"
#include "runtime/format/profile.h"

namespace tbda::cli {

class Output {
 public:
  using Render = std::function<void(std::ostream&)>;

  /// The first format is the default.
  void declare(Options& options, const std::vector<std::string>& formats);

  const std::string& format() const { return format_; }

  /// Writes to standard output, or to the file: whole or not at all, and only where `check_spares`
  /// allows. A reader that closes the pipe has seen enough, which is no error.
  void write(const std::string& input, const Render& render) const;

  /// Throws `Error` if the report would overwrite this input, or a file that no report replaces.
  void check_spares(const std::string& input) const;

  /// The same, and for the sources of the profile that was read from the input.
  void check_spares(const std::string& input, const format::Profile& profile) const;

 private:
  bool is_file() const { return !path_.empty() && path_ != "-" && path_ != "/dev/stdout"; }
  bool takes_colour() const;

  std::string colour_ = "auto";
  std::string format_;
  std::string path_;
};

}  // namespace tbda::cli
