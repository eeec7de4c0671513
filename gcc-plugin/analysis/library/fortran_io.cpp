// Fortran's input and output. A transfer is one call that starts it, one for each item, and one
// that ends it. Any other statement is a single call.
#include "gcc-plugin/analysis/library/call_model.h"

namespace tbda::plugin {
namespace {

// The flags of a parameter block, as in libgfortran.h and io.h.
constexpr unsigned outcome_flags = 0x3;
constexpr unsigned handler_flags = 0x3c;  // ERR=, END=, EOR= and IOSTAT=
constexpr unsigned list_directed_flag = 0x80;

constexpr int wide_internal_unit = -2;

/// A statement is told of its variables through the members of a parameter block of its own.
class IoStatement {
 public:
  explicit IoStatement(CallModel& call) : c_(call) {
    tree block = copied_value(call[0]);
    if (TREE_CODE(block) == ADDR_EXPR) find_members(get_base_address(TREE_OPERAND(block, 0)));
    if (!tree_fits_uhwi_p(value_of("flags")) || has("namelist_name")) c_.is_opaque();
  }

  IoStatement& starts() {
    for (const auto& [name, store] : members_) {
      if (is_variable(name) && !is_result(name)) c_.reads(value_of(name), size_of(name));
    }
    // Reading or writing a string is no I/O.
    if (!has("internal_unit")) {
      c_.uses(HiddenState::io);
    } else if (has("internal_unit_desc")) {
      reads_descriptor(c_, value_of("internal_unit_desc"));
      if (c_.name() == "st_read") c_.touches_array(value_of("internal_unit_desc"), false);
    } else if (c_.name() == "st_read") {
      c_.reads(value_of("internal_unit"), size_of_text());
    }
    return *this;
  }

  void ends() {
    c_.then();
    for (const auto& [name, store] : members_) {
      if (!is_variable(name) || !is_result(name)) continue;
      c_.writes_if_any(value_of(name), (name == "iomsg" ? has_failed() : 1) * size_of(name));
    }
    // The program branches on these.
    if (has_flag(handler_flags)) c_.updates(build_fold_addr_expr(member("flags")), sizeof(int));
    if (c_.name() != "st_write_done" || !has("internal_unit")) return;
    if (has("internal_unit_desc")) {  // the records that are not reached stay as they were
      tree records = value_of("internal_unit_desc");
      c_.touches_array(records, false).touches_array(records, true);
    } else {
      tree text = value_of("internal_unit");
      c_.reads_if_any(text, has_failed() * size_of_text()).writes(text, size_of_text());
    }
  }

  void receives(Size size) {
    c_.then().reads_if_any(c_[1], may_skip_items() * size);
    c_.writes_if_any(c_[1], (1 - has_failed()) * size);
  }

  void receives_array() {
    reads_descriptor(c_, c_[1]).then();
    c_.touches_array(c_[1], false, least(has_failed() + may_skip_items(), 1));
    c_.touches_array(c_[1], true);
  }

 private:
  /// Every path back from the call meets all stores, of which that of the file's name is the first.
  void find_members(tree block) {
    std::vector<gimple_stmt_iterator> pending{gsi_for_stmt(c_.call())};
    std::unordered_set<basic_block> seen;
    while (!pending.empty()) {
      gimple_stmt_iterator at = pending.back();
      pending.pop_back();
      for (; !gsi_end_p(at); gsi_prev(&at)) {
        gimple* store = gsi_stmt(at);
        tree target = gimple_assign_single_p(store) ? gimple_assign_lhs(store) : void_node;
        if (TREE_CODE(target) != COMPONENT_REF || get_base_address(target) != block) continue;
        const std::string_view name = name_of(TREE_OPERAND(target, 1));
        if (name == "filename") return;
        members_.emplace(name, store);
      }
      for (edge incoming : *gsi_bb(at)->preds) {
        if (incoming->src != ENTRY_BLOCK_PTR_FOR_FN(cfun) &&
            (incoming->flags & EDGE_COMPLEX) == 0 && seen.insert(incoming->src).second) {
          pending.push_back(gsi_last_bb(incoming->src));
        }
      }
    }
  }

