#include "analyzer/recording/spool.h"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <span>

#include "runtime/abi/environment.h"
#include "runtime/format/file.h"
#include "runtime/format/header.h"
#include "runtime/format/merge.h"
#include "runtime/format/trace.h"

namespace tbda::recording {
namespace {

namespace fs = std::filesystem;

/// Without the hidden drafts that a killed process may leave.
std::vector<fs::path> files_in(const fs::path& folder, bool markers) {
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with('.') && name.ends_with(abi::running_suffix) == markers) {
      files.push_back(entry.path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
}

void move_chunks(const fs::path& from, const fs::path& to) {
  constexpr std::size_t step = std::size_t{1} << 24;
  format::InputFile file(from);
  file.read(format::header_size);
  for (std::string bytes; !(bytes = file.read(step)).empty();) format::append_to_file(to, bytes);
  fs::remove(from);
}

}  // namespace

Spool::Spool(const fs::path& parent) {
  std::string name = fs::absolute(parent / ".tbda-run.XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    throw Error(fmt::format("cannot make a working folder in {}: {}; choose another place",
                            parent.string(), std::strerror(errno)));
  }
  folder_ = name;
}

Spool::~Spool() {
  std::error_code ignored;
  if (!is_kept_) fs::remove_all(folder_, ignored);
}

std::vector<fs::path> Spool::results() const { return files_in(folder_, false); }
std::vector<fs::path> Spool::markers() const { return files_in(folder_, true); }

std::optional<pid_t> Spool::running_process() const {
  for (const fs::path& marker : markers()) {
    const pid_t process = std::atoi(marker.filename().c_str());
    if (process > 0 && kill(process, 0) == 0) return process;
  }
  return std::nullopt;
}

std::optional<format::Profile> Spool::merged_profile() const {
  format::Merger merger;
  if (!markers().empty()) {
    merger.add_gap("a process did not write its profile: it was killed, or the disk was full");
  }
  const std::vector<fs::path> profiles = results();
  if (profiles.empty()) return std::nullopt;
  for (const fs::path& profile : profiles) merger.add(format::read_profile(profile));
  return merger.result();
}

std::optional<fs::path> Spool::joined_trace() const {
  std::vector<fs::path> traces = results();
  bool has_lost_one =
      std::erase_if(traces, [](const fs::path& trace) { return !format::seal_trace(trace); }) > 0;
  for (fs::path marker : markers()) has_lost_one |= !fs::exists(marker.replace_extension());
  if (traces.empty()) return std::nullopt;

  // The largest stays where it is.
  std::ranges::stable_sort(traces, std::greater(),
                           [](const fs::path& trace) { return fs::file_size(trace); });
  for (const fs::path& trace : std::span(traces).subspan(1)) move_chunks(trace, traces.front());
  if (has_lost_one) {
    format::append_to_file(traces.front(), format::encode_chunk({format::ChunkKind::cut}));
  }
  return traces.front();
}

}  // namespace tbda::recording
