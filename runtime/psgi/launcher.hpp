// How a server gets more runtimes. The command gives one to each program that it runs, since it knows the switches.
#pragma once

#include "runtime/core/runtime.hpp"

namespace skein::psgi {

struct Launcher : Object {
  // Queues a program on the running scheduler. Empty where that cannot be done, as in a host's runtime.
  std::function<std::shared_ptr<Runtime>(std::string source, std::vector<std::string> arguments)> launch;
  std::string starting_directory;  // The command's. May be empty.
};

}  // namespace skein::psgi
