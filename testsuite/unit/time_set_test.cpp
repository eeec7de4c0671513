#include "runtime/races/time_set.h"

#include <gtest/gtest.h>

#include <array>
#include <bitset>
#include <random>

namespace tbda::races {
namespace {

TEST(TimeSet, HoldsWhatWasAddedAndNotTakenOut) {
  constexpr Time times = 200;
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    std::array<TimeSet, 3> sets;
    std::array<std::bitset<times>, 3> expected;
    for (int step = 0; step < 40; ++step) {
      const std::size_t target = random() % sets.size();
      const std::size_t other = (target + 1) % sets.size();
      if (random() % 4 == 0) {
        sets[target].add(sets[other]);
        expected[target] |= expected[other];
      } else if (random() % 8 == 0) {
        sets[target] = sets[target].without(sets[other]);
        expected[target] &= ~expected[other];
      } else {
        const Time first = random() % (times - 8);
        const Time last = first + random() % 8;
        sets[target].add(first, last);
        for (Time time = first; time <= last; ++time) expected[target].set(time);
      }
      for (Time time = 0; time < times; ++time)
        ASSERT_EQ(sets[target].contains(time), expected[target][time]) << "seed " << seed;
    }
  }
}

}  // namespace
}  // namespace tbda::races
