#include "analyzer/cli/output.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <iostream>

#include "analyzer/cli/overwriting.h"
#include "analyzer/render/colour.h"
#include "runtime/format/file.h"

namespace tbda::cli {
namespace {

namespace fs = std::filesystem;

/// Stops at the first write that fails, and throws its cause.
void render_into(std::streambuf& buffer, const Output::Render& render) {
  std::ostream out(&buffer);
  out.exceptions(std::ios::badbit);
  try {
    render(out);
    out.flush();
  } catch (const std::ios::failure&) {
    throw std::system_error(errno, std::generic_category());
  }
}

/// Lets a stream write to a file that appears whole or not at all.
class FileBuffer final : public std::streambuf {
 public:
  explicit FileBuffer(format::OutputFile& file) : file_(file), bytes_(std::size_t{1} << 16) {
    setp(bytes_.data(), bytes_.data() + bytes_.size());
  }

 private:
  int sync() override {
    file_.write({pbase(), pptr()});
    setp(pbase(), epptr());
    return 0;
  }

  int_type overflow(int_type next) override {
    sync();
    return next == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(next));
  }

  format::OutputFile& file_;
  std::vector<char> bytes_;
};

/// A name of the file that is replaced. `absent/../a.c` leads to one, although the system would not
/// open it.
fs::path target_of(const fs::path& path) {
  return format::is_stream(path) || fs::exists(path) ? path : fs::weakly_canonical(path);
}

void write_whole(const fs::path& path, const Output::Render& render) {
  try {
    format::OutputFile file(target_of(path));
    FileBuffer buffer(file);
    render_into(buffer, render);
    file.commit();
  } catch (const format::FileError& error) {
    throw std::system_error(error.cause(), std::generic_category());
  }
}

}  // namespace

void Output::declare(Options& options, const std::vector<std::string>& formats) {
  format_ = formats.front();
  options.choice("--format", formats, format_, "The default is " + format_);
  options.text("-o,--output", "FILE", path_, "Write to FILE instead of standard output");
  options.choice("--color", {"auto", "always", "never"}, colour_,
                 "The default is on a terminal, unless NO_COLOR is set");
}

bool Output::takes_colour() const {
  if (colour_ != "auto") return colour_ == "always";
  const auto setting = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string_view(value != nullptr ? value : "");
  };
  return !is_file() && isatty(STDOUT_FILENO) != 0 && setting("NO_COLOR").empty() &&
         setting("TERM") != "dumb";
}

void Output::check_spares(const std::string& input) const {
  if (!is_file()) return;
  check_is_not_input(target_of(path_), input);
  check_report_may_replace(target_of(path_));
}

void Output::check_spares(const std::string& input, const format::Profile& profile) const {
  check_spares(input);
  if (is_file()) check_is_not_source_of(target_of(path_), profile);
}

void Output::write(const std::string& input, const Render& render) const {
  check_spares(input);
  const Render in_colour = [&](std::ostream& out) {
    if (takes_colour()) report::allow_colour(out);
    render(out);
  };
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    is_file() ? write_whole(path_, in_colour) : render_into(*std::cout.rdbuf(), in_colour);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::broken_pipe) return;
    throw Error(fmt::format("cannot write {}: {}; choose another place with -o",
                            is_file() ? path_ : "to standard output", error.code().message()));
  }
}

}  // namespace tbda::cli
