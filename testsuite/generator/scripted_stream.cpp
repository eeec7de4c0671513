#include "testsuite/generator/scripted_stream.h"

#include <map>
#include <utility>

namespace tbda::generator {

ScriptedStream with_scripts(const Stream& stream, std::size_t longest) {
  using abi::Op;
  using abi::Word;
  constexpr Word nearby = 16;
  ScriptedStream scripted;
  std::map<std::vector<std::pair<Word, std::uint8_t>>, std::uint32_t> numbers;
  std::vector<std::pair<Word, std::uint8_t>> script;
  Record joined{0};
  std::size_t count = 0;
  for (const Record& record : stream.records) {
    script.emplace_back(record[0], 0);
    for (const Word operand : std::span(record).subspan(1)) {
      if (joined.size() == 1 || operand - joined.back() >= nearby) joined.push_back(operand);
      script.emplace_back(operand - joined.back(), joined.size() - 1);
    }
    const Op op = abi::op_of(record[0]);
    const bool ends_stretch = op == Op::loop_enter || op == Op::loop_next || ++count == longest ||
                              joined.size() + abi::max_operands > abi::max_script_operands;
    if (!ends_stretch && &record != &stream.records.back()) continue;

    const auto [entry, is_new] = numbers.try_emplace(std::exchange(script, {}), numbers.size());
    if (is_new) {
      format::Script& words = scripted.scripts.emplace_back();
      for (const auto& [constant, operand] : entry->first) words.push_back({constant, operand});
    }
    joined[0] = abi::head(Op::script, abi::script_index(entry->second, joined.size() - 1));
    scripted.records.push_back(std::exchange(joined, {0}));
    count = 0;
  }
  return scripted;
}

}  // namespace tbda::generator
