// The compiled half of Sys::Hostname.
#include <unistd.h>

#include <array>
#include <climits>

#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"

namespace skein {

void boot_sys_hostname() {
  Package("Sys::Hostname").define("ghname", [] {
    std::array<char, HOST_NAME_MAX + 1> name;
    return ::gethostname(name.data(), name.size()) == 0 ? Value(name.data()) : Value();
  });
}

}  // namespace skein
