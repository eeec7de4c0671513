// Finding records and events in a stretch of the stream. All throws `Damaged`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "runtime/abi/openmp.h"
#include "runtime/engine/decoder.h"

namespace tbda::races {

/// They start with a head.
using Records = std::span<const abi::Word>;

/// Where the record starts that has the word at this index. It seldom looks far back.
std::size_t start_of_record(Records records, std::size_t word);

// These remove what they return from the front.

/// The records before the first that is OpenMP's.
Records take_until_step(Records& records);
Records take_record(Records& records);

/// Calls `visit(event, record)`.
template <class Visit>
[[gnu::always_inline]] inline void for_each_event(engine::Decoder& decoder, Records records,
                                                  Visit visit) {
  const abi::Word* const end = records.data() + records.size();
  for (const abi::Word* record = records.data(); record < end;) {
    const engine::Layout& layout = decoder.layout_of(record, end);
    for (const engine::Event* event = layout.events.data(); event->op != engine::Event::end;
         ++event)
      visit(*event, record);
    record += layout.size;
  }
}

/// Carries out an `Op::resume` on a stack of activations.
template <class Call>
void resume_among(std::vector<Call>& calls, const Call& resumed) {
  const auto is_resumed = [&](const Call& call) { return call.token == resumed.token; };
  const auto found = std::find_if(calls.rbegin(), calls.rend(), is_resumed);
  if (found == calls.rend()) {
    calls.push_back(resumed);
  } else {
    calls.erase(found.base(), calls.end());
  }
}

}  // namespace tbda::races
