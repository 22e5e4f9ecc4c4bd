// Opening one end of a FIFO, which waits until the other end is open too.
#pragma once

#include <string>

namespace skein {

// open(2), during which other threads run. Gives -1 with $! set if it fails or is interrupted.
int open_named_pipe(const std::string& path, int flags);

}  // namespace skein
