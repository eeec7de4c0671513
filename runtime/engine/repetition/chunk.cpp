#include "runtime/engine/repetition/chunk.h"

#include "runtime/engine/avx2/processor.h"
#include "runtime/engine/avx2/xxh3.h"
#include "runtime/format/packed_events.h"

namespace tbda::engine {

Digest digest_of(std::span<const Word> words) {
  const XXH128_hash_t hash = avx2::is_available() ? avx2::hash(words.data(), words.size_bytes())
                                                  : XXH3_128bits(words.data(), words.size_bytes());
  return {hash.low64, hash.high64};
}

struct Digester::State : XXH3_state_t {};

Digester::Digester() : state_(std::make_unique<State>()) { XXH3_128bits_reset(state_.get()); }

Digester::~Digester() = default;

void Digester::add(std::span<const Word> words) {
  if (avx2::is_available()) return avx2::update(state_.get(), words.data(), words.size_bytes());
  XXH3_128bits_update(state_.get(), words.data(), words.size_bytes());
}

Digest Digester::take() {
  const XXH128_hash_t hash = XXH3_128bits_digest(state_.get());
  XXH3_128bits_reset(state_.get());
  return {hash.low64, hash.high64};
}

Chunk::Chunk(std::span<const Word> records) : size_(records.size()), digest_(digest_of(records)) {
  format::EventPacker packer;
  packer.add(records);
  packed_ = packer.take(format::Effort::least);
  packed_.shrink_to_fit();
}

std::vector<Word> Chunk::unpack() const { return format::unpack_events(packed_); }

}  // namespace tbda::engine
