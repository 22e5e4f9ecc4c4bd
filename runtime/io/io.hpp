// Perl's handles, and the builtins that use them.
//
// A glob's Io holds a FileHandle (handle.hpp), which is a stack of Layers (layer.hpp) on a Descriptor or a scalar.
// This header has what the rest of the runtime calls as a program starts and ends.
#pragma once

#include "vm/object/glob.hpp"

namespace skein {

// Defines the builtins and special variables, and opens STDIN, STDOUT and STDERR.
void install_io();

// Prints to Perl's STDERR, which may be tied, reopened or closed.
void write_standard_error(String& text);

// Call it before a fork or an exec. It also hands unread input back to files that can seek. A handle whose peer is
// holding up another thread is passed over.
void flush_all_handles();
// Before an exec, which leaves nobody to write it later. It warns if a peer will not take it.
void flush_stalled_output();
// In the child of a fork: the output that is still buffered is the parent's to write, and so are the record locks.
void leave_files_to_parent();
// For the end of a program. On failure it says so on STDERR, as perl does, and gives false.
bool flush_standard_output();
// After the last destructor: flushes and closes what is still open, and waits for the commands of pipes.
// Descriptors 0 to 2 stay open, as other runtimes share them.
void close_all_handles();
// For a runtime that will never run again, in the child of a fork.
void close_descriptors_unflushed();

// See Host::open_data.
void open_data_handle(Glob& glob, const String& file, std::string_view source, std::size_t offset, Encoding encoding);

}  // namespace skein
