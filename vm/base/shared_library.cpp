// Opening system libraries on first use.
#include "vm/base/shared_library.hpp"

#include <dlfcn.h>
#include <openssl/macros.h>
#include <openssl/opensslv.h>
#include <unicode/uvernum.h>

#include <string>

#include "vm/base/failure.hpp"

namespace skein {

SharedLibrary::SharedLibrary(std::initializer_list<const char*> file_names) {
  for (const char* name : file_names) {
    handle_ = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (handle_) return;
  }
  fail(std::string("Can't load a library that this feature needs: ") + dlerror());
}

void SharedLibrary::open_all() {
  for (const char* name :
       {"libicuuc.so." U_ICU_VERSION_SHORT, "libcrypto.so." OPENSSL_MSTR(OPENSSL_SHLIB_VERSION),
        "libssl.so." OPENSSL_MSTR(OPENSSL_SHLIB_VERSION), "libz.so.1", "libbz2.so.1.0", "libbz2.so.1", "libcrypt.so.1",
        "libcrypt.so.2", "libgdbm.so.6", "libgdbm_compat.so.4", "libdb-5.3.so", "libedit.so.2"})
    dlopen(name, RTLD_LAZY | RTLD_LOCAL);
}

void* SharedLibrary::address_of(const char* name) const {
  void* address = dlsym(handle_, name);
  if (!address) fail(std::string("Can't find the function ") + name + " in its library");
  return address;
}

}  // namespace skein
