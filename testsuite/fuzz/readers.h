// Feeds bytes to the readers of TBDA's files. Checksums would turn nearly all changed bytes away at
// the door, so the layers behind them can be reached directly as well.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tbda::fuzz {

/// The first byte of an input, which says what the others are.
enum class Layer : std::uint8_t {
  profile_file,
  notes_section,
  trace_file,
  profile_content,  // before compression
  notes_content,
  events,  // of the first unit in the fixtures
  last = events,
};

/// Returns whether the input was accepted. Any way to refuse it but an `Error` is a fault.
bool read_input(std::string_view input);

/// A good input for each layer, from the fixtures under the folder that TESTSUITE names.
std::vector<std::string> good_inputs();

}  // namespace tbda::fuzz
