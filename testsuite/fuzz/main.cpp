// The entry points of libFuzzer, for `make fuzz`.
#include <cstddef>
#include <cstdint>

#include "runtime/format/file.h"
#include "testsuite/fuzz/readers.h"

// NOLINTBEGIN(readability-identifier-naming)

/// Puts the good inputs into the corpus, which is the last argument.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const std::string corpus = (*arguments)[*count - 1];
  if (!corpus.ends_with('/')) return 0;
  for (int number = 0; const std::string& input : tbda::fuzz::good_inputs()) {
    tbda::format::write_file(corpus + "good-" + std::to_string(number++), input);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  tbda::fuzz::read_input({reinterpret_cast<const char*>(data), size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)
