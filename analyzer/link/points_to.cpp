// Andersen's analysis ("Program analysis and specialization for the C programming language", 1994),
// with fields. A pointer's value is an object and a set of offsets into it, and the order of
// statements plays no part. Values are passed along edges until nothing changes; loads, stores and
// indirect calls add edges as their addresses become known.
//
//   mesh.x = malloc(n);         the cell (mesh, 0..8) gets (first allocation, 0)
//   mesh.y = malloc(n);         the cell (mesh, 8..16) gets (second allocation, 0)
//   smooth(&mesh);              m gets (mesh, 0)
//   ... m->x[i] = m->y[j]       so these two are apart
//
// One object, the outside, stands for all that unseen code has or is given. A small function that
// allocates is analysed anew for each call, or all that `xmalloc` returns would be one object.
#include "analyzer/link/points_to.h"

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_set>
#include <utility>

#include "analyzer/link/offsets.h"
#include "analyzer/link/program.h"

namespace tbda::link {
namespace {

using format::outside_node;
using FlowKind = format::PointerFlow::Kind;

constexpr Index outside_object = 0;
constexpr Index outside_value = 0;
constexpr std::size_t max_offsets = 256;  // that are told apart in one object
constexpr std::size_t max_allocator_flows = 60;
constexpr int max_allocator_depth = 3;

// Beyond so many values in all nodes together, the analysis gives up and knows nothing.
constexpr std::size_t max_values = 20'000'000;

/// The method that a thunk of the C++ ABI leads to, or nothing.
std::string target_of_thunk(const std::string& symbol) {
  const bool is_thunk =
      symbol.starts_with("_ZTh") || symbol.starts_with("_ZTv") || symbol.starts_with("_ZTc");
  const std::size_t name = is_thunk ? symbol.find_first_of("NZ", 4) : std::string::npos;
  return name != std::string::npos ? "_Z" + symbol.substr(name) : "";
}

}  // namespace

class PointsTo::Solver {
 public:
  Solver(const Program& program, PointsTo& result) : program_(program), result_(result) {}

  void solve() {
    nodes_.resize(3);
    add_value(from_outside, location(new_object(), anywhere));
    escape(outside_object);
    const Index count = program_.functions().size();
    result_.first_nodes_.resize(count);
    for (Index function = 0; function < count; ++function) add_instance(function);
    for (Index function = 0; function < count; ++function) {
      add_calls(function, result_.first_nodes_[function][0], 0);
      add_exposed(function);
    }
    while (!pending_.empty() && values_ <= max_values) propagate();
    result_.targets_.resize(nodes_.size());
    for (Index node = 0; node < nodes_.size() && pending_.empty(); ++node) {
      for (const Index value : nodes_[node].values)
        result_.targets_[node].push_back(
            {locations_[value].first, locations_[value].second == Offsets{}});
    }
  }

 private:
  // The outside node of the notes is two here, so that what escapes does not also come back by
  // name.
  static constexpr Index from_outside = 0;
  static constexpr Index to_outside = 1;
  static constexpr Index shown = 2;  // unseen code may point there, but finds no pointer

  struct Call {
    const format::PointerCall* note;
    Index first;  // node of its function's instance
  };

  struct Node {
    std::unordered_set<Index> values;
    std::vector<Index> fresh;                // those that have not been passed on yet
    std::vector<format::PointerFlow> flows;  // that depend on it
    std::vector<Call> calls;                 // that go through it
  };

  struct Object {
    std::string symbol;
    bool has_escaped = false;
    std::map<Offsets, Index> locations;
    std::map<ByteSpan, Index> stored;  // nodes
    std::map<ByteSpan, Index> loaded;
  };

  const format::Pointers& notes(Index function) const {
    return program_.functions()[function].openmp.pointers;
  }

  static Index source(Index first, Index node) {
    return node == none ? none : node == outside_node ? from_outside : first + node;
  }
  static Index sink(Index first, Index node) {
    return node == outside_node ? to_outside : source(first, node);
  }

