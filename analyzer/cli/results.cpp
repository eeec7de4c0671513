#include "analyzer/cli/results.h"

#include <fmt/core.h>

#include <csignal>
#include <filesystem>

#include "analyzer/cli/overwriting.h"
#include "runtime/format/codec.h"
#include "runtime/format/file.h"

namespace tbda::cli {

namespace fs = std::filesystem;

void check_output(const std::string& output, const std::string& input) {
  check_is_not_input(output, input);
  check_recording_may_replace(output);
  std::error_code missing;
  // The reader of a pipe would take the trial for the result.
  if (!fs::is_fifo(output, missing)) const format::OutputFile trial(output);
}

void write_profile(const std::string& path, const format::Profile& profile) {
  check_recording_may_replace(path);  // it may have appeared meanwhile
  std::signal(SIGXFSZ, SIG_IGN);
  format::write_file(path, format::encode_profile(profile));
  for (const std::string& gap : profile.gaps) {
    fmt::print(stderr, "tbda: {} is partial: {}\n", path, gap);
  }
}

}  // namespace tbda::cli
