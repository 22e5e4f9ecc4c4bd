// This folder is the builtins that take the names of files: tests, `stat`, `glob`, and changing the file system.
//
// The builtins that change files by name.
#pragma once

#include <ctime>
#include <functional>

#include "vm/object/value.hpp"

namespace skein {

// `utime` on names and handles. `times` holds the access and modification times, or is null for now. Gives how many
// files were changed.
int set_file_times(const timespec* times, Values files);

// For a module that reads files of the system when it first needs them: has `load` called before a `chroot`.
void before_changing_root(std::function<void()> load);

// Undef, with $! set, if it has been removed.
Value working_directory();

}  // namespace skein
