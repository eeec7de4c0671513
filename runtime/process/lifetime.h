// The ways in which a process ends, or becomes another.
#pragma once

namespace tbda::process {

/// Sets up the handlers for forks and fatal signals. Called once.
void watch_process();

/// Saves for the last time.
void save_at_exit();

/// Saves before something that ends the process if it succeeds, and takes that back if it did not.
void save_before_leaving();

/// The same, and the results tell where the signal struck.
void save_before_dying(int signal);
void stay();

void give_up_second_core();

}  // namespace tbda::process
