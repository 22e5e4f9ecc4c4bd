// Opening shared objects. Modules keep Perl values in their statics, so each runtime has a copy of its own. The
// libraries under a module are the process's.
#pragma once

#include <string>

#include "runtime/xs/module.hpp"

namespace skein::xs {

enum class BuiltFor : std::uint8_t { Skein, AnotherSkein, Perl, Other };
BuiltFor built_for(const std::string& path);  // It runs nothing of the object's.

struct Opened {
  void* handle = nullptr;  // Null if there is an error.
  Ref<Module> module{};    // Null for a library that is not a module.
  std::string error{};
};
Opened open_shared_object(const std::string& path, bool is_global);

}  // namespace skein::xs
