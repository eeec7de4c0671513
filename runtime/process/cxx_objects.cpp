// The hooks that look into libstdc++'s trees and streams, whose layouts its ABI fixes.
#include <array>
#include <string_view>
#include <typeinfo>

#include "runtime/abi/hooks.h"
#include "runtime/process/stretch.h"

namespace {

using tbda::abi::StreamKind;

/// Of a red-black tree. Its header is a red one, and it and the root are each other's parent.
struct TreeNode {
  int colour;
  const TreeNode* parent;
  std::array<const TreeNode*, 2> children;  // left and right
};

bool is_red(const TreeNode* node) { return node != nullptr && node->colour == 0; }

const TreeNode* sibling_of(const TreeNode* node) {
  return node->parent->children[node->parent->children[0] == node ? 1 : 0];
}

/// The node and its descendants, over so many generations after it.
void access_nodes(std::uint32_t reference, const TreeNode* node, int generations = 0) {
  if (node == nullptr) return;
  tbda::process::access_stretch(reference, reinterpret_cast<tbda::abi::Word>(node), sizeof *node);
  if (generations == 0) return;
  for (const TreeNode* child : node->children) access_nodes(reference, child, generations - 1);
}

/// The last node on one side, with all on the way to it.
const TreeNode* access_to_end(std::uint32_t reference, const TreeNode* node, bool is_right) {
  for (;; node = node->children[is_right]) {
    access_nodes(reference, node);
    if (node->children[is_right] == nullptr) return node;
  }
}

struct StreamBuffer {
  const std::type_info* const* virtual_table;
};

/// A `std::basic_ios`.
struct StreamState {
  std::array<char, 216> base;
  const void* tied;
  int fill;
  const StreamBuffer* buffer;
};

StreamKind kind_of(const StreamState& state) {
  const std::type_info* type = state.buffer != nullptr ? state.buffer->virtual_table[-1] : nullptr;
  const std::string_view name = type != nullptr ? type->name() : "";
  if (name.starts_with("NSt7__cxx1115basic_stringbufIcSt11char_traitsIcESaIcEE")) {
    // The stream that it is tied to gets flushed, and could be of any kind.
    return state.tied == nullptr ? StreamKind::string : StreamKind::unknown;
  }
  const bool is_file = name.starts_with("St13basic_filebufI") ||
                       name.starts_with("N9__gnu_cxx18stdio_sync_filebufI") ||
                       name.starts_with("N9__gnu_cxx13stdio_filebufI");
  return is_file ? StreamKind::file : StreamKind::unknown;
}

}  // namespace

void __tbda_access_tree_step(std::uint32_t reference, const void* node, bool is_forward) {
  const auto* at = static_cast<const TreeNode*>(node);
  access_nodes(reference, at);
  if (!is_forward && is_red(at)) {
    access_nodes(reference, at->parent);
    if (at->parent->parent == at) return;  // from the header, which knows the last node
  }
  if (at->children[is_forward] != nullptr) {
    access_to_end(reference, at->children[is_forward], !is_forward);
    return;
  }
  for (bool climbs = true; climbs; at = at->parent) {
    access_nodes(reference, at->parent);
    climbs = at->parent->children[is_forward] == at;
  }
}

// Colours change upwards while parent and uncle are red. Then at most two rotations end it.
void __tbda_access_tree_insertion(std::uint32_t reference, const void* parent, const void* header) {
  access_nodes(reference, static_cast<const TreeNode*>(header));
  const auto* at = static_cast<const TreeNode*>(parent);
  if (at != header) access_nodes(reference, at);
  while (at != header && is_red(at)) {
    const TreeNode* grandparent = at->parent;
    access_nodes(reference, grandparent, 1);
    access_nodes(reference, grandparent->parent);
    if (!is_red(sibling_of(at))) return access_nodes(reference, at, 2);
    at = grandparent->parent;
  }
}

// A node with two children gives its place to its successor. Where a black node leaves a place,
// colours change upwards while all around are black. Then at most three rotations end it.
void __tbda_access_tree_erasure(std::uint32_t reference, const void* node, const void* header) {
  access_nodes(reference, static_cast<const TreeNode*>(header));
  const auto* at = static_cast<const TreeNode*>(node);
  access_nodes(reference, at->parent);
  access_nodes(reference, at, 1);
  if (at->children[0] != nullptr && at->children[1] != nullptr) {
    at = access_to_end(reference, at->children[1], false);
    access_nodes(reference, at->children[1]);
  }
  if (is_red(at) || is_red(at->children[0]) || is_red(at->children[1])) return;
  for (; at->parent != header; at = at->parent) {
    const TreeNode* sibling = sibling_of(at);
    const bool rotates =
        is_red(sibling) || is_red(sibling->children[0]) || is_red(sibling->children[1]);
    access_nodes(reference, at->parent);
    access_nodes(reference, at->parent->parent);
    access_nodes(reference, sibling, rotates ? 3 : 1);
    if (rotates || is_red(at->parent)) return;
  }
}

std::size_t __tbda_stream_kind(const void* state) {
  return static_cast<std::size_t>(kind_of(*static_cast<const StreamState*>(state)));
}
