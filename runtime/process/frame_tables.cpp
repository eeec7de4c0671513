// The runtime's unwinder asks glibc where an address has its frame table, with a function that is
// new in 2.35. A compiler with a sysroot may link a program against an older one.
#include <dlfcn.h>
#include <link.h>

#include <span>

#ifdef DLFO_EH_SEGMENT_TYPE

namespace tbda::process {
namespace {

struct FrameTableSearch {
  ElfW(Addr) address = 0;
  ElfW(Addr) table = 0;
};

int search_object(dl_phdr_info* object, std::size_t /*size*/, void* data) {
  FrameTableSearch& search = *static_cast<FrameTableSearch*>(data);
  bool holds_address = false;
  search.table = 0;
  for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    const ElfW(Addr) start = object->dlpi_addr + segment.p_vaddr;
    holds_address |= segment.p_type == PT_LOAD && search.address - start < segment.p_memsz;
    if (segment.p_type == DLFO_EH_SEGMENT_TYPE) search.table = start;
  }
  return holds_address ? 1 : 0;
}

}  // namespace

extern "C" {

[[gnu::weak, gnu::visibility("default")]] int __real__dl_find_object(void*, dl_find_object*);

// The unwinder reads only the table. glibc's own function is preferred, since it takes no lock.
int __wrap__dl_find_object(void* address, dl_find_object* found) {
  if (__real__dl_find_object != nullptr) return __real__dl_find_object(address, found);
  FrameTableSearch search{reinterpret_cast<ElfW(Addr)>(address)};
  if (dl_iterate_phdr(search_object, &search) == 0) return -1;
  *found = {};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives addresses as numbers
  found->dlfo_eh_frame = reinterpret_cast<void*>(search.table);
  return 0;
}
}

}  // namespace tbda::process

#endif