  Index new_object() {
    objects_.emplace_back();
    result_.facts_.emplace_back();
    return objects_.size() - 1;
  }

  Index global(const std::string& symbol) {
    const auto [found, is_new] = globals_.try_emplace(symbol);
    if (is_new) found->second = new_object();
    objects_[found->second].symbol = symbol;
    return found->second;
  }

  Index location(Index object, Offsets offsets) {
    std::map<Offsets, Index>& known = objects_[object].locations;
    const std::int64_t size = result_.facts_[object].size;
    const bool is_within =
        offsets.stride != 0 || (offsets.first >= 0 && (offsets.first < size || size == 0));
    const bool has_room = known.contains(offsets) || known.size() < max_offsets;
    if (object == outside_object || !is_within || !has_room) offsets = anywhere;
    const auto [found, is_new] = known.try_emplace(offsets, locations_.size());
    if (is_new) locations_.emplace_back(object, offsets);
    return found->second;
  }

  /// Returns its first node.
  Index add_instance(Index function) {
    const format::Pointers& pointers = notes(function);
    const Index first = nodes_.size();
    result_.first_nodes_[function].push_back(first);
    nodes_.resize(first + pointers.nodes);
    for (format::PointerFlow flow : pointers.flows) {
      if (flow.kind == FlowKind::address) {
        const format::PointerObject& note = pointers.objects[flow.from];
        const Index object = note.symbol.empty() ? new_object() : global(note.symbol);
        Facts& facts = result_.facts_[object];
        facts.size = std::max<std::int64_t>(facts.size, note.size);
        facts.is_size_certain |= note.size > 0 && !note.may_be_longer;
        facts.is_from_malloc = note.is_from_malloc;
        const bool has_other_name = program_.has_other_name(note.symbol);
        if (has_other_name || (note.is_public && program_.is_open())) escape(object);
        add_value(sink(first, flow.to), has_other_name ? outside_value : location(object, {}));
        continue;
      }
      flow.to = flow.kind == FlowKind::store ? source(first, flow.to) : sink(first, flow.to);
      flow.from = source(first, flow.from);
      add_flow(flow);
    }
    return first;
  }

  bool is_allocator(Index function, int depth) const {
    const format::Pointers& pointers = notes(function);
    if (depth >= max_allocator_depth || pointers.flows.size() > max_allocator_flows) return false;
    return std::ranges::any_of(pointers.objects, &format::PointerObject::is_allocated) ||
           std::ranges::any_of(pointers.calls, [&](const format::PointerCall& call) {
             const Index callee = program_.callee(call.symbol);
             return call.result != none && callee != none && is_allocator(callee, depth + 1);
           });
  }

  void add_calls(Index function, Index first, int depth) {
    for (const format::PointerCall& note : notes(function).calls) {
      if (note.is_modelled && !program_.replaces(note.symbol)) continue;
      const Index target = source(first, note.target);
      if (target == none) {
        add_call({&note, first}, note.symbol, depth);
        continue;
      }
      nodes_[target].calls.push_back({&note, first});
      for (const Index value : values_of(target)) add_indirect_call({&note, first}, value);
    }
  }

  void add_indirect_call(const Call& call, Index value) {
    const Index object = locations_[value].first;
    const bool is_abstract = objects_[object].symbol == "__cxa_pure_virtual";
    if (is_abstract || !indirect_calls_.emplace(call.note, call.first, object).second) return;
    add_call(call, objects_[object].symbol, max_allocator_depth);
    if (program_.callee(objects_[object].symbol) != none) return;
    expose(target_of_thunk(objects_[object].symbol));
  }

