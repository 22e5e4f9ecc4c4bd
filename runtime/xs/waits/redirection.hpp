// This folder makes a C library's waits park the green thread, so that the others go on.
//
// When a module is loaded, it and the libraries under it have their calls of some of libc's functions redirected, by
// rewriting their import tables. A replacement is libc's own function unless a module's C code is what is running. So a
// program with no compiled module pays nothing, and a host needs no flags for its linker.
#pragma once

#include <span>
#include <string_view>

namespace skein::xs {

struct Replacement {
  template <class Function>
  Replacement(std::string_view symbol, Function* function) : name(symbol), address(reinterpret_cast<void*>(function)) {}

  std::string_view name;
  void* address;
};
std::span<const Replacement> polls_and_sleeps();
std::span<const Replacement> socket_calls();
std::span<const Replacement> mutex_calls();
std::span<const Replacement> environment_calls();

void redirect_calls(void* handle);

}  // namespace skein::xs
