// XXH3 with 128 bits, about twice as fast. Only the shared xxHash library chooses by itself, and
// the runtime cannot load that into a static program.
#pragma once

#include <cstddef>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace tbda::engine::avx2 {

XXH128_hash_t hash(const void* bytes, std::size_t size);
void update(XXH3_state_t* state, const void* bytes, std::size_t size);

}  // namespace tbda::engine::avx2
