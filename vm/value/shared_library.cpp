// Opening system libraries on first use.
#include "vm/value/shared_library.hpp"

#include <dlfcn.h>

#include "vm/exec/errors.hpp"

namespace skein {

SharedLibrary::SharedLibrary(std::initializer_list<const char*> file_names) {
  for (const char* name : file_names) {
    handle_ = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (handle_) return;
  }
  fail(std::string("Can't load a library that this feature needs: ") + dlerror());
}

void* SharedLibrary::address_of(const char* name) const {
  void* address = dlsym(handle_, name);
  if (!address) fail(std::string("Can't find the function ") + name + " in its library");
  return address;
}

}  // namespace skein