  void add_call(const Call& call, const std::string& symbol, int depth) {
    const auto& [note, first] = call;
    for (const Index callee : program_.definitions(symbol)) {
      const bool is_copied = is_allocator(callee, depth);
      const Index theirs = is_copied ? add_instance(callee) : result_.first_nodes_[callee][0];
      if (is_copied) add_calls(callee, theirs, depth + 1);
      const std::vector<Index>& parameters = notes(callee).parameters;
      for (std::size_t i = 0; i < note->arguments.size(); ++i) {
        connect(source(first, note->arguments[i]),
                i < parameters.size() ? sink(theirs, parameters[i]) : to_outside);
      }
      connect(source(theirs, notes(callee).result), sink(first, note->result));
    }
    if (program_.callee(symbol) != none) return;
    for (std::size_t i = 0; i < note->arguments.size(); ++i)
      give_away(source(first, note->arguments[i]),
                i < note->reaches.size() ? note->reaches[i] : format::whole_object);
    connect(from_outside, sink(first, note->result));
  }

  void give_away(Index pointer, std::uint64_t reach) {
    if (reach > INT64_MAX) return connect(pointer, to_outside);
    connect(pointer, shown);
    if (pointer == none || reach == 0) return;
    add_flow({FlowKind::store, pointer, from_outside, 0, std::int64_t(reach)});
  }

  void add_exposed(Index function) {
    if (program_.is_open() && program_.functions()[function].openmp.is_public) expose(function);
    for (const std::string& symbol : notes(function).exposed) expose(symbol);
  }

  void expose(const std::string& symbol) {
    for (const Index function : program_.definitions(symbol)) expose(function);
  }

  void expose(Index function) {
    const Index first = result_.first_nodes_[function][0];
    for (const Index parameter : notes(function).parameters)
      connect(from_outside, sink(first, parameter));
    connect(source(first, notes(function).result), to_outside);
  }

  void escape(Index object) {
    if (std::exchange(objects_[object].has_escaped, true)) return;
    result_.facts_[object].is_shown = true;
    expose(objects_[object].symbol);
    expose(target_of_thunk(objects_[object].symbol));
    connect(from_outside, cell(object, {anywhere}, true));
    connect(cell(object, {anywhere}, false), to_outside);
  }

  /// The node for what is stored into, or loaded from, those bytes.
  Index cell(Index object, const ByteSpan& bytes, bool is_store) {
    Object& cells = objects_[object];
    const auto [found, is_new] =
        (is_store ? cells.stored : cells.loaded).try_emplace(bytes, nodes_.size());
    const Index node = found->second;
    if (!is_new) return node;
    nodes_.emplace_back();
    for (const auto& [other_bytes, other] : is_store ? cells.loaded : cells.stored) {
      if (bytes.meets(other_bytes)) connect(is_store ? node : other, is_store ? other : node);
    }
    return node;
  }

  void connect(Index from, Index to) {
    if (from != none && to != none && edges_.insert(std::uint64_t{from} << 32 | to).second)
      add_flow({FlowKind::copy, to, from});
  }

  void add_flow(const format::PointerFlow& flow) {
    const Index trigger = flow.kind == FlowKind::store ? flow.to : flow.from;
    nodes_[trigger].flows.push_back(flow);
    for (const Index value : values_of(trigger)) apply(flow, value);
  }

  std::vector<Index> values_of(Index node) const {
    return {nodes_[node].values.begin(), nodes_[node].values.end()};
  }

  /// Whether the node holds a value that stands for this one too.
  bool is_covered(const Node& node, Index value) const {
    const Index object = locations_[value].first;
    const auto widest = objects_[object].locations.find(anywhere);
    return (objects_[object].has_escaped && node.values.contains(outside_value)) ||
           (widest != objects_[object].locations.end() && node.values.contains(widest->second));
  }

  void add_value(Index node, Index value) {
    if (is_covered(nodes_[node], value) || !nodes_[node].values.insert(value).second) return;
    ++values_;
    if (nodes_[node].fresh.empty()) pending_.push_back(node);
    nodes_[node].fresh.push_back(value);
  }

