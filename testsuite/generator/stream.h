// Event streams with their notes, as an instrumented program might write them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "runtime/abi/event.h"
#include "runtime/format/notes.h"

namespace tbda::generator {

using Record = std::vector<abi::Word>;  // a head and its operands

struct Stream {
  std::vector<format::Function> functions;  // by their numbers in the records
  std::vector<Record> records;

  std::vector<abi::Word> words() const;

  auto lookup() const {
    return [this](std::uint32_t number) { return &functions.at(number); };
  }
};

/// A well-formed part of the stream that still fails.
Stream shrink(Stream stream, const std::function<bool(const Stream&)>& fails);

/// The first records, one a line, and then the references that they may name.
std::string listing(const Stream& stream);

}  // namespace tbda::generator
