// Changes libstdc++'s trees at random. Each node that changes must be one that the runtime's hooks
// named beforehand, and a step must come to the same node in a copy of just the nodes that they
// name.
#include <bit>
#include <cstdio>
#include <random>
#include <set>

#include "runtime/process/stretch.h"

namespace {

using Node = std::_Rb_tree_node_base;
constexpr int size = 200;

struct Tree {
  Node header;
  Node nodes[size];
} tree;

bool is_member[size];
std::set<const void*> named;

bool differs(const Node& a, const Node& b) {
  return a._M_color != b._M_color || a._M_parent != b._M_parent || a._M_left != b._M_left ||
         a._M_right != b._M_right;
}

void insert(Node* node) {
  Node* parent = &tree.header;
  for (Node* at = tree.header._M_parent; at != nullptr;) {
    parent = at;
    at = node < at ? at->_M_left : at->_M_right;
  }
  named = {node};
  __tbda_access_tree_insertion(0, parent, &tree.header);
  _Rb_tree_insert_and_rebalance(parent == &tree.header || node < parent, node, parent, tree.header);
}

void erase(Node* node) {
  named.clear();
  __tbda_access_tree_erasure(0, node, &tree.header);
  _Rb_tree_rebalance_for_erase(node, tree.header);
}

bool steps_on_named_nodes(Node* from, bool is_forward) {
  const auto step = [&] {
    return is_forward ? _Rb_tree_increment(from) : _Rb_tree_decrement(from);
  };
  const Node* to = step();
  named.clear();
  __tbda_access_tree_step(0, from, is_forward);
  const Tree whole = tree;
  for (Node& node : tree.nodes) {
    if (!named.contains(&node)) node = {};
  }
  const bool is_same = step() == to;
  tree = whole;
  return is_same;
}

}  // namespace

void tbda::process::access_stretch(std::uint32_t, abi::Word address, abi::Word) {
  named.insert(std::bit_cast<const void*>(address));
}

int main() {
  tree.header._M_left = tree.header._M_right = &tree.header;
  std::minstd_rand random;
  int faults = 0;
  for (int round = 0; round < 20000; ++round) {
    const int index = random() % (round < 1000 ? 4 : size);
    Node* node = &tree.nodes[index];
    const Tree before = tree;
    is_member[index] ? erase(node) : insert(node);
    is_member[index] = !is_member[index];
    faults += !named.contains(&tree.header);
    for (int i = 0; i < size; ++i) {
      faults += differs(before.nodes[i], tree.nodes[i]) && !named.contains(&tree.nodes[i]);
    }
    if (!is_member[index] || round % 8 != 0) continue;
    faults += !steps_on_named_nodes(node, true) + !steps_on_named_nodes(&tree.header, false);
    if (node != tree.header._M_left) faults += !steps_on_named_nodes(node, false);
  }
  std::printf("%d faults\n", faults);
}
