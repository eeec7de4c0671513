#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>

namespace tbda {

/// A bar on standard error, if that is a terminal and the work takes long. It leaves no trace.
class Progress {
 public:
  /// No bar is shown for a `total` of zero.
  Progress(std::string activity, std::uint64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// From any thread.
  void advance(std::uint64_t amount = 1);

 private:
  std::string activity_;
  std::uint64_t total_;
  std::uint64_t done_ = 0;
  std::chrono::steady_clock::time_point next_drawing_;
  bool is_drawn_ = false;
  std::mutex mutex_;
};

}  // namespace tbda
