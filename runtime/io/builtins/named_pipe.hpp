// Opening one end of a FIFO, which waits until the other end is open too.
#pragma once

#include <sys/stat.h>

#include <string>

namespace skein {

// Whether open(2) would, for that file.
bool waits_for_other_end(const struct stat& file, int flags);

// open(2), during which other threads run. Gives -1 with $! set if it fails or is interrupted.
int open_named_pipe(const std::string& path, int flags);

}  // namespace skein
