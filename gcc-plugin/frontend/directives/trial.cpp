#include "gcc-plugin/frontend/directives/trial.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gcc-plugin/compat/gcc.h"

namespace tbda::plugin::directives {
namespace {

bool has_held_trial = false;
bool is_child = false;

/// The child shares the files that the compiler is writing, and their positions.
void divert_output(int messages) {
  constexpr int most_files = 256;
  const int scrap = memfd_create("tbda-scrap", 0);
  if (scrap < 0) _exit(SUCCESS_EXIT_CODE);
  for (int file = STDOUT_FILENO; file < most_files; ++file) {
    const int flags = fcntl(file, F_GETFL);
    if (flags != -1 && (flags & O_ACCMODE) != O_RDONLY && file != messages) dup2(scrap, file);
  }
  dup2(messages, STDERR_FILENO);
}

/// A crash is no verdict.
bool rejects(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) && WEXITSTATUS(status) == FATAL_EXIT_CODE;
}

void print(int messages) {
  std::array<char, 4096> text;
  lseek(messages, 0, SEEK_SET);
  for (ssize_t size = 0; (size = read(messages, text.data(), text.size())) > 0;)
    fwrite(text.data(), 1, size, stderr);
  fflush(stderr);
}

}  // namespace

void hold_trial() {
  if (std::exchange(has_held_trial, true)) return;
  const int messages = memfd_create("tbda-trial", 0);
  if (messages < 0) return;
  const pid_t child = fork();
  if (child == 0) {
    is_child = true;
    divert_output(messages);
    // GCC only gets there without an error.
    const auto accept = [](void*, void*) { _exit(SUCCESS_EXIT_CODE); };
    register_callback("tbda", PLUGIN_ALL_IPA_PASSES_START, accept, nullptr);
    return;
  }
  if (child > 0 && rejects(child)) {
    print(messages);
    _exit(FATAL_EXIT_CODE);
  }
  close(messages);
}

bool is_on_trial() { return is_child; }

}  // namespace tbda::plugin::directives
