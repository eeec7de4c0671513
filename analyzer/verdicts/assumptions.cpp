#include "analyzer/verdicts/assumptions.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "analyzer/render/text.h"

namespace tbda::report {
namespace {

struct AssumptionKind {
  std::string_view words;  // of the proof's, by which it is known
  std::string_view breaking_input;
};

/// The first that matches counts.
constexpr std::array<AssumptionKind, 13> assumption_kinds{{
    {"input or output", "reaches that input or output"},
    {"its iterations are independent", "makes one iteration use what another writes"},
    {"do not overlap", "makes them share memory"},
    {"no iteration touches an element",
     "leads two iterations to one element, as by a repeated index,"},
    {"lead to different places", "gives two iterations the same pointer"},
    {"the last iteration sets", "makes the last iteration skip the assignment"},
    {"no two iterations set", "makes two of them set it"},
    {"stays the same", "makes the loop overwrite that value"},
    {" reads ", "makes an iteration read it before writing it"},
    {"no NaN", "holds a NaN"},
    {"wraps around", "is large enough for that integer to overflow"},
    {"fits into the type", "is large enough for the counter to overflow"},
    {"", "makes this untrue"},
}};

std::size_t kind_of_assumption(std::string_view assumption) {
  const auto matches = [&](const AssumptionKind& kind) {
    return assumption.find(kind.words) != std::string_view::npos;
  };
  return std::ranges::find_if(assumption_kinds, matches) - assumption_kinds.begin();
}

}  // namespace

std::vector<std::string> explain_assumptions(const openmp::Directive& directive) {
  if (directive.evidence != openmp::Evidence::observed) return {};
  std::map<std::size_t, std::vector<std::string_view>> by_kind;
  for (const std::string& assumption : directive.assumptions)
    by_kind[kind_of_assumption(assumption)].push_back(assumption);
  std::vector<std::string> sentences{
      "Observed means that the directive was right for the profiled input, but is not proved."};
  for (const auto& [kind, assumptions] : by_kind) {
    const std::size_t more = assumptions.size() - 1;
    sentences.push_back(printable(
        fmt::format("It assumes that {}{}. An input that {} would break it.", assumptions.front(),
                    more > 0 ? fmt::format(" (and {} more like this)", more) : "",
                    assumption_kinds.at(kind).breaking_input)));
  }
  return sentences;
}

}  // namespace tbda::report
