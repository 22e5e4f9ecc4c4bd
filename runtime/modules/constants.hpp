// The constants of modules that mirror a C header, such as Fcntl and Socket.
#pragma once

#include <span>

#include "vm/exec/binding.hpp"

namespace skein {

struct SystemConstant {
  std::string_view name;
  std::int64_t value;
};
#define SYSTEM_CONSTANT(name) {#name, name}

// Also declares the names in `missing`, which have spaces between them. The module exports those, but this system
// lacks them, so using one fails as it does in perl: through AUTOLOAD or, if the module has its own, through
// `constant`.
void define_system_constants(Package& package, std::span<const SystemConstant> constants, std::string_view missing);

}  // namespace skein
