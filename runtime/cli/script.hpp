// Finding and reading the program to run.
#pragma once

#include "runtime/cli/switches.hpp"
#include "vm/compiler/store/store.hpp"

namespace skein {

struct Script {
  std::string name;  // A path, "-e" or "-".
  std::string source;
  std::optional<StoredProgram> stored{};  // If it was read from a .skc file.
};

// The part of a text that is to be run: all of it, but for -x. Throws UsageError.
std::string program_in(std::string text, const Switches& switches);

// Reads a file or, for "-", standard input, honouring -S and -x. Throws UsageError.
Script load_script(const std::string& name, const Switches& switches);

// Takes the names of the scripts from the front of `words`. Throws UsageError.
std::vector<Script> choose_scripts(const Switches& switches, std::span<const std::string>& words);

}  // namespace skein
