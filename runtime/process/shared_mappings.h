// The memory that another address, or another process, may show too. The child of a fork keeps it.
#pragma once

#include <cstddef>
#include <functional>

#include "runtime/abi/event.h"

namespace tbda::process {

void add_shared_mapping(const void* address, std::size_t size);

/// Before the history of these bytes is forgotten. Returns whether some of them were shared.
bool end_shared_mappings(const void* address, std::size_t size);

bool has_had_shared_mappings();

void for_each_shared_mapping(const std::function<void(abi::Word address, abi::Word size)>& visit);

}  // namespace tbda::process
