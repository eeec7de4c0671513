// Appends the events of all threads to a trace. The file is open only during a write, since
// programs close and reuse descriptors that they do not know of.
#include <atomic>
#include <mutex>
#include <utility>

#include "runtime/format/header.h"
#include "runtime/format/packed_events.h"
#include "runtime/format/trace.h"
#include "runtime/process/recorder.h"

namespace tbda::process {
namespace {

using format::Chunk;
using format::ChunkKind;

class Tracer final : public Recorder {
 public:
  explicit Tracer(Destination& destination) : destination_(destination) {}

  std::unique_ptr<Consumer> open_stream() override {
    return std::make_unique<Recording>(*this, stream_count_++);
  }

  void add_gap(const std::string& reason) override { write({ChunkKind::gap, 0, reason}); }

  void save(bool is_complete) override {
    if (is_complete) write({ChunkKind::end});
  }

 private:
  class Recording final : public Consumer {
   public:
    Recording(Tracer& owner, std::uint32_t stream) : owner_(owner), stream_(stream) {}

    void consume(std::span<const abi::Word> records) override {
      while (!records.empty()) {
        const auto [events, taken] = expander_.expand(records);
        packer_.add(events);
        if (packer_.is_worth_taking()) write_events();
        records = records.subspan(taken);
      }
    }

    void checkpoint(bool /*is_complete*/) override { write_events(); }

    void close() override {
      write_events();
      owner_.write({ChunkKind::stream_end, stream_});
    }

   private:
    void write_events() {
      if (!packer_.empty()) owner_.write({ChunkKind::events, stream_, packer_.take()});
    }

    Tracer& owner_;
    std::uint32_t stream_;
    format::ScriptExpander expander_{Units::find_script};
    format::EventPacker packer_;
  };

  /// Nothing follows a write that failed, which may have left a part of its chunk.
  void write(const Chunk& chunk) {
    const std::lock_guard lock(mutex_);
    if (std::exchange(has_failed_, true)) return;
    std::string bytes = std::exchange(opening_, "");
    for (const auto notes = Units::all_notes(); unit_count_ < notes.size(); ++unit_count_) {
      bytes += format::encode_chunk({ChunkKind::unit, 0, std::string(notes[unit_count_])});
    }
    format::append_to_file(destination_.path(), bytes + format::encode_chunk(chunk));
    has_failed_ = false;
  }

  Destination& destination_;
  std::atomic<std::uint32_t> stream_count_ = 0;
  std::mutex mutex_;
  std::string opening_ =
      header(format::Content::trace) + format::encode_chunk({ChunkKind::process});
  std::size_t unit_count_ = 0;
  bool has_failed_ = false;
};

}  // namespace

std::unique_ptr<Recorder> make_tracer(Destination& destination) {
  return std::make_unique<Tracer>(destination);
}

}  // namespace tbda::process
