// Andersen's analysis ("Program analysis and specialization for the C programming language", 1994),
// with fields. A pointer's value is an object and an offset into it, and the order of statements
// plays no part. Values are passed along edges until nothing changes; loads and stores add edges
// as their addresses become known.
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

#include "analyzer/link/program.h"

namespace tbda::link {
namespace {

using format::any_offset;
using format::outside_node;
using FlowKind = format::PointerFlow::Kind;

constexpr Index outside_object = 0;
constexpr Index outside_value = 0;
// The offsets that are told apart in one object. One whose size varies is an array.
constexpr std::size_t max_offsets = 256;
constexpr std::size_t max_offsets_in_array = 8;
constexpr std::size_t max_allocator_flows = 60;
constexpr int max_allocator_depth = 3;

// Beyond so many values in all nodes together, the analysis gives up and knows nothing.
constexpr std::size_t max_values = 20'000'000;

struct ByteSpan {
  std::int64_t begin = INT64_MIN;
  std::int64_t end = INT64_MAX;
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the implied 0 for a pointer
  auto operator<=>(const ByteSpan&) const = default;
  bool meets(const ByteSpan& other) const { return begin < other.end && other.begin < end; }
};

std::int64_t moved_by(std::int64_t offset, std::int64_t step) {
  const bool is_known =
      offset != any_offset && step != any_offset && !__builtin_add_overflow(offset, step, &offset);
  return is_known ? offset : any_offset;
}

}  // namespace

class PointsTo::Solver {
 public:
  Solver(const Program& program, PointsTo& result) : program_(program), result_(result) {}

  void solve() {
    nodes_.resize(2);
    add_value(from_outside, location(new_object(), any_offset));
    escape(outside_object);
    const Index count = program_.functions().size();
    result_.first_nodes_.resize(count);
    for (Index function = 0; function < count; ++function) add_instance(function);
    for (Index function = 0; function < count; ++function) {
      add_calls(function, result_.first_nodes_[function][0], 0);
      add_exposed(function);
    }
    while (!pending_.empty() && values_ <= max_values) propagate();
    result_.objects_.resize(nodes_.size());
    for (Index node = 0; node < nodes_.size() && pending_.empty(); ++node) {
      for (const Index value : nodes_[node].values)
        result_.objects_[node].push_back(locations_[value].first);
    }
  }

 private:
  // The outside node of the notes is two here, so that what escapes does not also come back by
  // name.
  static constexpr Index from_outside = 0;
  static constexpr Index to_outside = 1;

  struct Node {
    std::unordered_set<Index> values;
    std::vector<Index> fresh;                // those that have not been passed on yet
    std::vector<format::PointerFlow> flows;  // that depend on it
  };

  struct Object {
    std::int64_t size = 0;
    std::map<std::int64_t, Index> locations;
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
    result_.has_escaped_.push_back(false);
    return objects_.size() - 1;
  }

  Index global(const std::string& symbol) {
    const auto [found, is_new] = globals_.try_emplace(symbol);
    if (is_new) found->second = new_object();
    return found->second;
  }

  Index location(Index object, std::int64_t offset) {
    std::map<std::int64_t, Index>& known = objects_[object].locations;
    const std::int64_t size = objects_[object].size;
    const bool is_within = offset >= 0 && (offset < size || size == 0);
    const bool has_room =
        known.contains(offset) || known.size() < (size != 0 ? max_offsets : max_offsets_in_array);
    if (object == outside_object || !is_within || !has_room) offset = any_offset;
    const auto [found, is_new] = known.try_emplace(offset, locations_.size());
    if (is_new) locations_.emplace_back(object, offset);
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
        objects_[object].size = std::max<std::int64_t>(objects_[object].size, note.size);
        if (note.is_public && program_.is_open()) escape(object);
        add_value(sink(first, flow.to), location(object, 0));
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
    for (const format::PointerCall& call : notes(function).calls) {
      for (const Index callee : program_.definitions(call.symbol)) {
        const bool is_copied = is_allocator(callee, depth);
        const Index theirs = is_copied ? add_instance(callee) : result_.first_nodes_[callee][0];
        if (is_copied) add_calls(callee, theirs, depth + 1);
        const std::vector<Index>& parameters = notes(callee).parameters;
        for (std::size_t i = 0; i < call.arguments.size(); ++i) {
          connect(source(first, call.arguments[i]),
                  i < parameters.size() ? sink(theirs, parameters[i]) : to_outside);
        }
        connect(source(theirs, notes(callee).result), sink(first, call.result));
      }
      if (program_.callee(call.symbol) != none) continue;
      for (const Index argument : call.arguments) connect(source(first, argument), to_outside);
      connect(from_outside, sink(first, call.result));
    }
  }

