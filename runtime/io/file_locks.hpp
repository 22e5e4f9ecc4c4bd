// `flock`, and the record locks of `fcntl`. Other threads run while one waits for a lock.
#pragma once

#include <fcntl.h>

#include "runtime/io/handle.hpp"

namespace skein {

// Both give false with $! set.
bool lock_whole_file(FileHandle& file, int operation);
bool control_record_lock(FileHandle& file, int command, struct flock& range);

bool is_record_lock_command(int command);

// Call it before closing a descriptor: that ends all of the program's record locks on the file.
void release_record_locks(int descriptor);
// In the child of a fork, which inherits none.
void forget_record_locks();

}  // namespace skein