  tree member(const std::string& name) const { return gimple_assign_lhs(members_.at(name)); }

  tree value_of(const std::string& name) const {
    return members_.contains(name) ? gimple_assign_rhs1(members_.at(name)) : NULL_TREE;
  }

  bool has(const std::string& name) const {
    return members_.contains(name) && !integer_zerop(value_of(name));
  }

  bool has_flag(unsigned flags) const {
    return tree_fits_uhwi_p(value_of("flags")) && (tree_to_uhwi(value_of("flags")) & flags) != 0;
  }

  bool is_variable(const std::string& name) const {
    return has(name) && POINTER_TYPE_P(TREE_TYPE(member(name))) &&
           !name.starts_with("internal_unit");
  }

  bool is_result(const std::string& name) const {
    if (name == "id") return c_.name().starts_with("st_read") || c_.name().starts_with("st_write");
    if (c_.name() == "st_inquire") return name != "file";
    return name == "iostat" || name == "iomsg" || name == "size" || name == "newunit";
  }

  Size size_of(const std::string& name) const {
    tree length = value_of(name + "_len");
    return length != NULL_TREE ? length : TYPE_SIZE_UNIT(TREE_TYPE(TREE_TYPE(member(name))));
  }

  Size is_wide() const { return when(value_of("unit"), EQ_EXPR, wide_internal_unit); }
  Size size_of_text() const { return size_of("internal_unit") * (1 + is_wide() * 3); }

  /// After a call. Without a handler, a failure ends the program.
  Size has_failed() const {
    if (!has_flag(handler_flags)) return 0;
    tree type = TREE_TYPE(member("flags"));
    return when(
        fold_build2(BIT_AND_EXPR, type, member("flags"), build_int_cst(type, outcome_flags)),
        NE_EXPR, 0);
  }

  /// As the null value in "1,,3" does. Input from a file orders the iterations in any case.
  Size may_skip_items() const {
    if (!has_flag(list_directed_flag) || !has("internal_unit")) return 0;
    if (has("internal_unit_desc") || !integer_zerop(is_wide().value())) return 1;
    return measured("__tbda_may_skip_items", {value_of("internal_unit"), size_of_text()});
  }

  CallModel& c_;
  std::map<std::string, gimple*> members_;  // the store of each
};

/// After the item's address comes the kind of a number, or the length and the kind of a string.
Size size_of_item(CallModel& c) {
  if (contains(c.name(), "character")) {
    return contains(c.name(), "wide") ? Size(c[2]) * c[3] : c[2];
  }
  return size_of_kind(c[2]) * (contains(c.name(), "complex") ? 2 : 1);
}

void transfers_item(CallModel& c) {
  if (c.name().ends_with("_write")) {
    c.reads(c[1], size_of_item(c));
  } else {
    IoStatement(c).receives(size_of_item(c));
  }
}

const LibraryEntry fortran_io_entries[] = {
    {"st_read st_write", [](CallModel& c) { IoStatement(c).starts(); }},
    {"st_read_done st_write_done", [](CallModel& c) { IoStatement(c).ends(); }},
    {"st_open st_close st_inquire st_flush st_rewind st_backspace st_endfile st_wait*",
     [](CallModel& c) { IoStatement(c).starts().ends(); }},
    {"transfer_array", [](CallModel& c) { IoStatement(c).receives_array(); }},
    {"transfer_array_write",
     [](CallModel& c) { reads_descriptor(c, c[1]).touches_array(c[1], false); }},
    {"transfer_character* transfer_integer* transfer_logical* transfer_real* transfer_complex*",
     transfers_item},
};

}  // namespace

std::span<const LibraryEntry> fortran_io_functions() { return fortran_io_entries; }

}  // namespace tbda::plugin
