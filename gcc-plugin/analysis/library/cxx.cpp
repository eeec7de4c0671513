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

/// The nodes that a change of a tree may touch count as read and written.
void changes_tree(CallModel& c, const char* hook, tree node, tree header) {
  c.names_after(header);
  for (const bool is_write : {false, true}) c.touches_found(hook, {node, header}, is_write);
}

void steps_in_tree(CallModel& c, bool is_forward) {
  c.names_after(c[0]).touches_found("__tbda_access_tree_step", {c[0], is_forward ? 1 : 0}, false);
}

/// It reads the pointers to the virtual tables of its argument, and of the whole object.
void casts(CallModel& c) {
  const Size to_whole = stored_at(advanced(stored_at(c[0]), -2 * link_size));
  c.names_after(c[0]).reads(c[0], link_size).reads(advanced(c[0], to_whole), link_size);
}

const LibraryEntry cxx_entries[] = {
    {"_ZNSt8__detail15_List_node_base7_M_hookEPS0_", hooks_node},
    {"_ZNSt8__detail15_List_node_base9_M_unhookEv", unhooks_node},

    {"_ZSt18_Rb_tree_increment*", [](CallModel& c) { steps_in_tree(c, true); }},
    {"_ZSt18_Rb_tree_decrement*", [](CallModel& c) { steps_in_tree(c, false); }},
    {"_ZSt29_Rb_tree_insert_and_rebalance*",
     [](CallModel& c) {
       changes_tree(c.writes(c[1], tree_links_size), "__tbda_access_tree_insertion", c[2], c[3]);
     }},
    {"_ZSt28_Rb_tree_rebalance_for_erase*",
     [](CallModel& c) { changes_tree(c, "__tbda_access_tree_erasure", c[0], c[1]); }},

    // The policy of a hash table holds its load factor, and the size at which it next grows.
    {"_ZNKSt8__detail20_Prime_rehash_policy*",
     [](CallModel& c) { c.updates(c[0], 2 * sizeof(std::size_t)); }},
    {"_ZSt11_Hash_bytesPKvmm", [](CallModel& c) { c.reads(c[0], c[1]); }},
    {"__dynamic_cast", casts},
    // These make or unmake an empty `std::allocator`.
    {"_ZNSaIcEC* _ZNSaIcED* _ZNSaIwEC* _ZNSaIwED*", [](CallModel&) {}},
};

}  // namespace

std::span<const LibraryEntry> cxx_functions() { return cxx_entries; }

}  // namespace tbda::plugin
