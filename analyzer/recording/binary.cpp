#include "analyzer/recording/binary.h"

#include <gelf.h>

#include <memory>

#include "runtime/abi/hooks.h"
#include "runtime/format/codec.h"
#include "runtime/format/file.h"
#include "runtime/format/merge.h"

namespace tbda::recording {
namespace {

format::Profile notes_of(format::InputFile& file) {
  elf_version(EV_CURRENT);
  // A file is mapped, since it may be huge. A pipe cannot be.
  std::string image = file.tail(0) ? "" : ELFMAG + file.read();
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(
      image.empty() ? elf_begin(file.descriptor(), ELF_C_READ_MMAP, nullptr)
                    : elf_memory(image.data(), image.size()),
      elf_end);
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf.get(), &names) != 0) throw Damaged(elf_errmsg(-1));
  if (elf_nextscn(elf.get(), nullptr) == nullptr) throw Truncated();

  format::Merger merger;
  bool has_notes = false;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    gelf_getshdr(section, &header);
    const char* name = elf_strptr(elf.get(), names, header.sh_name);
    if (name == nullptr || std::string_view(name) != abi::notes_section) continue;
    const Elf_Data* data = elf_rawdata(section, nullptr);
    if (data == nullptr || data->d_buf == nullptr) throw Truncated();
    has_notes = true;
    for (std::string_view bytes(static_cast<char*>(data->d_buf), data->d_size); !bytes.empty();) {
      for (const format::Function& function : format::decode_unit(bytes).functions) {
        merger.add(function);
      }
    }
  }
  if (!has_notes) throw Error("holds no notes of TBDA; build and link it with 'tbda cc'");
  return merger.result();
}

}  // namespace

format::Profile read_profile_or_binary(const std::string& path) {
  format::InputFile file(path);
  const std::string start = file.read(SELFMAG);
  return format::naming(path, [&] {
    return start == ELFMAG ? notes_of(file) : format::read_rest_of_profile(file, start);
  });
}

}  // namespace tbda::recording
