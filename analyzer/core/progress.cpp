#include "analyzer/core/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace tbda {
namespace {

using std::chrono::steady_clock;

constexpr std::chrono::milliseconds first_delay(500);
constexpr std::chrono::milliseconds interval(100);
constexpr std::uint64_t bar_width = 30;

}  // namespace

Progress::Progress(std::string activity, std::uint64_t total)
    : activity_(std::move(activity)),
      total_(isatty(STDERR_FILENO) != 0 ? total : 0),
      next_drawing_(steady_clock::now() + first_delay) {}

Progress::~Progress() {
  if (is_drawn_) std::fputs("\r\033[K", stderr);
}

void Progress::advance(std::uint64_t amount) {
  if (total_ == 0) return;
  const std::scoped_lock lock(mutex_);
  done_ = std::min(done_ + amount, total_);
  if (steady_clock::now() < next_drawing_) return;
  next_drawing_ = steady_clock::now() + interval;
  is_drawn_ = true;
  fmt::print(stderr, "\rtbda: {} [{:{}}] {:3}%", activity_,
             std::string(bar_width * done_ / total_, '#'), bar_width, 100 * done_ / total_);
}

}  // namespace tbda
