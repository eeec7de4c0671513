#include "analyzer/diff/matching.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <set>
#include <unordered_map>

namespace tbda::analysis {
namespace {

using format::Index;
using format::none;
using graph::LoopId;

using Traits = std::multiset<std::string>;

struct Sketch {
  LoopId id = 0;
  std::string file;  // without its folder, which differs between checkouts
  std::string function;
  std::string symbol;
  Traits names = {};   // what it reads, writes, calls and steps
  Traits layout = {};  // where in its text it does so
};

void add_trait(const format::Function& function, const format::Place& place,
               const std::string& verb, const std::string& name,
               std::map<Index, Sketch>& sketches) {
  for (Index at = place.loop; at != none; at = function.loops[at].parent) {
    Sketch& sketch = sketches[at];
    const std::string action = (at == place.loop ? "" : "inner ") + verb;
    const format::Location& loop = function.loops[at].location;
    sketch.names.insert(std::string(action).append(" ").append(name));
    if (place.inlined_call != none) continue;
    sketch.layout.insert(action + " at " + std::to_string(place.location.line - loop.line) + ":" +
                         std::to_string(place.location.column - loop.column));
  }
}

std::vector<Sketch> sketch_loops(const graph::Program& program) {
  std::map<Index, std::map<Index, Sketch>> by_function;
  std::vector<Sketch> sketches;
  for (const LoopId id : program.listed_loops()) {
    const graph::Loop& loop = program.loop(id);
    const format::Function& function = program.function(loop.function);
    const auto [entry, is_new] = by_function.try_emplace(loop.function);
    if (is_new) {
      for (const format::Reference& each : function.references) {
        add_trait(function, each.place, each.is_write ? "write" : "read", each.variable,
                  entry->second);
      }
      for (const format::Call& call : function.calls) {
        add_trait(function, call.place, "call", call.callee, entry->second);
      }
    }
    Sketch& sketch = sketches.emplace_back(std::move(entry->second[loop.index]));
    sketch.id = id;
    sketch.file = std::filesystem::path(loop.position.file->name).filename();
    sketch.function = function.name;
    sketch.symbol = function.symbols.front();
    for (const std::string& name : function.loops[loop.index].inductions) {
      sketch.names.insert("step " + name);
    }
  }
  return sketches;
}

/// The share of their traits that they have in common.
double likeness(const Traits& a, const Traits& b) {
  std::vector<std::string_view> common;
  std::ranges::set_intersection(a, b, std::back_inserter(common));
  const std::size_t all = a.size() + b.size();
  return all == 0 ? 1 : 2.0 * static_cast<double>(common.size()) / static_cast<double>(all);
}

class Matcher {
 public:
  Matcher(const graph::Program& before, const graph::Program& after)
      : before_(sketch_loops(before)), after_(sketch_loops(after)) {}

  /// Among the unmatched loops with equal keys: those most alike in these traits first, then those
  /// most alike in layout, then in their order.
  void match(const std::function<std::string(const Sketch&)>& key, Traits Sketch::*traits,
             double least_likeness) {
    std::unordered_map<std::string, std::vector<const Sketch*>> candidates;
    for (const Sketch& old : before_) {
      if (!taken_.contains(old.id)) candidates[key(old)].push_back(&old);
    }
    std::vector<std::tuple<double, double, LoopId, LoopId>> pairs;
    for (const Sketch& loop : after_) {
      if (matches_.contains(loop.id)) continue;
      for (const Sketch* old : candidates[key(loop)]) {
        const double alike = likeness(old->*traits, loop.*traits);
        if (alike < least_likeness) continue;
        pairs.emplace_back(-alike, -likeness(old->layout, loop.layout), loop.id, old->id);
      }
    }
    std::ranges::sort(pairs);
    for (const auto& [first, second, id, old] : pairs) {
      if (!matches_.contains(id) && taken_.insert(old).second) matches_[id] = old;
    }
  }

  std::map<LoopId, LoopId> matches() && { return std::move(matches_); }

 private:
  std::vector<Sketch> before_;
  std::vector<Sketch> after_;
  std::map<LoopId, LoopId> matches_;
  std::set<LoopId> taken_;
};

}  // namespace

std::map<LoopId, LoopId> match_loops(const graph::Program& before, const graph::Program& after) {
  constexpr double somewhat = 0.25;
  constexpr double much = 0.6;
  constexpr double nearly_all = 0.9;
  Matcher matcher(before, after);
  const auto function = [](const Sketch& loop) { return loop.file + '/' + loop.symbol; };
  const auto name = [](const Sketch& loop) { return loop.function; };
  const auto file = [](const Sketch& loop) { return loop.file; };
  matcher.match(function, &Sketch::names, much);
  matcher.match(name, &Sketch::names, much);             // its function has moved
  matcher.match(file, &Sketch::names, nearly_all);       // or has a new name
  matcher.match(function, &Sketch::layout, nearly_all);  // its variables have new names
  matcher.match(function, &Sketch::names, somewhat);
  matcher.match(file, &Sketch::names, much);
  return std::move(matcher).matches();
}

}  // namespace tbda::analysis
