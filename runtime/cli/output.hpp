// What the command itself writes: its answers on standard output, and the files that its switches name.
#pragma once

#include <span>
#include <string_view>

#include "runtime/cli/script.hpp"

namespace skein {

// Writes at once. If that fails, it says why and ends the process with status 1.
void show(std::string_view text);

// Throws UsageError if a switch would write over one of the scripts, or has a file that cannot be written at the end.
void check_output_paths(const Switches& switches, std::span<const Script> scripts);

}  // namespace skein
