// The command's side of stored programs: reading, describing and writing .skc files.
#pragma once

#include "runtime/cli/script.hpp"

namespace skein {

// By its name too, so that a file which has lost its start is not taken for Perl.
bool is_stored_script(std::string_view path, std::string_view bytes);
Script open_stored_script(const std::string& path, std::string_view bytes);  // Throws UsageError.
std::string describe_stored_script(const Script& script);                    // Throws UsageError.

// Adds the switches that the program was compiled with. Throws UsageError.
void add_stored_switches(Switches& switches, const StoredProgram& program);

// Makes --compile's path absolute, since BEGIN may change the folder. Throws UsageError.
void settle_compile_path(Switches& switches);
void save_stored_script(const std::string& path, const StoredProgram& program);  // Fails with a Perl error.

}  // namespace skein
