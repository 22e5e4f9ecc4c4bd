// The builtins that change files by name.
#pragma once

#include <ctime>

#include "vm/value/value.hpp"

namespace skein {

// `utime` on names and handles. `times` holds the access and modification times, or is null for now. Gives how many
// files were changed.
int set_file_times(const timespec* times, Values files);

// Undef, with $! set, if it has been removed.
Value working_directory();

}  // namespace skein
