#include "runtime/process/warning.h"

#include <sys/uio.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <ctime>

namespace tbda::process {
namespace {

iovec piece(std::string_view text) { return {const_cast<char*>(text.data()), text.size()}; }

void take_back(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  const timespec at_once{};
  sigtimedwait(&set, nullptr, &at_once);
}

}  // namespace

void warn(std::string_view message) {
  const std::array line{piece("tbda: "), piece(message), piece("\n")};
  if (writev(STDERR_FILENO, line.data(), line.size()) < 0) take_back(SIGPIPE);
  take_back(SIGXFSZ);
}

}  // namespace tbda::process
