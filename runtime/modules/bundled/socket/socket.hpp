// The compiled half of Socket: constants, packed addresses, and name look-ups.
#pragma once

#include <cstring>

#include "vm/exec/binding.hpp"

namespace skein::socket_module {

void define_addresses(Package& module);
void define_lookups(Package& module);

// A C structure as a Perl string.
template <class Structure>
Value packed(const Structure& structure) {
  return std::string_view(reinterpret_cast<const char*>(&structure), sizeof structure);
}

}  // namespace skein::socket_module
