#include "runtime/format/compression.h"

#include <zstd.h>

#include <memory>
#include <new>

#include "runtime/format/error.h"

namespace tbda::format {

std::string compress(std::string_view bytes, Effort effort) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> zstd(ZSTD_createCCtx(), ZSTD_freeCCtx);
  if (!zstd) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(zstd.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setParameter(zstd.get(), ZSTD_c_compressionLevel, static_cast<int>(effort));

  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const std::size_t size =
      ZSTD_compress2(zstd.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();  // the only failure left, given the bound
  frame.resize(size);
  return frame;
}

// Streams, so that memory follows the real content and not the size that a frame claims.
std::string take_decompressed(std::string_view& bytes, std::size_t most) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!zstd) throw std::bad_alloc();

  std::string content;
  ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
  for (std::size_t wanted = 1; wanted != 0;) {
    const std::size_t done = content.size();
    content.resize(done + ZSTD_DStreamOutSize());
    ZSTD_outBuffer output{content.data(), content.size(), done};
    wanted = ZSTD_decompressStream(zstd.get(), &output, &input);
    if (ZSTD_isError(wanted) != 0) throw Damaged(ZSTD_getErrorName(wanted));
    // Zeros read as empty blocks, of which there could be no end.
    if (input.pos > ZSTD_compressBound(output.pos) + 4 * ZSTD_DStreamInSize()) {
      throw Damaged("blocks that hold nothing");
    }
    if (wanted != 0 && input.pos == input.size && output.pos < output.size) throw Truncated();
    if (output.pos > most) throw Damaged("an impossible size");
    content.resize(output.pos);
  }
  bytes.remove_prefix(input.pos);
  return content;
}

}  // namespace tbda::format
