// No failure of the runtime reaches the program. It becomes a message, and a gap in the profile.
#pragma once

#include <exception>

#include "runtime/process/recorder.h"

namespace tbda::process {

void report_failure(Recorder& recorder, const std::exception& failure) noexcept;

/// Returns whether `work` succeeded.
template <class Work>
bool attempt(Recorder& recorder, const Work& work) noexcept {
  try {
    work();
    return true;
  } catch (const std::exception& failure) {
    report_failure(recorder, failure);
    return false;
  }
}

/// For when not even a gap can be recorded. The next save that succeeds makes up for it.
void note_lack_of_memory() noexcept;
void report_lack_of_memory(Recorder& recorder);

}  // namespace tbda::process
