// More C++ stack than a thread has, for work that knows how deep it will go. The scheduler, which owns the stacks,
// defines this.
#pragma once

#include <functional>

namespace skein {

// Runs `job` on a new stack with that many bytes of headroom, or on this one if there is no address space for it.
// The job may throw, and may run Perl that blocks.
void run_on_further_stack(std::size_t headroom, const std::function<void()>& job);

}  // namespace skein
