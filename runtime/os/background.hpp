// For calls of the C library that block and offer no descriptor to wait on, such as name look-ups.
#pragma once

#include <cstddef>
#include <functional>

namespace skein {

constexpr std::size_t most_background_jobs = 16;  // At once, for each machine. Any more wait for their turn.

// Runs `job` on an OS thread of its own, while only the calling green thread waits. The job must touch no Perl value,
// and must own all that it uses: if the waiting thread is unwound, the job runs on without it.
void run_in_background(std::function<void()> job);

}  // namespace skein
