#include "analyzer/recording/replay.h"

#include <filesystem>
#include <map>

#include "analyzer/core/progress.h"
#include "runtime/engine/engine.h"
#include "runtime/format/catalog.h"
#include "runtime/format/merge.h"
#include "runtime/format/packed_events.h"
#include "runtime/format/trace.h"
#include "runtime/races/dispatcher.h"

namespace tbda::recording {
namespace {

using format::ChunkKind;

class Replay {
 public:
  explicit Replay(format::Pairs pairs) : pairs_(pairs) {
    format::Profile nothing;
    nothing.pairs = pairs;
    merger_.add(nothing);
  }

  void take(const format::Chunk& chunk) {
    switch (chunk.kind) {
      case ChunkKind::process:
        return end_process();
      case ChunkKind::unit:
        catalog_.add(chunk.payload);
        return;
      case ChunkKind::events:
        return analysis_of(chunk.stream).consume(format::unpack_events(chunk.payload));
      case ChunkKind::stream_end:
        return end_stream(chunk.stream);
      case ChunkKind::gap:
        return merger_.add_gap(chunk.payload);
      case ChunkKind::end:
        return;
      case ChunkKind::cut:
        while (!streams_.empty()) end_stream(streams_.begin()->first, true);
        return merger_.add_gap("the trace ends early: a process was killed, or the disk was full");
    }
    throw Damaged("an unknown kind of chunk");
  }

  format::Profile finish() {
    end_process();
    return merger_.result();
  }

 private:
  struct Analysis {
    Analysis(const engine::FunctionLookup& lookup, const engine::Options& options)
        : engine(lookup, options), dispatcher(lookup, options) {}

    void consume(std::span<const abi::Word> records) {
      dispatcher.check(records);
      engine.consume(dispatcher.sift(records));
    }

    engine::Engine engine;
    races::Dispatcher dispatcher;
  };

  Analysis& analysis_of(std::uint32_t stream) {
    const auto lookup = [this](std::uint32_t number) { return catalog_.find(number); };
    return streams_.try_emplace(stream, lookup, engine::Options{.pairs = pairs_}).first->second;
  }

  void end_stream(std::uint32_t stream, bool is_cut_short = false) {
    if (const auto ended = streams_.extract(stream)) {
      merger_.add(ended.mapped().engine.profile(is_cut_short));
      ended.mapped().dispatcher.add_to(merger_);
    }
  }

  void end_process() {
    while (!streams_.empty()) end_stream(streams_.begin()->first);
    for (const format::Function& function : catalog_.functions()) merger_.add(function);
    catalog_ = {};
  }

  format::Pairs pairs_;
  format::Merger merger_;
  format::Catalog catalog_;
  std::map<std::uint32_t, Analysis> streams_;
};

}  // namespace

void read_trace(const std::string& trace, const std::string& activity,
                const std::function<void(const format::Chunk&)>& take) {
  std::error_code is_pipe;
  const std::uintmax_t size = std::filesystem::file_size(trace, is_pipe);
  Progress progress(activity, is_pipe ? 0 : size);
  format::TraceReader reader(trace);
  reader.check_end();
  while (const auto chunk = reader.next()) {
    take(*chunk);
    progress.advance(chunk->payload.size());
  }
}

format::Profile replay(const std::string& trace, format::Pairs pairs) {
  return format::naming(trace, [&] {
    Replay replay(pairs);
    read_trace(trace, "analyzing", [&](const format::Chunk& chunk) { replay.take(chunk); });
    return replay.finish();
  });
}

}  // namespace tbda::recording
