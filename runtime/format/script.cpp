#include "runtime/format/script.h"

#include <algorithm>
#include <cstring>

#include "runtime/format/validate.h"

namespace tbda::format {
namespace {

using abi::Word;

// Each word is its operand, and then its constant in the machine's byte order.
constexpr char end_of_script = -1;

constexpr std::size_t piece_words = 8192;

}  // namespace

std::string encode_scripts(std::span<const Script> scripts) {
  std::string bytes;
  for (const Script& script : scripts) {
    for (const ScriptWord& word : script) {
      bytes += static_cast<char>(word.operand);
      bytes.append(reinterpret_cast<const char*>(&word.constant), sizeof(Word));
    }
    bytes += end_of_script;
  }
  return bytes;
}

std::vector<Script> decode_scripts(std::string_view bytes) {
  std::vector<Script> scripts;
  for (; !bytes.empty(); bytes.remove_prefix(1)) {
    Script& script = scripts.emplace_back();
    for (; bytes.front() != end_of_script; bytes.remove_prefix(1 + sizeof(Word))) {
      require(bytes.size() > 1 + sizeof(Word), "script");
      script.push_back({0, static_cast<std::uint8_t>(bytes.front())});
      std::memcpy(&script.back().constant, &bytes[1], sizeof(Word));
    }
  }
  return scripts;
}

const Script& ScriptExpander::prepare(Word head) {
  const std::uint32_t number = abi::script_number(head);
  const Script* script = lookup_ ? lookup_(number) : nullptr;
  require(script != nullptr, "script");
  Prepared prepared{head, *script};
  for (ScriptWord& word : prepared.words) {
    require(word.operand < abi::record_size(head), "script");
    if (word.operand == 0) word.constant -= head;
  }
  if (number >= prepared_.size()) prepared_.resize(number + 1);
  events_.resize(std::max(events_.size(), piece_words + script->size()));
  return (prepared_[number] = std::move(prepared)).words;
}

ScriptExpander::Piece ScriptExpander::expand(std::span<const Word> records) {
  events_.resize(std::max<std::size_t>(events_.size(), piece_words + abi::max_operands));
  std::size_t taken = 0;
  std::size_t size = 0;
  while (taken < records.size() && size < piece_words) {
    const Word* record = &records[taken];
    const Word head = *record;
    const std::size_t length = abi::record_size(head);
    require(length > 0 && length <= records.size() - taken, "event");
    taken += length;
    if (abi::op_of(head) != abi::Op::script) {
      for (std::size_t at = 0; at < length; ++at) events_[size++] = record[at];
      continue;
    }
    const std::uint32_t number = abi::script_number(head);
    const bool is_prepared = number < prepared_.size() && prepared_[number].head == head;
    const Script& script = is_prepared ? prepared_[number].words : prepare(head);
    Word* event = &events_[size];
    for (const ScriptWord& word : script) *event++ = word.constant + record[word.operand];
    size += script.size();
  }
  return {{events_.data(), size}, taken};
}

}  // namespace tbda::format
