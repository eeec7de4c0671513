#include "runtime/races/steps.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <vector>

namespace tbda::races {
namespace {

using abi::Op;
using abi::Word;

TEST(Steps, RecordsAreFoundAmongOperandsThatLookLikeHeads) {
  const std::array heads{head(Op::scalar, 5),
                         head(Op::access, 1),
                         head(Op::range),
                         head(Op::script, abi::script_index(3, 9)),
                         head(Op::script, abi::script_index(4, abi::max_script_operands)),
                         head(abi::Step::barrier, 2)};
  constexpr Word address = 0x7fff12345625;
  for (unsigned seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    std::vector<Word> words;
    std::vector<std::size_t> starts;  // for each word
    std::size_t first_step = SIZE_MAX;
    for (int count = 0; count < 60; ++count) {
      const Word chosen = heads[random() % (heads.size() - (count < 40 ? 1 : 0))];
      if (chosen == heads.back()) first_step = std::min(first_step, words.size());
      starts.insert(starts.end(), abi::record_size(chosen), words.size());
      words.push_back(chosen);
      while (words.size() < starts.size())
        words.push_back(random() % (1 + seed % 30) == 0 ? heads[random() % heads.size()] : address);
    }
    for (std::size_t word = 0; word < words.size(); ++word)
      ASSERT_EQ(start_of_record(words, word), starts[word]) << seed;
    Records rest = words;
    ASSERT_EQ(take_until_step(rest).size(), std::min(first_step, words.size())) << seed;
  }
}

}  // namespace
}  // namespace tbda::races
