// How `tbda run` and the processes under it talk to each other.
#pragma once

#include <string_view>

namespace tbda::abi {

/// A folder in which each process leaves a file named `PID.N`: its profile, or else its trace.
inline constexpr const char* profile_spool_variable = "TBDA_PROFILE_SPOOL";
inline constexpr const char* trace_spool_variable = "TBDA_TRACE_SPOOL";

/// An empty file `PID.N.running` exists until the process has written all that it has.
inline constexpr std::string_view running_suffix = ".running";

/// In MiB, for each process.
inline constexpr const char* memory_limit_variable = "TBDA_MEMORY_LIMIT";

/// What `format::Selection` holds: the names, one on each line, and the period.
inline constexpr const char* only_variable = "TBDA_ONLY";
inline constexpr const char* sample_variable = "TBDA_SAMPLE";

/// The time that a run may take, in percent of the program's own.
inline constexpr const char* budget_variable = "TBDA_BUDGET_PERCENT";

/// The seconds for which an OpenMP task may wait while nothing else happens.
inline constexpr const char* task_wait_variable = "TBDA_TASK_WAIT";

/// 0 keeps the analysis on the program's own threads.
inline constexpr const char* second_core_variable = "TBDA_SECOND_CORE";

}  // namespace tbda::abi
