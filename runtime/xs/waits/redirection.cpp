#include "runtime/xs/waits/redirection.hpp"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <set>
#include <string>

namespace skein::xs {
namespace {

// The types of relocation that fill in a function's address, on x86-64 and on AArch64.
bool is_import(const Elf64_Rela& relocation) {
  const auto type = ELF64_R_TYPE(relocation.r_info);
  return type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_X86_64_64 ||
         type == R_AARCH64_JUMP_SLOT || type == R_AARCH64_GLOB_DAT || type == R_AARCH64_ABS64;
}

void* replacement_for(std::string_view name) {
  for (const auto family : {polls_and_sleeps(), socket_calls(), mutex_calls(), environment_calls()})
    for (const Replacement& replacement : family)
      if (replacement.name == name) return replacement.address;
  return nullptr;
}

// The dynamic linker has made the addresses among these absolute.
Elf64_Xword entry_of(const link_map& object, Elf64_Sxword tag) {
  const Elf64_Dyn* entry = object.l_ld;
  while (entry->d_tag != DT_NULL && entry->d_tag != tag) ++entry;
  return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

// Whether the dynamic linker has made that page read-only, now that it is relocated.
bool is_protected(std::uintptr_t page) {
  const auto holds_page = [](dl_phdr_info* object, std::size_t /*size*/, void* wanted) {
    const auto page_mask = ~static_cast<std::uintptr_t>(::getpagesize() - 1),
               address = *static_cast<std::uintptr_t*>(wanted);
    for (const Elf64_Phdr& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
      if (segment.p_type == PT_GNU_RELRO && address >= (start & page_mask) &&
          address < ((start + segment.p_memsz) & page_mask))
        return 1;
    }
    return 0;
  };
  return ::dl_iterate_phdr(holds_page, &page) != 0;
}

void write_import(std::uintptr_t place, void* address) {
  void*& entry = *reinterpret_cast<void**>(place);
  if (entry == address) return;
  const std::uintptr_t page = place & ~static_cast<std::uintptr_t>(::getpagesize() - 1);
  const bool was_protected = is_protected(page);
  if (was_protected && ::mprotect(reinterpret_cast<void*>(page), 1, PROT_READ | PROT_WRITE) != 0) return;
  entry = address;
  if (was_protected) ::mprotect(reinterpret_cast<void*>(page), 1, PROT_READ);
}

void redirect_imports(const link_map& object) {
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(entry_of(object, DT_SYMTAB));
  const auto* names = reinterpret_cast<const char*>(entry_of(object, DT_STRTAB));
  for (const auto& [start, size] : {std::pair{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}}) {
    const std::span table(reinterpret_cast<const Elf64_Rela*>(entry_of(object, start)),
                          entry_of(object, size) / sizeof(Elf64_Rela));
    for (const Elf64_Rela& relocation : table) {
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
      if (!is_import(relocation) || symbol.st_shndx != SHN_UNDEF) continue;
      if (void* address = replacement_for(names + symbol.st_name))
        write_import(object.l_addr + relocation.r_offset, address);
    }
  }
}

void redirect_from(void* handle, std::set<std::string, std::less<>>& seen) {
  link_map* object = nullptr;
  if (!handle || ::dlinfo(handle, RTLD_DI_LINKMAP, &object) != 0) return;
  redirect_imports(*object);
  for (const Elf64_Dyn* entry = object->l_ld; entry->d_tag != DT_NULL; ++entry) {
    const char* name = reinterpret_cast<const char*>(entry_of(*object, DT_STRTAB) + entry->d_un.d_val);
    if (entry->d_tag == DT_NEEDED && seen.insert(name).second)
      redirect_from(::dlopen(name, RTLD_LAZY | RTLD_NOLOAD), seen);
  }
}

}  // namespace

// The loader's lock is held. The libraries stay open, so each is done once.
void redirect_calls(void* handle) {
  static std::set<std::string, std::less<>> seen{LIBC_SO, LD_SO};
  redirect_from(handle, seen);
}

}  // namespace skein::xs
