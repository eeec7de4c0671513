// Stretches of a stream, kept small so that they can be compared and played again.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "runtime/abi/event.h"

namespace tbda::engine {

using abi::Word;

/// XXH3 with 128 bits. Words with equal digests are taken to be equal.
using Digest = std::array<std::uint64_t, 2>;

Digest digest_of(std::span<const Word> words);

/// The same for words that come in parts.
class Digester {
 public:
  Digester();
  Digester(const Digester&) = delete;
  ~Digester();

  void add(std::span<const Word> words);
  /// Starts afresh.
  Digest take();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Whole records. Immutable, so that loops within each other can share it.
class Chunk {
 public:
  explicit Chunk(std::span<const Word> records);

  std::size_t size() const { return size_; }
  std::size_t packed_bytes() const { return packed_.size(); }
  bool equals(std::span<const Word> words) const { return digest_of(words) == digest_; }
  std::vector<Word> unpack() const;

 private:
  std::size_t size_;
  Digest digest_;
  std::string packed_;
};

using SharedChunk = std::shared_ptr<const Chunk>;

}  // namespace tbda::engine
