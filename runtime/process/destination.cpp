#include "runtime/process/destination.h"

#include <unistd.h>

#include "runtime/abi/environment.h"
#include "runtime/format/file.h"

namespace tbda::process {
namespace {

std::string marker_of(std::string path) { return path.append(abi::running_suffix); }

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

std::string candidate(const Settings& settings, unsigned attempt) {
  const std::string process = std::to_string(getpid());
  const std::string numbered = process + "." + std::to_string(attempt);
  if (!settings.spool.empty()) return settings.spool + "/" + numbered;
  return settings.prefix + (attempt == 1 ? process : numbered) + ".tbda";
}

}  // namespace

const std::string& Destination::path() {
  for (unsigned attempt = 1; path_.empty(); ++attempt) {
    const std::string path = candidate(settings_, attempt);
    if (!exists(path) && !exists(marker_of(path))) path_ = path;
  }
  return path_;
}

void Destination::mark_running() {
  if (!settings_.spool.empty()) format::append_to_file(marker_of(path()), "");
}

void Destination::mark_finished() {
  if (!settings_.spool.empty()) unlink(marker_of(path()).c_str());
}

}  // namespace tbda::process
