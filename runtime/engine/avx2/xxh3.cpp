#include "runtime/engine/avx2/xxh3.h"

namespace tbda::engine::avx2 {

XXH128_hash_t hash(const void* bytes, std::size_t size) { return XXH3_128bits(bytes, size); }

void update(XXH3_state_t* state, const void* bytes, std::size_t size) {
  XXH3_128bits_update(state, bytes, size);
}

}  // namespace tbda::engine::avx2
