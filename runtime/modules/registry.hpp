// Finds the modules that are written in C++. modules.def lists them.
//
// core/, bundled/ and skein/ have a file, or a folder, for each module. To add one,
// write its boot function with the typed layer of
// vm/exec/binding.hpp, give it a row in modules.def, and list its files in meson.build.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace skein {

#define MODULE(package, name, oldest, newest) void boot_##name();
#define BUILTIN_MODULE(path, name) void boot_##name();
#include "runtime/modules/modules.def"
#undef MODULE
#undef BUILTIN_MODULE

struct NativeModule {
  std::string_view name;  // A package, or for a built-in module the path that `require` knows it by.
  void (*boot)();
  std::string_view oldest{}, newest{};
};
std::span<const NativeModule> compiled_halves();
std::span<const NativeModule> builtin_modules();

// Defines the subs that perl has without any `require`: UNIVERSAL::isa, utf8::encode, version::new and so on.
void install_core_packages();

// If `path` ("strict.pm") is built in, defines its natives and gives the Perl text to compile.
std::optional<std::string_view> builtin_module_source(std::string_view path);

// Defines the natives of an installed module, unless that has been done. Fails if Skein has no such module.
void load_compiled_half(std::string_view package);

}  // namespace skein
