// A trace is the header and a sequence of chunks, process after process. A writer only appends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/format/file.h"

namespace tbda::format {

enum class ChunkKind : std::uint8_t {
  process = 1,     // a process starts: function and stream numbers are its own
  unit = 2,        // notes for its `Catalog`
  events = 3,      // the next records of a stream, as `EventPacker` writes them
  stream_end = 4,  // the thread has ended
  gap = 5,         // the text of a reason why events are missing
  end = 6,         // the process is complete, unless more of its chunks follow
  cut = 7,         // the recording of the process stopped before the process did
};

struct Chunk {
  ChunkKind kind = ChunkKind::process;
  std::uint32_t stream = 0;
  std::string payload = {};
};

std::string encode_chunk(const Chunk& chunk);

/// Throws `Error`, whose message continues a sentence that starts with the name of the file.
class TraceReader {
 public:
  explicit TraceReader(const std::string& path);

  /// Refuses now a file that `next` would refuse only at its end.
  void check_end() const;

  /// Nothing after the last chunk.
  std::optional<Chunk> next();

 private:
  InputFile file_;
  bool may_end_ = false;
};

/// Ends a trace whose writer was killed or ran out of room with a `cut`. On a full disk that takes
/// the place of the last chunk. Returns false if too little is left to be a trace.
bool seal_trace(const std::string& path);

}  // namespace tbda::format
