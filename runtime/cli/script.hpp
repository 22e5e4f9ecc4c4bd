// Finding and reading the program to run.
#pragma once

#include "runtime/cli/switches.hpp"

namespace skein {

struct Script {
  std::string name;  // A path, "-e" or "-".
  std::string source;
};

// Reads a file or, for "-", standard input, honouring -S and -x. Throws UsageError.
Script load_script(const std::string& name, const Switches& switches);

}  // namespace skein
