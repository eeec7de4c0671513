// The reference analyzer: the definitions of the dynamic graph, carried out literally. It shares no
// code with the engine, which it judges, and it spares neither time nor memory.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "runtime/abi/event.h"
#include "runtime/format/profile.h"

namespace tbda::reference {

using FunctionLookup = std::function<const format::Function*(std::uint32_t)>;

/// The profile of a whole, well-formed stream, with its records in no particular order.
format::Profile analyze(std::span<const abi::Word> stream, const FunctionLookup& lookup,
                        format::Pairs pairs);

}  // namespace tbda::reference
