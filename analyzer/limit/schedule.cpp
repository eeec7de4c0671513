#include "analyzer/limit/schedule.h"

#include <algorithm>
#include <functional>
#include <queue>

namespace tbda::limit {
namespace {

struct Chunk {
  std::uint64_t number;
  double begin;  // in the serial run
  double length;
  std::span<const Pair> pairs;  // those that end in it
};

template <class Visit>
void for_each_chunk(const Invocation& invocation, std::uint64_t size, Visit visit) {
  auto pair = invocation.pairs.begin();
  for (std::uint64_t first = 0, number = 0; first < invocation.iterations(); first += size) {
    const std::uint64_t end = std::min(first + size, invocation.iterations());
    const auto first_pair = pair;
    while (pair != invocation.pairs.end() && pair->sink < end) ++pair;
    const double begin = invocation.starts[first];
    visit(Chunk{number++, begin, invocation.starts[end] - begin, {first_pair, pair}});
  }
}

}  // namespace

double doacross_time(const Invocation& invocation, std::span<const Constraint> constraints,
                     const std::vector<bool>& is_kept, std::uint32_t cores, const Costs& costs) {
  bool is_chained = false;
  for (std::size_t at = 0; at < constraints.size(); ++at) {
    is_chained |= is_kept[at] && constraints[at].is_chain;
  }
  std::priority_queue<double, std::vector<double>, std::greater<>> busy_until;
  std::vector<double> shifts;  // of each chunk, against the serial run
  double finish = 0;
  for_each_chunk(invocation, costs.chunk, [&](const Chunk& chunk) {
    double start = is_chained && chunk.number > 0 ? finish + costs.sync : 0;
    if (busy_until.size() == cores) {
      start = std::max(start, busy_until.top());
      busy_until.pop();
    }
    for (const Pair& pair : chunk.pairs) {
      const std::uint64_t source = pair.source / costs.chunk;
      if (!is_kept[pair.constraint] || source == chunk.number) continue;
      start = std::max(start, chunk.begin + shifts[source] - pair.slack + costs.sync);
    }
    if (!invocation.pairs.empty()) shifts.push_back(start - chunk.begin);
    if (cores != unlimited) busy_until.push(start + chunk.length);
    finish = std::max(finish, start + chunk.length);
  });
  return costs.fork + finish;
}

double speculation_time(const Invocation& invocation, std::span<const Constraint> constraints,
                        std::uint32_t cores, const Costs& costs) {
  const bool is_chained = std::ranges::any_of(
      constraints, [](const Constraint& one) { return one.is_chain && one.passes_value; });
  std::vector<double> commits;
  std::vector<std::pair<double, double>> reads;  // the source's commit, and the offset of the read
  double start = -costs.spawn;
  double finish = 0;
  for_each_chunk(invocation, costs.chunk, [&](const Chunk& chunk) {
    start += costs.spawn;
    if (chunk.number >= cores) start = std::max(start, commits[chunk.number - cores]);
    reads.clear();
    if (is_chained) reads.emplace_back(finish, 0);
    for (const Pair& pair : chunk.pairs) {
      const std::uint64_t source = pair.source / costs.chunk;
      if (!constraints[pair.constraint].passes_value || source == chunk.number) continue;
      reads.emplace_back(commits[source], pair.first_use - chunk.begin);
    }
    std::ranges::sort(reads);
    for (const auto& [commit, offset] : reads) {
      if (start + offset < commit) start = commit + costs.squash;
    }
    finish = std::max(finish, start + chunk.length) + costs.commit;
    commits.push_back(finish);
  });
  return costs.fork + finish;
}

}  // namespace tbda::limit
