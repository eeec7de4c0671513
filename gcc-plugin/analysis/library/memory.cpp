// Allocation, blocks of memory, and functions that keep their state or results behind a pointer.
#include <sys/mman.h>

#include "gcc-plugin/analysis/library/call_model.h"

namespace tbda::plugin {
namespace {

using abi::Op;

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

void sorts(CallModel& c) {
  const Size compares = when(c[1], GT_EXPR, 1);
  const Size size = compares * c[1] * c[2];
  c.reads_if_any(c[0], size).calls_back(c[3], compares).then().writes_if_any(c[0], size);
}

const LibraryEntry memory_entries[] = {
    {"malloc valloc _Znwm _Znam _ZnwmRKSt9nothrow_t _ZnamRKSt9nothrow_t _ZnwmSt11align_val_t* "
     "_ZnamSt11align_val_t*",
     [](CallModel& c) { returns_object(c, c[0]); }},
    {"aligned_alloc memalign", [](CallModel& c) { returns_object(c, c[1]); }},
    {"calloc", [](CallModel& c) { returns_object(c, Size(c[0]) * c[1]); }},
    {"posix_memalign",
     [](CallModel& c) {
       // GCC may pass a temporary of its own, and copy that.
       if (!points_to_temporary(c[0])) c.writes(c[0], when(c.result(), EQ_EXPR, 0) * sizeof(void*));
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
    {"mremap",
     [](CallModel& c) {
       const Size moved = when(c.result(), NE_EXPR, -1) * c.result();
       c.announces(Op::reallocate, {c[0], moved.value(), c[2]});
     }},
    {"malloc_usable_size", [](CallModel&) {}},
    {"free _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm _ZdlPvRKSt9nothrow_t _ZdaPvRKSt9nothrow_t "
     "_ZdlPvSt11align_val_t* _ZdaPvSt11align_val_t* _ZdlPvmSt11align_val_t _ZdaPvmSt11align_val_t",
     [](CallModel& c) { c.releases(c[0]); }},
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
    {"qsort qsort_r", sorts},
    {"bsearch", [](CallModel& c) { c.calls_back(c[4], when(c[2], NE_EXPR, 0)); }},

    {"rand random srand srandom", [](CallModel& c) { c.uses(HiddenState::random); }},
    {"drand48 lrand48 mrand48 srand48", [](CallModel& c) { c.uses(HiddenState::random48); }},
    {"rand_r", [](CallModel& c) { c.updates(c[0], sizeof(unsigned)); }},
    {"erand48 nrand48 jrand48", [](CallModel& c) { c.updates(c[0], 3 * sizeof(short)); }},

    {"va_start", [](CallModel& c) { c.writes(c[0], va_list_size()); }},
    {"va_copy", [](CallModel& c) { copies(c, va_list_size()); }},

    // It saves the frame pointer, the place to go on at, and the stack pointer.
    {"setjmp_setup", [](CallModel& c) { c.writes(c[0], 3 * sizeof(void*)); }},
    // These steer the compiler or the stack.
    {"prefetch stack_save stack_restore va_end va_arg_pack* eh_pointer eh_filter eh_copy_values "
     "dwarf_cfa object_size dynamic_object_size setjmp_receiver trap",
     [](CallModel&) {}},
    // These are declared `const`, but answer differently in another thread.
    {"__errno_location __h_errno_location __res_state __cxa_get_globals* pthread_self thrd_current "
     "thread_pointer omp_get_*",
     [](CallModel& c) { c.is_opaque(); }},
};

}  // namespace

std::span<const LibraryEntry> memory_functions() { return memory_entries; }

}  // namespace tbda::plugin
