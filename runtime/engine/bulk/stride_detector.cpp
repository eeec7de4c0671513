#include "runtime/engine/bulk/stride_detector.h"

#include <algorithm>

namespace tbda::engine {
namespace {

using abi::Op;

constexpr std::size_t most_references = 256;
constexpr std::size_t most_words = 4096;  // that one search looks at
constexpr std::int32_t longest_wait = 1024;

constexpr Word cached_span = 8 << 10;  // in bytes of the program

// In iterations.
constexpr std::uint32_t cell_lead = 12;
constexpr std::uint32_t list_lead = 6;

}  // namespace

const Word* StrideDetector::run(std::span<const Word> records) {
  Context& loop = stack_.current();
  const std::uint32_t iterations = try_to_run(records.first(std::min(records.size(), most_words)));
  // Most loops that are irregular stay so, and we look less and less often.
  loop.search_interval = iterations > 0 ? 0 : std::min(2 * loop.search_interval + 3, longest_wait);
  loop.iterations_to_next_search = loop.search_interval;
  return records.data() + iterations * period_;
}

std::uint32_t StrideDetector::try_to_run(std::span<const Word> records) {
  if (!timeline_.can_seek() || !stack_.is_observing() || !find_period(records)) return 0;
  const std::uint32_t repeats = count_repeats(records);
  if (repeats < Sweeps::fewest_iterations) return 0;
  classify(repeats);
  if (ranges_.empty()) return 0;

  find_widespread();
  for (const Scattered& reference : widespread_) {
    for (std::uint32_t ahead = 0; ahead < std::min(repeats, cell_lead); ++ahead) {
      shadow_.prefetch(address(reference, ahead));
    }
  }
  const std::uint32_t iterations = sweeps_.run(ranges_, repeats);
  if (iterations == 0) return 0;
  run_scattered(iterations);
  for (const Range& range : ranges_) stack_.count_executions(*range.site, iterations);
  for (const Scattered& reference : scattered_)
    stack_.count_executions(*reference.site, iterations);
  stack_.advance(stack_.current().counts.loop, iterations, found_.size());
  return iterations;
}

bool StrideDetector::find_period(std::span<const Word> records) {
  heads_.clear();
  found_.clear();
  for (period_ = 0; period_ < records.size() && found_.size() < most_references;) {
    const Word* record = &records[period_];
    heads_.push_back(period_);
    period_ += abi::record_size(*record);
    if (period_ > records.size()) return false;
    const Event* event = decoder_.layout_of(record, records.data() + period_).events.data();
    for (; event->is_access(); ++event) found_.push_back({event, record});
    if (event->op == Event::end) continue;
    return event->op == Op::loop_next && event->index == stack_.current().counts.loop &&
           event[1].op == Event::end;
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

void StrideDetector::classify(std::uint32_t iterations) {
  ranges_.clear();
  spans_.clear();
  scattered_.clear();
  for (std::size_t order = 0; const auto& [event, record] : found_) {
    Site& site = stack_.site(event->index);
    format::require(site.is_scalar() == (event->op == Op::scalar), "scalar");
    Scattered reference{&site, order++, record + event->positions[1], event->constants[1]};
    if (site.is_scalar()) {
      ranges_.push_back({&site});
      spans_.push_back(reference);
      continue;
    }
    const Word* const operands = reference.operands;
    const Word stride = operands[period_] - operands[0];
    const Word* const last = operands + (iterations - 1) * period_;
    const Word* at = operands + period_;
    while (at != last && at[period_] - at[0] == stride) at += period_;

    const Word first = address(reference, 0);
    reference.lowest = std::min(first, *last + reference.constant);
    reference.highest = std::max(first, *last + reference.constant);
    if (at == last) {
      ranges_.push_back({&site, first, static_cast<std::int64_t>(stride)});
      spans_.push_back(reference);
      continue;
    }
    for (at = operands; at <= last; at += period_) {
      reference.lowest = std::min(reference.lowest, *at + reference.constant);
      reference.highest = std::max(reference.highest, *at + reference.constant);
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
        std::ranges::upper_bound(scattered_, spans_[index].order, {}, &Scattered::order);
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

void StrideDetector::find_widespread() {
  widespread_.clear();
  for (const Scattered& reference : scattered_) {
    const bool is_update = !widespread_.empty() &&
                           widespread_.back().operands == reference.operands &&
                           widespread_.back().constant == reference.constant;
    if (reference.highest - reference.lowest > cached_span && !is_update)
      widespread_.push_back(reference);
  }
}

void StrideDetector::run_scattered(std::uint32_t iterations) {
  if (scattered_.empty()) return;
  const auto fetch_list = [&](const Scattered& reference, std::uint32_t iteration) {
    const Cell* cell = shadow_.prefetch(address(reference, iteration));
    if (cell == nullptr) return;
    cell->readers.prefetch();
    timeline_.prefetch(cell->writer().time());
  };
  for (const Scattered& reference : widespread_) {
    for (std::uint32_t ahead = 0; ahead < std::min(iterations, list_lead); ++ahead) {
      fetch_list(reference, ahead);
    }
  }

  const std::uint32_t first_offset = timeline_.now().offset();
  for (std::uint32_t iteration = 0; iteration < iterations; ++iteration) {
    timeline_.seek(first_offset + iteration);
    for (const Scattered& reference : widespread_) {
      if (iteration + cell_lead < iterations)
        shadow_.prefetch(address(reference, iteration + cell_lead));
      if (iteration + list_lead < iterations) fetch_list(reference, iteration + list_lead);
    }
    for (const Scattered& reference : scattered_)
      accesses_.memory(*reference.site, address(reference, iteration));
  }
  timeline_.seek(first_offset);
}

}  // namespace tbda::engine
