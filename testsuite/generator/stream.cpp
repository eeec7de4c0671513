#include "testsuite/generator/stream.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

namespace tbda::generator {
namespace {

using abi::Op;

/// Whether the stream is well-formed without it.
bool is_optional(const Record& record) {
  constexpr std::array needed{Op::loop_enter, Op::loop_done, Op::loop_last, Op::loop_break,
                              Op::enter,      Op::leave,     Op::resume,    Op::region,
                              Op::sweep,      Op::allocate,  Op::release,   Op::reallocate};
  return std::ranges::count(needed, abi::op_of(record[0])) == 0;
}

Stream prefix(Stream stream, std::size_t length) {
  while (length > 0 && abi::op_of(stream.records[length - 1][0]) == Op::range) --length;
  stream.records.resize(length);
  return stream;
}

Stream without_optional(Stream stream, std::size_t start, std::size_t count) {
  const auto first = stream.records.begin() + start;
  const auto last = first + std::min(count, stream.records.size() - start);
  stream.records.erase(std::remove_if(first, last, is_optional), last);
  return stream;
}

/// Drops the loops and activations in which nothing happens.
Stream without_idle(Stream stream) {
  std::vector<Record> kept;
  for (Record& record : stream.records) {
    const Op op = abi::op_of(record[0]);
    const bool ends_loop = op == Op::loop_done || op == Op::loop_last || op == Op::loop_break;
    const Op before = kept.empty() ? Op::repeat : abi::op_of(kept.back()[0]);
    if ((ends_loop && before == Op::loop_enter) || (op == Op::leave && before == Op::enter)) {
      kept.pop_back();
    } else {
      kept.push_back(std::move(record));
    }
  }
  stream.records = std::move(kept);
  return stream;
}

std::string describe(const Record& record) {
  constexpr std::array names{
      "",          "access",    "access_bytes", "scalar", "loop_enter",     "loop_next",
      "loop_done", "loop_last", "loop_break",   "repeat", "call",           "call_indirect",
      "enter",     "leave",     "resume",       "local",  "stack_allocate", "forget",
      "allocate",  "release",   "reallocate",   "region", "parameter",      "range",
      "sweep",     "pause",     "unpause"};
  const std::vector<std::int64_t> operands(record.begin() + 1, record.end());
  return fmt::format("{} {}  {:#x}\n", names.at(static_cast<int>(abi::op_of(record[0]))),
                     static_cast<int>(abi::index_of(record[0])), fmt::join(operands, " "));
}

std::string describe(const format::Reference& reference) {
  const bool is_scalar = reference.storage == format::Storage::scalar;
  return fmt::format("{}{}{}{}", reference.is_write ? "W" : "R", is_scalar ? "-slot" : "",
                     is_scalar ? reference.slot : reference.size, reference.is_step ? "-step" : "");
}

}  // namespace

std::vector<abi::Word> Stream::words() const {
  std::vector<abi::Word> words;
  for (const Record& record : records) words.insert(words.end(), record.begin(), record.end());
  return words;
}

Stream shrink(Stream stream, const std::function<bool(const Stream&)>& fails) {
  int tries_left = 4'000'000 / (stream.records.size() + 1000);
  const auto adopt = [&](Stream smaller) {
    const bool is_better =
        smaller.records.size() < stream.records.size() && --tries_left > 0 && fails(smaller);
    if (is_better) stream = std::move(smaller);
    return is_better;
  };
  for (std::size_t step = stream.records.size() / 2; step > 0; step /= 2) {
    while (step < stream.records.size() && adopt(prefix(stream, stream.records.size() - step))) {
    }
  }
  for (std::size_t step = stream.records.size() / 2; step > 0; step /= 2) {
    for (std::size_t start = 0; start < stream.records.size() && tries_left > 0;) {
      if (!adopt(without_optional(stream, start, step))) start += step;
    }
    adopt(without_idle(stream));
  }
  return stream;
}

std::string listing(const Stream& stream) {
  constexpr std::size_t most_shown = 80;
  const std::span records(stream.records);
  std::string text = fmt::format("{} records:\n", records.size());
  for (const Record& record : records.first(std::min(records.size(), most_shown))) {
    text += describe(record);
  }
  for (const format::Function& function : stream.functions) {
    text += "references of " + function.name + ":";
    for (int index = 0; const format::Reference& reference : function.references) {
      text += fmt::format(" {}={}", index++, describe(reference));
    }
    text += "\n";
  }
  return text;
}

}  // namespace tbda::generator
