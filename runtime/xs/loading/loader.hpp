// Finding and booting the compiled half of a module, for XSLoader and DynaLoader.
#pragma once

#include <string>

#include "vm/object/value.hpp"

namespace skein::xs {

struct FoundObject {
  std::string own;    // One that was built for Skein, or empty.
  std::string perls;  // One that was passed over, or empty.
};
FoundObject find_object(std::string_view package);
bool has_usable_object(std::string_view package);

// The arguments are the module's name, and perhaps its version.
void boot_object(const std::string& path, Values arguments);
std::string how_to_build(std::string_view package);  // Advice, for a message.
[[noreturn]] void fail_for_want_of_object(std::string_view package);

// DynaLoader's functions whose names begin with dl_.
void install_dynamic_linking();

}  // namespace skein::xs
