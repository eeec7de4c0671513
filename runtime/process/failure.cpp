#include "runtime/process/failure.h"

#include <atomic>
#include <new>

#include "runtime/format/error.h"
#include "runtime/process/warning.h"

namespace tbda::process {
namespace {

constinit std::atomic<bool> lacked_memory = false;

}  // namespace

void report_failure(Recorder& recorder, const std::exception& failure) noexcept {
  if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr) return note_lack_of_memory();
  try {
    std::string reason = failure.what();
    if (dynamic_cast<const Damaged*>(&failure) != nullptr) {
      // The remedy for a damaged file is none here.
      reason = "what the program reported " + reason.substr(0, reason.rfind(';')) +
               "; look for a stray write in the program, with AddressSanitizer for one";
    }
    warn(reason);
    recorder.add_gap(reason);
  } catch (const std::bad_alloc&) {
    note_lack_of_memory();
  } catch (const std::exception& second) {
    warn(second.what());
  }
}

void note_lack_of_memory() noexcept {
  if (lacked_memory.exchange(true)) return;
  warn(
      "the memory limit is reached, so the profile will be partial; raise it with "
      "`tbda run --memory-limit` or TBDA_MEMORY_LIMIT, or use a smaller input");
}

void report_lack_of_memory(Recorder& recorder) {
  if (lacked_memory) recorder.add_gap("the memory limit was reached");
}

}  // namespace tbda::process
