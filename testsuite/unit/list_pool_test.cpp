#include "runtime/engine/shadow/list_pool.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <span>
#include <vector>

#include "runtime/engine/shadow/readers.h"
#include "testsuite/generator/random.h"

namespace tbda::engine {
namespace {

std::span<int> take_block(ListPool& pool, std::size_t granules) {
  const std::size_t size = granules * ListPool::granule;
  return {static_cast<int*>(pool.allocate(size)), size / sizeof(int)};
}

TEST(ListPool, BlocksKeepTheirContent) {
  generator::Random random(1);
  ListPool pool;
  std::vector<std::span<int>> blocks;
  for (int step = 0; step < 60'000; ++step) {
    const bool is_growing = step / 10'000 % 2 == 0;
    if (blocks.empty() || random.percent(is_growing ? 80 : 20)) {
      blocks.push_back(take_block(pool, random.one_of({1, 1, 2, 3, 128, 129})));
      std::ranges::fill(blocks.back(), step);
      continue;
    }
    std::swap(blocks[random.below(blocks.size())], blocks.back());
    const std::span<int> block = blocks.back();
    ASSERT_EQ(std::ranges::count(block, block.back()), std::ssize(block));
    std::ranges::fill(block.first(1), -1);
    pool.release(block.data(), block.size_bytes());
    blocks.pop_back();
  }
}

TEST(ListPool, MemoryOfOneSizeServesAnother) {
  ListPool pool;
  std::vector<std::span<int>> blocks(50'000);
  std::ranges::generate(blocks, [&] { return take_block(pool, 1); });
  const auto [lowest, highest] = std::ranges::minmax(blocks, {}, &std::span<int>::data);
  const std::size_t peak = pool.used_bytes();
  for (const std::span<int> block : blocks) pool.release(block.data(), block.size_bytes());
  EXPECT_LT(pool.used_bytes(), peak / 10);

  const int* other = take_block(pool, 3).data();
  EXPECT_TRUE(other >= lowest.data() && other <= highest.data());
}

TEST(ListPool, ListsKeepTheirReadsAtEverySize) {
  generator::Random random(1);
  ListPool pool;
  // Lists that grow side by side, so that one that overran its block would spoil another.
  std::vector<Readers> lists(8);
  std::vector<std::vector<Stamp>> expected(lists.size());
  for (Word step = 1; step <= 600 * lists.size(); ++step) {
    Readers& list = lists[step % lists.size()];
    std::vector<Stamp>& reads = expected[step % lists.size()];
    const std::size_t place = random.below(reads.size() + 1);
    list.is_short_list() ? list.insert(place, {step}, pool)
                         : list.splice(place, place, {step}, pool);
    reads.insert(reads.begin() + static_cast<std::ptrdiff_t>(place), {step});
    ASSERT_TRUE(std::ranges::equal(list.stamps(), reads)) << "at size " << reads.size();
  }
}

}  // namespace
}  // namespace tbda::engine
