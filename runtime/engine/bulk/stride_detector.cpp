#include "runtime/engine/bulk/stride_detector.h"

#include <algorithm>

namespace tbda::engine {
namespace {

using abi::Op;

constexpr std::size_t longest_period = 512;
constexpr std::int32_t longest_wait = 1024;

// In iterations.
constexpr std::uint32_t cell_lead = 12;
constexpr std::uint32_t list_lead = 6;

}  // namespace

const Word* StrideDetector::search(std::span<const Word> records) {
  Context& loop = stack_.current();
  const std::uint32_t iterations = try_to_run(records);
  // Most loops that are irregular stay so, and we look less and less often.
  loop.search_interval = iterations > 0 ? 0 : std::min(2 * loop.search_interval + 3, longest_wait);
  loop.iterations_to_next_search = loop.search_interval;
  return records.data() + iterations * period_;
}

std::uint32_t StrideDetector::try_to_run(std::span<const Word> records) {
  if (!timeline_.can_seek() || !stack_.is_observing() || !find_period(records)) return 0;
  const std::uint32_t repeats = count_repeats(records);
  if (repeats < Sweeps::fewest_iterations) return 0;
  classify(records.data(), repeats);
  if (ranges_.empty()) return 0;

  for (const Scattered& reference : scattered_) {
    for (std::uint32_t ahead = 0; ahead < std::min(repeats, cell_lead); ++ahead) {
      shadow_.prefetch(reference.addresses[ahead * period_]);
    }
  }
  const std::uint32_t iterations = sweeps_.run(ranges_, repeats);
  if (iterations == 0) return 0;
  run_scattered(iterations);
  for (const Range& range : ranges_) stack_.count_executions(*range.site, iterations);
  for (const Scattered& reference : scattered_)
    stack_.count_executions(*reference.site, iterations);
  stack_.advance(abi::index_of(records[period_ - 1]), iterations, heads_.size() - 1);
  return iterations;
}

bool StrideDetector::find_period(std::span<const Word> records) {
  heads_.clear();
  for (period_ = 0; period_ < std::min(records.size(), longest_period);) {
    const Op op = abi::op_of(records[period_]);
    heads_.push_back(period_);
    period_ += op == Op::access ? 2 : 1;
    if (op != Op::access && op != Op::scalar) return op == Op::loop_next;
  }
  return false;
}

std::uint32_t StrideDetector::count_repeats(std::span<const Word> records) const {
  std::uint32_t repeats = 1;
  for (auto later = records.subspan(period_);
       later.size() >= period_ && repeats < timeline_.iterations_left();
       later = later.subspan(period_), ++repeats) {
    for (const std::uint32_t head : heads_) {
      if (later[head] != records[head]) return repeats;
    }
  }
  return repeats;
}

void StrideDetector::classify(const Word* first, std::uint32_t iterations) {
  ranges_.clear();
  spans_.clear();
  scattered_.clear();
  for (const std::uint32_t head : std::span(heads_).first(heads_.size() - 1)) {
    Site& site = stack_.site(abi::index_of(first[head]));
    const Word* addresses = first + head + 1;
    format::require(site.is_scalar() == (abi::op_of(first[head]) == Op::scalar), "scalar");
    if (site.is_scalar()) {
      ranges_.push_back({&site});
      spans_.push_back({&site, nullptr, 0, 0});
      continue;
    }
    const Word stride = addresses[period_] - addresses[0];
    const Word* const last = addresses + (iterations - 1) * period_;
    const Word* at = addresses + period_;
    while (at != last && at[period_] - at[0] == stride) at += period_;

    Scattered reference{&site, addresses, std::min(*addresses, *at), std::max(*addresses, *at)};
    if (at == last) {
      ranges_.push_back({&site, *addresses, static_cast<std::int64_t>(stride)});
      spans_.push_back(reference);
      continue;
    }
    for (at = addresses; at <= last; at += period_) {
      reference.lowest = std::min(reference.lowest, *at);
      reference.highest = std::max(reference.highest, *at);
    }
    scattered_.push_back(reference);
  }

  // A range that could form pairs with a scattered reference must keep in step with it.
  for (std::size_t index = 0; index < ranges_.size() && !scattered_.empty();) {
    if (!meets_scattered(spans_[index])) {
      ++index;
      continue;
    }
    const auto place =
        std::ranges::upper_bound(scattered_, spans_[index].addresses, {}, &Scattered::addresses);
    scattered_.insert(place, spans_[index]);
    ranges_.erase(ranges_.begin() + index);
    spans_.erase(spans_.begin() + index);
    index = 0;
  }
}

bool StrideDetector::meets_scattered(const Scattered& reference) const {
  return !reference.site->is_scalar() &&
         std::ranges::any_of(scattered_, [&](const Scattered& other) {
           return (reference.site->is_write || other.site->is_write) &&
                  reference.lowest < other.highest + other.site->size &&
                  other.lowest < reference.highest + reference.site->size;
         });
}

void StrideDetector::run_scattered(std::uint32_t iterations) {
  if (scattered_.empty()) return;
  const auto fetch_list = [&](const Scattered& reference, std::uint32_t iteration) {
    const Cell* cell = shadow_.prefetch(reference.addresses[iteration * period_]);
    if (cell != nullptr) cell->readers.prefetch();
  };
  for (const Scattered& reference : scattered_) {
    for (std::uint32_t ahead = 0; ahead < std::min(iterations, list_lead); ++ahead) {
      fetch_list(reference, ahead);
    }
  }

  const std::uint32_t first_offset = timeline_.now().offset();
  for (std::uint32_t iteration = 0; iteration < iterations; ++iteration) {
    timeline_.seek(first_offset + iteration);
    for (const Scattered& reference : scattered_) {
      const Word* address = reference.addresses + iteration * period_;
      if (iteration + cell_lead < iterations) shadow_.prefetch(address[cell_lead * period_]);
      if (iteration + list_lead < iterations) fetch_list(reference, iteration + list_lead);
      accesses_.memory(*reference.site, *address);
    }
  }
  timeline_.seek(first_offset);
}

}  // namespace tbda::engine
