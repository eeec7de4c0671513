// Objects that are made and ended by any code, instrumented or not.
#include <sys/mman.h>
#include <sys/shm.h>

#include <cstdarg>
#include <cstddef>

#include "runtime/interceptors/intercept.h"
#include "runtime/process/objects.h"
#include "runtime/process/shared_mappings.h"

using std::size_t;
using namespace tbda::process;

// A program with its own allocator may lack these, and must not get the C library's beside it.
extern "C" [[gnu::weak]] size_t malloc_usable_size(void* object) noexcept;
#ifdef TBDA_STATIC
#pragma weak __real_aligned_alloc
#pragma weak __real_memalign
#pragma weak __real_posix_memalign
#pragma weak __real_valloc
#endif

TBDA_INTERCEPT(void*, malloc, (size_t size)) { return report_birth(real_malloc()(size), size); }

TBDA_INTERCEPT(void*, calloc, (size_t count, size_t size)) {
  return report_birth(real_calloc()(count, size), count * size);
}

TBDA_INTERCEPT(void*, aligned_alloc, (size_t alignment, size_t size)) {
  return report_birth(real_aligned_alloc()(alignment, size), size);
}

TBDA_INTERCEPT(void*, memalign, (size_t alignment, size_t size)) {
  return report_birth(real_memalign()(alignment, size), size);
}

TBDA_INTERCEPT(void*, valloc, (size_t size)) { return report_birth(real_valloc()(size), size); }

TBDA_INTERCEPT(int, posix_memalign, (void** object, size_t alignment, size_t size)) {
  const int error = real_posix_memalign()(object, alignment, size);
  if (error == 0) report_birth(*object, size);
  return error;
}

TBDA_INTERCEPT(void*, realloc, (void* object, size_t size)) {
  if (malloc_usable_size == nullptr) return real_realloc()(object, size);
  const size_t old_size = malloc_usable_size(object);
  void* moved = real_realloc()(object, size);
  report_move(object, old_size, moved, size);
  return moved;
}

TBDA_INTERCEPT(void, free, (void* object)) {
  report_release(object);
  real_free()(object);
}

namespace {

void* report_mapping(void* address, size_t size, int flags) {
  if (address == MAP_FAILED) return address;
  end_shared_mappings(address, size);
  if ((flags & MAP_SHARED) != 0) add_shared_mapping(address, size);
  return report_birth(address, size);
}

}  // namespace

TBDA_INTERCEPT(void*, mmap, (void* hint, size_t size, int access, int flags, int file, off_t at)) {
  return report_mapping(real_mmap()(hint, size, access, flags, file, at), size, flags);
}

TBDA_INTERCEPT(void*, mmap64,
               (void* hint, size_t size, int access, int flags, int file, off_t at)) {
  return report_mapping(real_mmap64()(hint, size, access, flags, file, at), size, flags);
}

TBDA_INTERCEPT(void*, shmat, (int segment, const void* hint, int flags)) {
  void* address = real_shmat()(segment, hint, flags);
  shmid_ds status{};
  if (address == MAP_FAILED || shmctl(segment, IPC_STAT, &status) != 0) return address;
  return report_mapping(address, status.shm_segsz, MAP_SHARED);
}

// No release, since this may be only a part of the mapping.
TBDA_INTERCEPT(int, munmap, (void* address, size_t size)) {
  const int result = real_munmap()(address, size);
  if (result != 0) return result;
  end_shared_mappings(address, size);
  report_forgetting(address, size);
  return result;
}

TBDA_INTERCEPT(void*, mremap, (void* address, size_t size, size_t new_size, int flags, ...)) {
  va_list rest;
  va_start(rest, flags);
  void* target = (flags & (MREMAP_FIXED | MREMAP_DONTUNMAP)) != 0 ? va_arg(rest, void*) : nullptr;
  va_end(rest);
  void* moved = real_mremap()(address, size, new_size, flags, target);
  if (moved == MAP_FAILED) return moved;
  if (end_shared_mappings(address, size)) add_shared_mapping(moved, new_size);
  report_move(address, size, moved, new_size);
  return moved;
}
