// The special variables that describe the process: $$, $0, $<, $^X and their kind.
#pragma once

#include <span>

#include "vm/object/value.hpp"

namespace skein {

// Sets $0. If the program later assigns to it, the new name is written over `title`, which `ps` shows: the memory of
// the process's argv. A runtime that does not own its process passes none.
void set_program_name(std::string_view name, std::span<char> title = {});

// Sets one that is read-only to Perl code, such as ${^UNICODE}.
void set_read_only_variable(std::string_view name, Value value);

}  // namespace skein
