// libgfortran: array intrinsics, strings, random numbers, and input and output.
#include "gcc-plugin/analysis/library/call_model.h"

namespace tbda::plugin {
namespace {

tree pointee_type(tree pointer) { return TREE_TYPE(TREE_TYPE(copied_value(pointer))); }

bool is_descriptor(tree pointer) {
  if (!POINTER_TYPE_P(TREE_TYPE(copied_value(pointer)))) return false;
  tree type = pointee_type(pointer);
  return TREE_CODE(type) == RECORD_TYPE && TYPE_LANG_FLAG_1(type);  // GFC_DESCRIPTOR_TYPE_P
}

/// An array or a scalar that is passed by reference.
void touches_argument(CallModel& c, tree pointer, bool is_write) {
  if (!POINTER_TYPE_P(TREE_TYPE(pointer)) || integer_zerop(copied_value(pointer))) return;
  if (is_descriptor(pointer)) {
    c.touches_array(pointer, is_write);
    return;
  }
  tree size = TYPE_SIZE_UNIT(pointee_type(pointer));
  if (!tree_fits_uhwi_p(size)) {
    c.is_opaque();
  } else if (is_write) {
    c.writes(pointer, size);
  } else {
    c.reads(pointer, when(pointer, NE_EXPR, 0) * size);
  }
}

/// The first argument receives the result, which the library may allocate.
void computes_array(CallModel& c) {
  for (unsigned i = 1; i < c.argument_count(); ++i) {
    touches_argument(c, gimple_call_arg(c.call(), i), false);
  }
  touches_argument(c.then(), c[0], true);
}

/// Nothing is copied of an array that is contiguous already.
Size packed_size(tree descriptor, tree packed) {
  return measured("__tbda_packed_size", {descriptor, packed});
}

/// An I/O statement is told of its other variables through the members of a parameter block.
class ParameterBlock {
 public:
  explicit ParameterBlock(CallModel& call) {
    tree block = copied_value(call[0]);
    if (TREE_CODE(block) != ADDR_EXPR) return;
    for (auto at = gsi_for_stmt(call.call()); !gsi_end_p(at); gsi_prev(&at)) {
      if (!gimple_assign_single_p(gsi_stmt(at))) continue;
      tree member = gimple_assign_lhs(gsi_stmt(at));
      if (TREE_CODE(member) == COMPONENT_REF &&
          get_base_address(member) == TREE_OPERAND(block, 0)) {
        members_.emplace(name_of(TREE_OPERAND(member, 1)), gimple_assign_rhs1(gsi_stmt(at)));
      }
    }
  }

  /// `is_result` tells from a member's name whether the statement writes what that points to.
  void describe(CallModel& c, bool (*is_result)(std::string_view)) const {
    for (const auto& [name, value] : members_) {
      if (!POINTER_TYPE_P(TREE_TYPE(value))) continue;
      const bool is_write = name == "iostat" || name == "iomsg" || name == "size" ||
                            name == "newunit" || is_result(name);
      const auto length = members_.find(name + "_len");
      if (length == members_.end()) {
        touches_argument(c, value, is_write);
      } else if (is_write) {
        c.writes(value, length->second);
      } else {
        c.reads(value, length->second);
      }
    }
    if (members_.contains("namelist_name")) c.is_opaque();
    // Reading or writing a string is no I/O.
    if (!members_.contains("internal_unit")) c.uses(HiddenState::io);
  }

 private:
  std::map<std::string, tree> members_;
};

const LibraryEntry fortran_entries[] = {
    {"matmul_* cshift* eoshift* reshape* spread* pack* unpack* transpose* sum_* msum_* product_* "
     "mproduct_* maxval_* mmaxval_* minval_* mminval_* maxloc* mmaxloc* minloc* mminloc* findloc* "
     "any_* all_* count_* norm2_* parity_* iall_* iany_* iparity_*",
     [](CallModel& c) { is_descriptor(c[0]) ? computes_array(c) : void(c.is_opaque()); }},
    {"internal_pack",
     [](CallModel& c) {
       const Size size = packed_size(c[0], c.result());
       c.touches_array(c[0], false, when(size.value(), NE_EXPR, 0)).writes(c.result(), size);
     }},
    {"internal_unpack",
     [](CallModel& c) { c.reads(c[1], packed_size(c[0], c[1])).touches_array(c[0], true); }},
    {"pow_* size0 size1 associated is_contiguous0", [](CallModel&) {}},

    {"compare_string string_index string_scan string_verify",
     [](CallModel& c) { c.reads(c[1], c[0]).reads(c[3], c[2]); }},
    {"string_len_trim", [](CallModel& c) { c.reads(c[1], c[0]); }},
    {"concat_string",
     [](CallModel& c) { c.reads(c[3], c[2]).reads(c[5], c[4]).writes(c[1], c[0]); }},
    {"adjustl adjustr", [](CallModel& c) { c.reads(c[2], c[1]).writes(c[0], c[1]); }},
    {"string_trim",
     [](CallModel& c) {
       c.reads(c[3], c[2]).writes(c[0], sizeof(std::size_t)).writes(c[1], sizeof(char*));
     }},
    {"select_string", [](CallModel& c) { c.reads(c[2], c[3]); }},

    {"random_r* arandom_r*",
     [](CallModel& c) { touches_argument(c.uses(HiddenState::fortran_random), c[0], true); }},
    {"random_seed* random_init rand irand srand",
     [](CallModel& c) { c.uses(HiddenState::fortran_random).is_opaque(); }},

    {"st_write",
     [](CallModel& c) {
       ParameterBlock(c).describe(
           c, [](std::string_view name) { return name.starts_with("internal_unit"); });
     }},
    {"st_read st_open st_close st_flush st_rewind st_backspace st_endfile st_wait*",
     [](CallModel& c) { ParameterBlock(c).describe(c, [](std::string_view) { return false; }); }},
    {"st_inquire",
     [](CallModel& c) {
       ParameterBlock(c).describe(c,
                                  [](std::string_view name) { return !name.starts_with("file"); });
     }},
    {"st_write_done st_read_done set_args set_options", [](CallModel&) {}},
    {"transfer_array", [](CallModel& c) { c.touches_array(c[1], true); }},
    {"transfer_array_write", [](CallModel& c) { c.touches_array(c[1], false); }},
    // The third argument is the length of a string, or the kind of a number.
    {"transfer_character transfer_integer transfer_real transfer_logical",
     [](CallModel& c) { c.writes(c[1], c[2]); }},
    {"transfer_character_write transfer_integer_write transfer_real_write transfer_logical_write",
     [](CallModel& c) { c.reads(c[1], c[2]); }},
    {"transfer_complex", [](CallModel& c) { c.writes(c[1], Size(c[2]) * 2); }},
    {"transfer_complex_write", [](CallModel& c) { c.reads(c[1], Size(c[2]) * 2); }},
};

}  // namespace

std::span<const LibraryEntry> fortran_functions() { return fortran_entries; }

}  // namespace tbda::plugin
