// Closing and replacing descriptors by number, past their handles, as POSIX and `syscall` can. The threads that wait
// for them have to hear of it, and Skein's private descriptors must survive it.
#pragma once

namespace skein {

// False, with $! set, for a number that is closed or private.
bool is_open_to_program(int number);

// These give what the system calls give, and set $!.
int close_number(int number);
int close_numbers(unsigned first, unsigned last, int flags);  // close_range(2)
int duplicate_onto(int source, int target, int flags = 0);    // dup2(2), with the flags of dup3(2).

}  // namespace skein