  void apply(const format::PointerFlow& flow, Index value) {
    const auto [object, start] = locations_[value];
    if (flow.kind == FlowKind::copy) {
      const bool stays = flow.offset == 0 && flow.size == 0;
      return add_value(flow.to,
                       stays ? value : location(object, start + Offsets{flow.offset, flow.size}));
    }
    if (object == outside_object) {
      return flow.kind == FlowKind::load ? connect(from_outside, flow.to)
                                         : connect(flow.from, to_outside);
    }
    const Index node =
        cell(object, {start + Offsets{flow.offset}, flow.size}, flow.kind == FlowKind::store);
    flow.kind == FlowKind::load ? connect(node, flow.to) : connect(flow.from, node);
  }

  void propagate() {
    const Index node = pending_.front();
    pending_.pop_front();
    for (const Index value : std::exchange(nodes_[node].fresh, {})) {
      if (node == to_outside) escape(locations_[value].first);
      if (node == shown) result_.facts_[locations_[value].first].is_shown = true;
      for (const Call& call : nodes_[node].calls) add_indirect_call(call, value);
      // NOLINTNEXTLINE(modernize-loop-convert): the flows may grow meanwhile
      for (std::size_t at = 0; at < nodes_[node].flows.size(); ++at)
        apply(format::PointerFlow(nodes_[node].flows[at]), value);
    }
  }

  const Program& program_;
  PointsTo& result_;
  std::deque<Node> nodes_;
  std::deque<Object> objects_;
  std::vector<std::pair<Index, Offsets>> locations_;  // the values: objects and offsets
  std::map<std::string, Index> globals_;
  std::unordered_set<std::uint64_t> edges_;
  std::set<std::tuple<const format::PointerCall*, Index, Index>>
      indirect_calls_;  // with their objects
  std::deque<Index> pending_;
  std::size_t values_ = 0;
};

PointsTo::PointsTo(const Program& program) { Solver(program, *this).solve(); }

std::vector<PointsTo::Target> PointsTo::targets_of(const Pointer& pointer) const {
  if (pointer.node == none) return {};
  if (pointer.node == outside_node) return {{outside_object, false}};
  std::vector<Target> all;
  for (const Index first : first_nodes_[pointer.function])
    std::ranges::copy(targets_[first + pointer.node], std::back_inserter(all));
  return all;
}

std::set<Index> PointsTo::objects_of(const std::set<Pointer>& pointers) const {
  std::set<Index> objects;
  for (const Pointer& pointer : pointers) {
    const std::vector<Target> targets = targets_of(pointer);
    if (targets.empty()) return {};
    for (const Target& target : targets) objects.insert(target.object);
  }
  return objects;
}

bool PointsTo::starts_object(const Pointer& pointer) const {
  const std::vector<Target> targets = targets_of(pointer);
  return !targets.empty() && std::ranges::all_of(targets, &Target::is_start);
}

bool PointsTo::starts_allocation(const Pointer& pointer) const {
  return starts_object(pointer) &&
         std::ranges::all_of(targets_of(pointer), [&](const Target& target) {
           return facts_[target.object].is_from_malloc;
         });
}

std::uint64_t PointsTo::most_bytes_behind(const Pointer& pointer) const {
  std::int64_t most = 0;
  for (const Target& target : targets_of(pointer)) {
    if (!target.is_start || !facts_[target.object].is_size_certain) return 0;
    most = std::max(most, facts_[target.object].size);
  }
  return most;
}

bool PointsTo::are_apart(const std::set<Pointer>& some, const std::set<Pointer>& others) const {
  const std::set<Index> first = objects_of(some);
  const std::set<Index> second = objects_of(others);
  const auto reaches = [&](const std::set<Index>& from, const std::set<Index>& to) {
    return std::ranges::any_of(to, [&](Index object) {
      return from.contains(object) || (facts_[object].is_shown && from.contains(outside_object));
    });
  };
  return !first.empty() && !second.empty() && !reaches(first, second) && !reaches(second, first);
}

}  // namespace tbda::link
