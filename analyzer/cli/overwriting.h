// Which files a result may take the place of. Each check throws `Error`.
#pragma once

#include <string>

#include "runtime/format/profile.h"

namespace tbda::cli {

/// Under any of its names.
void check_is_not_input(const std::string& output, const std::string& input);

/// A profile or a trace replaces only one of those, or an empty file.
void check_recording_may_replace(const std::string& output);

/// A report replaces no profile, trace or program, and nothing that plainly is source.
void check_report_may_replace(const std::string& output);

/// Wherever the source has moved to.
void check_is_not_source_of(const std::string& output, const format::Profile& profile);

}  // namespace tbda::cli
