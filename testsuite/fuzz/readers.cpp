#include "testsuite/fuzz/readers.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>

#include "runtime/engine/engine.h"
#include "runtime/format/catalog.h"
#include "runtime/format/codec.h"
#include "runtime/format/compression.h"
#include "runtime/format/header.h"
#include "runtime/format/merge.h"
#include "runtime/format/packed_events.h"
#include "runtime/format/trace.h"

namespace tbda::fuzz {
namespace {

using namespace format;

std::string fixture(const char* name) {
  const char* testsuite = std::getenv("TESTSUITE");
  return std::string(testsuite != nullptr ? testsuite : "testsuite") + "/fixtures/" + name;
}

std::string content_of(std::string_view frame) { return take_decompressed(frame, SIZE_MAX); }

/// What a reader accepts must also survive being merged, written and read again.
void read_profile_bytes(std::string_view bytes) {
  const Profile profile = decode_profile(bytes);
  Merger merger;
  merger.add(profile);
  merger.add(profile);
  decode_profile(encode_profile(merger.result()));
}

void read_trace_bytes(std::string_view bytes) {
  static const int file = memfd_create("trace", MFD_CLOEXEC);
  static const std::string path = "/proc/self/fd/" + std::to_string(file);
  replace_end_of_file(path, 0, bytes);
  for (TraceReader reader(path); reader.next();) continue;
}

/// A size or a count may be huge in a real run too, and then only takes long.
void keep_short(std::vector<abi::Word>& records) {
  constexpr abi::Word bound = 1 << 10;
  for (std::size_t at = 0; at < records.size(); at += 1 + operand_count(abi::op_of(records[at]))) {
    const abi::Op op = abi::op_of(records[at]);
    if (op == abi::Op::sweep) records[at + 1] %= bound;
    if (op == abi::Op::access_bytes || op == abi::Op::allocate || op == abi::Op::adopt ||
        op == abi::Op::shared) {
      records[at + 2] %= bound;
    }
    if (op == abi::Op::reallocate) records[at + 3] %= bound;
  }
}

void read_events(std::string_view bytes) {
  static const Catalog catalog = [] {
    Catalog functions;
    functions.add(read_file(fixture("v1.notes")));
    return functions;
  }();
  std::vector<abi::Word> records = unpack_events(compress(bytes));
  keep_short(records);
  engine::Engine engine([](std::uint32_t number) { return catalog.find(number); });
  engine.consume(records);
  Merger().add(engine.profile());
}

void read_layer(Layer layer, std::string_view bytes) {
  switch (layer) {
    case Layer::profile_file:
      return read_profile_bytes(bytes);
    case Layer::notes_section:
      decode_unit(bytes);
      return;
    case Layer::trace_file:
      return read_trace_bytes(bytes);
    case Layer::profile_content:
      return read_profile_bytes(header(Content::profile) + compress(bytes));
    case Layer::notes_content:
      return read_layer(Layer::notes_section, header(Content::notes) + compress(bytes));
    case Layer::events:
      return read_events(bytes);
  }
}

std::string input(Layer layer, const std::string& bytes) {
  return static_cast<char>(layer) + bytes;
}

}  // namespace

bool read_input(std::string_view input) {
  if (input.empty() || static_cast<Layer>(input.front()) > Layer::last) return false;
  try {
    read_layer(static_cast<Layer>(input.front()), input.substr(1));
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::vector<std::string> good_inputs() {
  const std::string profile = read_file(fixture("v1.tbda"));
  const std::string notes = read_file(fixture("v1.notes"));
  std::vector<std::string> inputs{
      input(Layer::profile_file, profile), input(Layer::notes_section, notes),
      input(Layer::trace_file, read_file(fixture("v1.trace"))),
      input(Layer::profile_content, content_of(profile.substr(header_size))),
      input(Layer::notes_content, content_of(notes.substr(header_size)))};
  for (TraceReader reader(fixture("v1.trace")); const auto chunk = reader.next();) {
    if (chunk->kind == ChunkKind::events) {
      inputs.push_back(input(Layer::events, content_of(chunk->payload)));
    }
  }
  return inputs;
}

}  // namespace tbda::fuzz
