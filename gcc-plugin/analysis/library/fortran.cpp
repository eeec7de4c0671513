// libgfortran: array intrinsics, strings, random numbers and clocks.
#include "gcc-plugin/analysis/library/call_model.h"
#include "gcc-plugin/analysis/types.h"

namespace tbda::plugin {
namespace {

tree pointee_type(tree pointer) { return TREE_TYPE(TREE_TYPE(copied_value(pointer))); }

bool points_to_descriptor(tree pointer) {
  return POINTER_TYPE_P(TREE_TYPE(copied_value(pointer))) && is_descriptor(pointee_type(pointer));
}

/// 0 for an optional argument that is absent.
Size is_present(tree pointer) {
  pointer = copied_value(pointer);
  const bool is_sure =
      TREE_CODE(pointer) == ADDR_EXPR || TREE_CODE(TREE_TYPE(pointer)) == REFERENCE_TYPE;
  return is_sure ? 1 : when(pointer, NE_EXPR, 0);
}

Size descriptor_size(tree descriptor) {
  // The type for an assumed rank has room for 15 dimensions, which the object need not have.
  constexpr int assumed_rank_size = (5 + 15 * 3) * sizeof(void*);
  if (!points_to_descriptor(descriptor) ||
      int_size_in_bytes(pointee_type(descriptor)) >= assumed_rank_size) {
    return measured("__tbda_descriptor_size", {descriptor});
  }
  return is_present(descriptor) * TYPE_SIZE_UNIT(pointee_type(descriptor));
}

/// The bytes of so many characters, of the kind that the function's name tells.
Size characters(const CallModel& c, Size length) {
  return length * (contains(c.name(), "_char4") || c.name().ends_with("_s4") ? 4 : 1);
}

/// For the functions whose names end in a kind.
Size named_size(const CallModel& c) {
  const std::string kind(c.name().substr(c.name().find_last_not_of("0123456789") + 1));
  return size_of_kind(std::atoi(kind.c_str()));
}

/// Which argument is a single string, if any. Its type may be that of one character, or of a longer
/// string that it is a part of, but its length comes last.
std::optional<unsigned> position_of_string(std::string_view name) {
  if (contains(name, "findloc") && contains(name, "_s")) return contains(name, "findloc2") ? 1 : 2;
  if (!contains(name, "_char")) return std::nullopt;
  if (name.starts_with("spread")) return 2;
  if (name.starts_with("eoshift") || name.starts_with("unpack")) return 4;
  return std::nullopt;
}

/// Arrays, and scalars that are passed by reference.
void reads_operands(CallModel& c, unsigned first) {
  for (unsigned i = first; i < c.argument_count(); ++i) {
    tree pointer = gimple_call_arg(c.call(), i);
    if (!POINTER_TYPE_P(TREE_TYPE(pointer)) || integer_zerop(copied_value(pointer))) continue;
    tree type = pointee_type(pointer);
    if (points_to_descriptor(pointer)) {
      reads_descriptor(c, pointer).touches_array(pointer, false);
    } else if (i == position_of_string(c.name())) {
      c.reads(pointer, is_present(pointer) * characters(c, c[c.argument_count() - 1]));
    } else if (tree_fits_uhwi_p(TYPE_SIZE_UNIT(type)) && !FUNC_OR_METHOD_TYPE_P(type)) {
      c.reads(pointer, is_present(pointer) * TYPE_SIZE_UNIT(type));
    } else {
      c.is_opaque();  // as with the BLAS routine that `matmul` may be given
    }
  }
}

/// The first argument receives the result. If it has no storage yet, the library allocates that and
/// fills in the descriptor.
void computes_array(CallModel& c) {
  if (!points_to_descriptor(c[0])) return void(c.is_opaque());
  reads_operands(c, 1);
  reads_descriptor(c, c[0]);
  c.writes_if_any(c[0], when(stored_at(c[0]), EQ_EXPR, 0) * descriptor_size(c[0]));
  c.then().touches_array(c[0], true);
}

/// Nothing is copied of an array that is contiguous already.
Size packed_size(tree descriptor, tree packed) {
  return measured("__tbda_packed_size", {descriptor, packed});
}

/// A string is passed as its length and then its address.
CallModel& reads_characters(CallModel& c, unsigned first) {
  return c.reads(c[first + 1], characters(c, c[first]));
}

/// The length and the address of a new string go to the first two arguments.
void returns_string(CallModel& c) {
  c.writes(c[0], sizeof(std::size_t)).writes(c[1], sizeof(char*));
  c.then().writes(stored_at(c[1]), characters(c, stored_at(c[0])));
}

void tells_date_and_time(CallModel& c) {
  constexpr unsigned strings = 3;  // then come the array of values, and their lengths
  c.uses(HiddenState::clock);
  for (unsigned i = 0; i < strings; ++i) c.writes_unless_null(c[i], c[strings + 1 + i]);
  if (integer_zerop(c[strings])) return;
  // The array may be longer than the values that it receives.
  reads_descriptor(c, c[strings]).touches_array(c[strings], false).touches_array(c[strings], true);
}

// An `m` in front of a name stands for a mask that is an array, and an `s` for a scalar one.
const LibraryEntry fortran_entries[] = {
    {"maxloc2_* mmaxloc2_* smaxloc2_* minloc2_* mminloc2_* sminloc2_* findloc2_* mfindloc2_* "
     "sfindloc2_*",
     [](CallModel& c) { reads_operands(c, 0); }},
    {"maxval0_* mmaxval0_* smaxval0_* minval0_* mminval0_* sminval0_*",
     [](CallModel& c) {
       reads_operands(c, 2);
       c.writes(c[0], characters(c, c[1]));
     }},
    {"matmul_* cshift* eoshift* reshape* spread* pack* unpack* transpose* sum_* msum_* ssum_* "
     "product_* mproduct_* sproduct_* maxval* mmaxval* smaxval* minval* mminval* sminval* maxloc* "
     "mmaxloc* smaxloc* minloc* mminloc* sminloc* findloc* mfindloc* sfindloc* any_* all_* count_* "
     "norm2_* parity_* iall_* miall_* siall_* iany_* miany_* siany_* iparity_* miparity_* "
     "siparity_* bessel_jn_* bessel_yn_*",
     computes_array},
    {"internal_pack",
     [](CallModel& c) {
       reads_descriptor(c, c[0]);
       const Size size = packed_size(c[0], c.result());
       c.touches_array(c[0], false, when(size.value(), NE_EXPR, 0)).writes(c.result(), size);
     }},
    {"internal_unpack",
     [](CallModel& c) {
       const Size size = packed_size(c[0], c[1]);
       reads_descriptor(c, c[0]).reads(c[1], size);
       c.touches_array(c[0], true, when(size.value(), NE_EXPR, 0));
     }},
    {"size0 size1 is_contiguous0", [](CallModel& c) { reads_descriptor(c, c[0]); }},
    {"associated", [](CallModel& c) { reads_descriptor(reads_descriptor(c, c[0]), c[1]); }},
    {"pow_* set_args set_options", [](CallModel&) {}},

    {"compare_string* string_index* string_scan* string_verify*",
     [](CallModel& c) { reads_characters(reads_characters(c, 0), 2); }},
    {"string_len_trim*", [](CallModel& c) { reads_characters(c, 0); }},
    {"concat_string*",
     [](CallModel& c) {
       reads_characters(reads_characters(c, 2), 4).writes(c[1], characters(c, c[0]));
     }},
    {"adjustl* adjustr*",
     [](CallModel& c) { reads_characters(c, 1).writes(c[0], characters(c, c[1])); }},
    {"string_trim*", [](CallModel& c) { returns_string(reads_characters(c, 2)); }},
    {"string_minmax*",
     [](CallModel& c) {
       for (unsigned i = 4; i < c.argument_count(); i += 2) reads_characters(c, i);
       returns_string(c);
     }},
    {"select_string*", [](CallModel& c) { c.reads(c[2], characters(c, c[3])); }},

    {"random_r*",
     [](CallModel& c) { c.uses(HiddenState::fortran_random).writes(c[0], named_size(c)); }},
    {"arandom_r*",
     [](CallModel& c) {
       reads_descriptor(c, c[0]).uses(HiddenState::fortran_random).touches_array(c[0], true);
     }},
    {"random_seed* random_init rand irand srand",
     [](CallModel& c) { c.uses(HiddenState::fortran_random).is_opaque(); }},

    {"cpu_time_* system_clock_*",
     [](CallModel& c) {
       c.uses(HiddenState::clock);
       for (unsigned i = 0; i < c.argument_count(); ++i) c.writes_unless_null(c[i], named_size(c));
     }},
    {"second mclock mclock8 time_func time8_func",
     [](CallModel& c) { c.uses(HiddenState::clock); }},
    {"date_and_time", tells_date_and_time},
};

}  // namespace

CallModel& reads_descriptor(CallModel& call, tree descriptor) {
  return call.reads(descriptor, descriptor_size(descriptor));
}

Size size_of_kind(Size kind) {
  constexpr int extended = 10;  // which is padded to 16 bytes
  return kind + when(kind.value(), EQ_EXPR, extended) * (sizeof(long double) - extended);
}

std::span<const LibraryEntry> fortran_functions() { return fortran_entries; }

}  // namespace tbda::plugin
