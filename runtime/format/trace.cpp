#include "runtime/format/trace.h"

#define XXH_INLINE_ALL
#include <endian.h>
#include <xxhash.h>

#include <array>
#include <cstring>
#include <utility>

#include "runtime/format/header.h"

namespace tbda::format {
namespace {

/// Kind, stream, size of the payload, and a checksum of those and the payload.
using Fields = std::array<std::uint32_t, 4>;

bool is_final(ChunkKind kind) { return kind == ChunkKind::end || kind == ChunkKind::cut; }

/// Far above what a writer makes. A damaged size is thus refused before that much is read.
std::size_t largest_payload(ChunkKind kind) {
  return std::size_t{1} << (kind == ChunkKind::unit ? 27 : 23);
}

Fields fields_of(const Chunk& chunk) {
  Fields fields{htole32(static_cast<std::uint32_t>(chunk.kind)), htole32(chunk.stream),
                htole32(chunk.payload.size()), 0};
  const std::uint64_t seed = XXH64(fields.data(), sizeof fields, 0);
  fields.back() = htole32(XXH64(chunk.payload.data(), chunk.payload.size(), seed));
  return fields;
}

}  // namespace

std::string encode_chunk(const Chunk& chunk) {
  const Fields fields = fields_of(chunk);
  return std::string(reinterpret_cast<const char*>(fields.data()), sizeof fields) + chunk.payload;
}

TraceReader::TraceReader(const std::string& path) : file_(path) {
  const std::string start = file_.read(header_size);
  std::string_view bytes = start;
  take_header(bytes, Content::trace);
}

void TraceReader::check_end() const {
  const std::optional<std::string> last = file_.tail(sizeof(Fields));
  if (last && last != encode_chunk({ChunkKind::end}) && last != encode_chunk({ChunkKind::cut})) {
    throw Error("is truncated, or damaged at its end; copy or record it again");
  }
}

std::optional<Chunk> TraceReader::next() {
  Fields fields{};
  const std::string head = file_.read(sizeof fields);
  if (head.empty() && may_end_) return std::nullopt;
  if (head.size() < sizeof fields) throw Truncated();
  std::memcpy(fields.data(), head.data(), sizeof fields);

  const std::size_t size = le32toh(fields[2]);
  const auto kind = static_cast<ChunkKind>(le32toh(fields[0]));
  if (size > largest_payload(kind)) throw Damaged("an impossible size");
  Chunk chunk{kind, le32toh(fields[1]), file_.read(size)};
  if (chunk.payload.size() < size) throw Truncated();
  if (fields_of(chunk) != fields) throw Damaged("a wrong checksum");
  may_end_ = is_final(chunk.kind);
  return chunk;
}

bool seal_trace(const std::string& path) {
  std::size_t last_start = 0;
  std::size_t whole_size = header_size;
  try {
    for (TraceReader reader(path); const std::optional<Chunk> chunk = reader.next();) {
      last_start = std::exchange(whole_size, whole_size + sizeof(Fields) + chunk->payload.size());
    }
    return true;
  } catch (const FileError&) {
    throw;
  } catch (const Error&) {
    if (last_start <= header_size) return false;
  }
  const std::string cut = encode_chunk({ChunkKind::cut});
  try {
    replace_end_of_file(path, whole_size, cut);
  } catch (const FileError&) {
    replace_end_of_file(path, last_start, cut);
  }
  return true;
}

}  // namespace tbda::format
