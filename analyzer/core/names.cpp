#include "analyzer/core/names.h"

namespace tbda::graph {

std::string_view name_of(format::Dependence kind) { return pick(kind, "flow", "anti", "output"); }

std::string_view name_of(format::LoopForm form) {
  return pick(form, "for", "while", "do-while", "goto", "implicit");
}

std::string_view name_of(format::Pairs pairs) { return pick(pairs, "direct", "all"); }

std::string_view direction(std::int64_t minimum, std::int64_t maximum) {
  if (minimum > 0) return "<";
  if (maximum < 0) return ">";
  if (minimum == 0) return maximum == 0 ? "=" : "<=";
  return maximum == 0 ? ">=" : "*";
}

std::vector<std::string_view> directions(const format::Edge& edge) {
  std::vector<std::string_view> result;
  result.reserve(edge.minimum.size());
  for (std::size_t entry = 0; entry < edge.minimum.size(); ++entry) {
    result.push_back(direction(edge.minimum[entry], edge.maximum[entry]));
  }
  return result;
}

}  // namespace tbda::graph
