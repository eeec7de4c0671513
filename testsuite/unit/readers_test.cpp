// Damaged files are refused, and never crash a reader. `make fuzz` searches further.
#include "testsuite/fuzz/readers.h"

#include <gtest/gtest.h>

#include "runtime/format/codec.h"
#include "runtime/format/compression.h"
#include "runtime/format/error.h"
#include "runtime/format/header.h"
#include "testsuite/generator/random.h"
#include "testsuite/generator/seeds.h"

namespace tbda::fuzz {
namespace {

std::string good_input(Layer layer) { return good_inputs().at(static_cast<std::size_t>(layer)); }

std::string mutated(std::string input, generator::Random& random) {
  for (int changes = random.between(1, 3); changes > 0 && input.size() > 1; --changes) {
    const std::size_t at = random.between(1, input.size() - 1);
    if (random.percent(80)) {
      input[at] = static_cast<char>(random.percent(50) ? random.below(256) : input[at] + 1);
    } else {
      input.replace(at, random.below(8), input.substr(random.below(input.size()), random.below(8)));
    }
  }
  return input;
}

TEST(Readers, AcceptTheFixtures) {
  for (const std::string& input : good_inputs()) EXPECT_TRUE(read_input(input)) << int{input[0]};
}

TEST(Readers, NotesOfVersion1) {
  const std::string input = good_input(Layer::notes_section);
  std::string_view bytes = std::string_view(input).substr(1);
  std::size_t loops = 0;
  for (const auto& function : format::decode_unit(bytes).functions) loops += function.loops.size();
  EXPECT_EQ(loops, 3);
  EXPECT_TRUE(bytes.empty());
}

TEST(Readers, RefuseEveryTruncation) {
  for (const Layer layer : {Layer::profile_file, Layer::notes_section, Layer::trace_file}) {
    const std::string input = good_input(layer);
    for (std::size_t size = 1; size < input.size(); ++size) {
      ASSERT_FALSE(read_input(input.substr(0, size))) << int{input[0]} << " cut to " << size;
    }
  }
}

TEST(Readers, RefuseEveryChangedByteOfATrace) {
  const std::string good = good_input(Layer::trace_file);
  for (std::size_t at = 1; at < good.size(); ++at) {
    std::string input = good;
    input[at] ^= 0x10;
    ASSERT_FALSE(read_input(input)) << at;
  }
}

TEST(Readers, RefuseASmallFileThatUnpacksToAHugeOne) {
  const std::string zeros(std::size_t{1} << 26, '\0');
  try {
    format::decode_profile(header(format::Content::profile) + format::compress(zeros));
    FAIL();
  } catch (const Damaged& error) {
    EXPECT_NE(std::string(error.what()).find("size"), std::string::npos);
  }
}

TEST(Readers, SurviveMutations) {
  for (const std::string& good : good_inputs()) {
    int refused = 0;
    for (const std::uint64_t seed : generator::seeds(1500)) {
      generator::Random random(seed);
      ASSERT_NO_THROW(refused += !read_input(mutated(good, random))) << "FIRST_SEED=" << seed;
    }
    EXPECT_GT(refused, 0);
  }
}

}  // namespace
}  // namespace tbda::fuzz
