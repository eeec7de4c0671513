// A stream with its straight stretches as scripts, as the plugin would write it.
#pragma once

#include <deque>

#include "runtime/format/script.h"
#include "testsuite/generator/stream.h"

namespace tbda::generator {

struct ScriptedStream {
  std::deque<format::Script> scripts;
  std::vector<Record> records;

  format::ScriptLookup lookup() const {
    return [this](std::uint32_t number) { return &scripts.at(number); };
  }
};

/// Joins up to so many records. Equal stretches get the same script.
ScriptedStream with_scripts(const Stream& stream, std::size_t longest);

}  // namespace tbda::generator
