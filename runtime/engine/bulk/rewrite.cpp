#include "runtime/engine/bulk/rewrite.h"

#include <algorithm>
#include <bit>
#include <cstdlib>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "runtime/engine/avx2/processor.h"

namespace tbda::engine {
namespace {

bool try_rewrite(Cell& cell, Rewrite& rewrite) {
  if (cell.head != rewrite.expected.head || cell.readers.bits() != rewrite.expected.readers) {
    return false;
  }
  cell = {rewrite.replacement.head, std::bit_cast<Readers>(rewrite.replacement.readers)};
  rewrite.expected.skip(1);
  rewrite.replacement.skip(1);
  return true;
}

#ifdef __x86_64__

/// The words of two neighbouring cells, in the order in which they lie in memory.
[[gnu::target("avx2")]] __m256i first_two(CellRun run, std::ptrdiff_t step) {
  CellRun next = run;
  next.skip(1);
  if (step < 0) std::swap(run, next);
  return _mm256_set_epi64x(next.readers, next.head, run.readers, run.head);
}

[[gnu::target("avx2")]] __m256i slopes_of_two(const CellRun& run) {
  return 2 *
         _mm256_set_epi64x(run.readers_slope, run.head_slope, run.readers_slope, run.head_slope);
}

/// Takes four cells at a time. `step` is 1 or -1.
[[gnu::target("avx2")]] std::uint32_t rewrite_with_avx2(Cell* cells, std::ptrdiff_t step,
                                                        std::uint32_t limit,
                                                        const Rewrite& rewrite) {
  const __m256i expected_slopes = slopes_of_two(rewrite.expected);
  const __m256i replacement_slopes = slopes_of_two(rewrite.replacement);
  __m256i expected = first_two(rewrite.expected, step);
  __m256i replacement = first_two(rewrite.replacement, step);
  auto* two = reinterpret_cast<__m256i_u*>(step > 0 ? cells : cells - 1);
  std::uint32_t done = 0;
  for (; done + 4 <= limit; done += 4, two += 2 * step) {
    const __m256i next_expected = expected + expected_slopes;
    const __m256i differences =
        (_mm256_loadu_si256(two) ^ expected) | (_mm256_loadu_si256(two + step) ^ next_expected);
    if (_mm256_testz_si256(differences, differences) == 0) break;
    _mm256_storeu_si256(two, replacement);
    replacement += replacement_slopes;
    _mm256_storeu_si256(two + step, replacement);
    replacement += replacement_slopes;
    expected = next_expected + expected_slopes;
  }
  return done;
}

std::uint32_t rewrite_neighbours(Cell* cells, std::ptrdiff_t step, std::uint32_t limit,
                                 const Rewrite& rewrite) {
  return avx2::is_available() ? rewrite_with_avx2(cells, step, limit, rewrite) : 0;
}

#else

std::uint32_t rewrite_neighbours(Cell*, std::ptrdiff_t, std::uint32_t, const Rewrite&) { return 0; }

#endif

std::uint32_t rewrite_in_page(Cell* cells, std::ptrdiff_t step, std::uint32_t limit,
                              Rewrite& rewrite) {
  std::uint32_t done = 0;
  if (std::abs(step) == 1) {
    // No vector should straddle two cache lines.
    const bool is_second_of_two = std::bit_cast<Word>(cells) % (2 * sizeof(Cell)) != 0;
    if (is_second_of_two == (step > 0) && try_rewrite(*cells, rewrite)) done = 1;
    const std::uint32_t more = rewrite_neighbours(cells + step * done, step, limit - done, rewrite);
    rewrite.expected.skip(more);
    rewrite.replacement.skip(more);
    done += more;
  }
  while (done < limit && try_rewrite(cells[step * done], rewrite)) ++done;
  return done;
}

std::uint32_t rewrite_far_apart(Shadow& shadow, Word address, std::int64_t stride,
                                std::uint32_t limit, Rewrite& rewrite) {
  std::uint32_t done = 0;
  for (; done < limit; ++done, address += stride) {
    shadow.prefetch(address + far_lookahead * stride);
    const Page page = shadow.page(address);
    if (!page || !try_rewrite(page.slot(address), rewrite)) break;
  }
  return done;
}

}  // namespace

std::uint32_t rewrite_cells(Shadow& shadow, Word address, std::int64_t stride, std::uint32_t limit,
                            Rewrite rewrite) {
  if (is_far(stride)) return rewrite_far_apart(shadow, address, stride, limit, rewrite);
  std::uint32_t done = 0;
  while (done < limit) {
    const Page page = shadow.page(address);
    if (!page) break;
    const std::uint32_t room = stride > 0 ? ~address % Page::size : address % Page::size;
    const std::uint32_t wanted =
        std::min(limit - done, room / static_cast<std::uint32_t>(std::abs(stride)) + 1);
    const std::uint32_t changed =
        rewrite_in_page(&page.slot(address), stride >> page.granule_shift(), wanted, rewrite);
    done += changed;
    if (changed < wanted) break;
    address += stride * changed;
  }
  return done;
}

}  // namespace tbda::engine
