// Allocation, blocks of memory, and functions that keep their state or results behind a pointer.
#include <sys/mman.h>

#include "gcc-plugin/analysis/library/call_model.h"

namespace tbda::plugin {
namespace {

using abi::Op;

Size va_list_size() { return TYPE_SIZE_UNIT(va_list_type_node); }

void returns_object(CallModel& c, Size size) {
  c.announces(Op::allocate, {c.result(), (when(c.result(), NE_EXPR, 0) * size).value()});
}

bool points_to_temporary(tree pointer) {
  tree target = TREE_CODE(pointer) == ADDR_EXPR ? TREE_OPERAND(pointer, 0) : void_node;
  return VAR_P(target) && DECL_ARTIFICIAL(target);
}

/// Other mappings show a file or another process.
void maps_memory(CallModel& c) {
  constexpr unsigned wanted = MAP_PRIVATE | MAP_ANONYMOUS;
  if (!tree_fits_uhwi_p(c[3]) ||
      (tree_to_uhwi(c[3]) & (wanted | MAP_SHARED | MAP_FIXED)) != wanted) {
    c.is_opaque();
  }
}

void copies(CallModel& c, Size size) { c.reads(c[1], size).writes(c[0], size); }

/// Mathematics with more than one result.
void writes_results(CallModel& c) {
  tree parameter = TYPE_ARG_TYPES(gimple_call_fntype(c.call()));
  if (parameter == NULL_TREE) c.is_opaque();
  for (unsigned i = 0; parameter != NULL_TREE; ++i, parameter = TREE_CHAIN(parameter)) {
    tree type = TREE_VALUE(parameter);
    if (POINTER_TYPE_P(type)) c.writes(c[i], TYPE_SIZE_UNIT(TREE_TYPE(type)));
  }
}

const LibraryEntry memory_entries[] = {
    {"malloc valloc _Znwm* _Znam*", [](CallModel& c) { returns_object(c, c[0]); }},
    {"aligned_alloc memalign", [](CallModel& c) { returns_object(c, c[1]); }},
    {"calloc", [](CallModel& c) { returns_object(c, Size(c[0]) * c[1]); }},
    {"posix_memalign",
     [](CallModel& c) {
       // GCC may pass a temporary of its own, and copy that.
       if (!points_to_temporary(c[0])) c.writes(c[0], sizeof(void*));
     }},
    {"realloc",
     [](CallModel& c) {
       c.announces(Op::reallocate, {c[0], c.result(), c[1]});
     }},
    {"reallocarray",
     [](CallModel& c) {
       c.announces(Op::reallocate, {c[0], c.result(), (Size(c[1]) * c[2]).value()});
     }},
    {"mmap", maps_memory},
    {"munmap", [](CallModel& c) { c.writes(c[0], c[1]); }},
    {"mremap malloc_usable_size", [](CallModel&) {}},
    {"free _ZdlPv* _ZdaPv*", [](CallModel& c) { c.releases(c[0]); }},
    {"alloca alloca_with_align*",
     [](CallModel& c) {
       c.announces(Op::stack_allocate, {c.result(), c[0]});
     }},

    {"memcpy memmove mempcpy", [](CallModel& c) { copies(c, c[2]); }},
    {"wmemcpy wmemmove", [](CallModel& c) { copies(c, Size(c[2]) * sizeof(wchar_t)); }},
    {"bcopy", [](CallModel& c) { c.reads(c[0], c[2]).writes(c[1], c[2]); }},
    {"memset", [](CallModel& c) { c.writes(c[0], c[2]); }},
    {"wmemset", [](CallModel& c) { c.writes(c[0], Size(c[2]) * sizeof(wchar_t)); }},
    {"bzero explicit_bzero", [](CallModel& c) { c.writes(c[0], c[1]); }},
    {"memcmp bcmp", [](CallModel& c) { c.reads(c[0], c[2]).reads(c[1], c[2]); }},
    {"wmemcmp",
     [](CallModel& c) {
       c.reads(c[0], Size(c[2]) * sizeof(wchar_t)).reads(c[1], Size(c[2]) * sizeof(wchar_t));
     }},
    {"memchr", [](CallModel& c) { c.reads(c[0], least(c[2], Size(c.result()) - c[0] + 1)); }},
    {"memrchr", [](CallModel& c) { c.reads(c[0], c[2]); }},
    {"rawmemchr", [](CallModel& c) { c.reads(c[0], Size(c.result()) - c[0] + 1); }},
    {"memccpy", [](CallModel& c) { copies(c, least(c[3], Size(c.result()) - c[0])); }},
    {"memmem",
     [](CallModel& c) {
       c.reads(c[2], c[3]).reads(c[0], least(c[1], Size(c.result()) - c[0] + c[3]));
     }},
    {"ia32_movntps* ia32_movntpd* ia32_movntdq ia32_movntdq256 ia32_movntdq512 ia32_movnti*",
     [](CallModel& c) { c.writes(c[0], TYPE_SIZE_UNIT(TREE_TYPE(gimple_call_arg(c.call(), 1)))); }},
    // What the comparison does is seen, if it is instrumented.
    {"qsort qsort_r",
     [](CallModel& c) {
       c.reads(c[0], Size(c[1]) * c[2]).then().writes(c[0], Size(c[1]) * c[2]).is_opaque();
     }},

    {"frexp* modf* remquo* sincos* lgamma_r lgammaf_r lgammal_r", writes_results},
    {"rand random srand srandom", [](CallModel& c) { c.uses(HiddenState::random); }},
    {"drand48 lrand48 mrand48 srand48", [](CallModel& c) { c.uses(HiddenState::random48); }},
    {"rand_r", [](CallModel& c) { c.updates(c[0], sizeof(unsigned)); }},
    {"erand48 nrand48 jrand48", [](CallModel& c) { c.updates(c[0], 3 * sizeof(short)); }},

    {"va_start", [](CallModel& c) { c.writes(c[0], va_list_size()); }},
    {"va_arg", [](CallModel& c) { c.updates(c[0], va_list_size()); }},
    {"va_copy", [](CallModel& c) { copies(c, va_list_size()); }},

    // These steer the compiler or the stack.
    {"prefetch stack_save stack_restore va_end va_arg_pack* eh_pointer eh_filter eh_copy_values "
     "frame_address return_address dwarf_cfa object_size dynamic_object_size setjmp_setup "
     "setjmp_receiver trap",
     [](CallModel&) {}},
};

}  // namespace

std::span<const LibraryEntry> memory_functions() { return memory_entries; }

}  // namespace tbda::plugin
