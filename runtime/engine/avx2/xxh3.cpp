#include "runtime/engine/avx2/xxh3.h"

namespace tbda::engine::avx2 {
namespace {

/// GCC leaves this out of xxHash's functions. Without it, the program's own SSE code can then take
/// three times as long.
void clear_upper_halves() {
#ifdef __AVX2__
  __builtin_ia32_vzeroupper();
#endif
}

}  // namespace

XXH128_hash_t hash(const void* bytes, std::size_t size) {
  const XXH128_hash_t result = XXH3_128bits(bytes, size);
  clear_upper_halves();
  return result;
}

void update(XXH3_state_t* state, const void* bytes, std::size_t size) {
  XXH3_128bits_update(state, bytes, size);
  clear_upper_halves();
}

}  // namespace tbda::engine::avx2