  void add_exposed(Index function) {
    if (program_.is_open() && program_.functions()[function].openmp.is_public) expose(function);
    for (const std::string& symbol : notes(function).exposed) {
      escape(global(symbol));
      for (const Index callee : program_.definitions(symbol)) expose(callee);
    }
  }

  void expose(Index function) {
    const Index first = result_.first_nodes_[function][0];
    for (const Index parameter : notes(function).parameters)
      connect(from_outside, sink(first, parameter));
    connect(source(first, notes(function).result), to_outside);
  }

  void escape(Index object) {
    if (result_.has_escaped_[object]) return;
    result_.has_escaped_[object] = true;
    connect(from_outside, cell(object, {}, true));
    connect(cell(object, {}, false), to_outside);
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
    Node& trigger = nodes_[flow.kind == FlowKind::store ? flow.to : flow.from];
    trigger.flows.push_back(flow);
    for (const Index value : std::vector(trigger.values.begin(), trigger.values.end()))
      apply(flow, value);
  }

  /// Whether the node holds a value that stands for this one too.
  bool is_covered(const Node& node, Index value) const {
    const Index object = locations_[value].first;
    const auto anywhere = objects_[object].locations.find(any_offset);
    return (result_.has_escaped_[object] && node.values.contains(outside_value)) ||
           (anywhere != objects_[object].locations.end() && node.values.contains(anywhere->second));
  }

  void add_value(Index node, Index value) {
    if (is_covered(nodes_[node], value) || !nodes_[node].values.insert(value).second) return;
    ++values_;
    if (nodes_[node].fresh.empty()) pending_.push_back(node);
    nodes_[node].fresh.push_back(value);
  }

  void apply(const format::PointerFlow& flow, Index value) {
    const auto [object, start] = locations_[value];
    const std::int64_t offset = moved_by(start, flow.offset);
    if (flow.kind == FlowKind::copy)
      return add_value(flow.to, flow.offset == 0 ? value : location(object, offset));
    if (object == outside_object) {
      return flow.kind == FlowKind::load ? connect(from_outside, flow.to)
                                         : connect(flow.from, to_outside);
    }
    ByteSpan bytes;
    if (offset != any_offset) bytes.begin = offset;
    if (flow.size != 0 && moved_by(offset, flow.size) != any_offset) bytes.end = offset + flow.size;
    const Index node = cell(object, bytes, flow.kind == FlowKind::store);
    flow.kind == FlowKind::load ? connect(node, flow.to) : connect(flow.from, node);
  }

  void propagate() {
    const Index node = pending_.front();
    pending_.pop_front();
    for (const Index value : std::exchange(nodes_[node].fresh, {})) {
      if (node == to_outside) escape(locations_[value].first);
      // NOLINTNEXTLINE(modernize-loop-convert): the flows may grow meanwhile
      for (std::size_t at = 0; at < nodes_[node].flows.size(); ++at)
        apply(format::PointerFlow(nodes_[node].flows[at]), value);
    }
  }

  const Program& program_;
  PointsTo& result_;
  std::deque<Node> nodes_;
  std::deque<Object> objects_;
  std::vector<std::pair<Index, std::int64_t>> locations_;  // the values: objects and offsets
  std::map<std::string, Index> globals_;
  std::unordered_set<std::uint64_t> edges_;
  std::deque<Index> pending_;
  std::size_t values_ = 0;
};

PointsTo::PointsTo(const Program& program) { Solver(program, *this).solve(); }

std::set<Index> PointsTo::objects_of(const std::set<Pointer>& pointers) const {
  std::set<Index> objects;
  for (const auto& [function, node] : pointers) {
    if (node == none) return {};
    if (node == outside_node) objects.insert(outside_object);
    bool is_known = node == outside_node;
    for (const Index first : first_nodes_[function]) {
      objects.insert(objects_[first + node].begin(), objects_[first + node].end());
      is_known |= !objects_[first + node].empty();
    }
    if (!is_known) return {};
  }
  return objects;
}

bool PointsTo::are_apart(const std::set<Pointer>& some, const std::set<Pointer>& others) const {
  const std::set<Index> first = objects_of(some);
  const std::set<Index> second = objects_of(others);
  const auto reaches = [&](const std::set<Index>& from, const std::set<Index>& to) {
    return std::ranges::any_of(to, [&](Index object) {
      return from.contains(object) || (has_escaped_[object] && from.contains(outside_object));
    });
  };
  return !first.empty() && !second.empty() && !reaches(first, second) && !reaches(second, first);
}

}  // namespace tbda::link
