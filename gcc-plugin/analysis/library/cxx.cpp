// The parts of libstdc++ that its headers do not show.
#include "gcc-plugin/analysis/library/call_model.h"

namespace tbda::plugin {
namespace {

constexpr std::size_t link_size = sizeof(void*);

// A list's node starts with `next` and `previous`, and a tree's with its colour and three links.
constexpr std::size_t list_links_size = 2 * link_size;
constexpr std::size_t tree_links_size = 4 * link_size;

tree previous_link(tree node) { return advanced(node, link_size); }

void hooks_node(CallModel& c) {
  c.updates(previous_link(c[1]), link_size).writes(stored_at(previous_link(c[1])), link_size);
  c.writes(c[0], list_links_size);
}

void unhooks_node(CallModel& c) {
  c.reads(c[0], list_links_size).writes(stored_at(previous_link(c[0])), link_size);
  c.writes(previous_link(stored_at(c[0])), link_size);
}

/// Through `a << b << c`, where each call returns its first argument.
tree first_stream(tree stream) {
  for (stream = copied_value(stream); TREE_CODE(stream) == SSA_NAME;) {
    auto* call = dyn_cast<gcall*>(SSA_NAME_DEF_STMT(stream));
    tree callee = call != nullptr ? gimple_call_fndecl(call) : NULL_TREE;
    if (callee == NULL_TREE || !DECL_IN_SYSTEM_HEADER(callee) || gimple_call_num_args(call) == 0) {
      break;
    }
    stream = copied_value(gimple_call_arg(call, 0));
  }
  return stream;
}

bool is_string_stream(tree stream) {
  stream = first_stream(stream);
  if (TREE_CODE(stream) != ADDR_EXPR) return false;
  tree name = TYPE_IDENTIFIER(TREE_TYPE(get_base_address(TREE_OPERAND(stream, 0))));
  return name != NULL_TREE && std::string_view(IDENTIFIER_POINTER(name)).ends_with("stringstream");
}

void uses_stream(CallModel& c) {
  (is_string_stream(c[0]) ? c.updates(c[0], link_size) : c.uses_stream(c[0])).is_opaque();
}

const LibraryEntry cxx_entries[] = {
    // Members of `ostream` and `istream`, and the functions whose first argument is one.
    {"_ZNSo* _ZNSi* _ZStls* _ZStrs* _ZSt16__ostream_insert* _ZSt4endl* _ZSt5flush* _ZSt7getline*",
     uses_stream},

    {"_ZNSt8__detail15_List_node_base7_M_hookEPS0_", hooks_node},
    {"_ZNSt8__detail15_List_node_base9_M_unhookEv", unhooks_node},

    // A step also reads the nodes on its way. Only the opaque calls below ever write those.
    {"_ZSt18_Rb_tree_increment* _ZSt18_Rb_tree_decrement*",
     [](CallModel& c) { c.reads(c[0], tree_links_size).reads(c.result(), tree_links_size); }},
    {"_ZSt29_Rb_tree_insert_and_rebalance*",
     [](CallModel& c) {
       c.writes(c[1], tree_links_size).updates(c[2], tree_links_size).is_opaque();
     }},
    {"_ZSt28_Rb_tree_rebalance_for_erase*",
     [](CallModel& c) {
       c.reads(c[0], tree_links_size).updates(c[1], tree_links_size).is_opaque();
     }},

    // The policy of a hash table holds its load factor, and the size at which it next grows.
    {"_ZNKSt8__detail20_Prime_rehash_policy*",
     [](CallModel& c) { c.updates(c[0], 2 * sizeof(std::size_t)); }},
    {"_ZSt11_Hash_bytesPKvmm", [](CallModel& c) { c.reads(c[0], c[1]); }},
    {"__dynamic_cast", [](CallModel& c) { c.reads(c[0], link_size); }},
    {"_ZNSaI*", [](CallModel&) {}},  // makes or unmakes an empty `std::allocator`
};

}  // namespace

std::span<const LibraryEntry> cxx_functions() { return cxx_entries; }

}  // namespace tbda::plugin
