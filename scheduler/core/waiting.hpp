// How a native makes its thread wait for a descriptor or a time, while other threads run.
//
// Try the system call first, and wait only when it would block. There are two ways to wait:
//  - `park_...` marks the Call to be retried. The native must return at once, and is called again with the same
//    arguments. The thread holds no C++ stack meanwhile, so use this wherever nothing has been half done.
//  - `wait_...` returns when the wait is over. The thread keeps a fiber meanwhile.
// A wake-up is only a hint: try the system call again.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "scheduler/core/awaited.hpp"

namespace skein {

class Call;

enum class Direction : std::uint8_t { Read, Write, Urgent };

struct Interest {
  int descriptor;
  Direction direction;
};

enum class Wake : std::uint8_t {
  None,  // The thread has not waited: this is a first call, not a retry.
  Ready,
  TimedOut,
  Interrupted,  // A signal arrived, and its handler has run.
  Closed,       // Another thread closed the descriptor.
};

// Has the running thread, once it parks, woken when the descriptor may be ready: shortly, if it cannot be watched.
void watch(Interest interest);
bool can_be_watched(int descriptor);  // False for one of Tenant::own_streams.

void park_until_ready(Call& call, Interest interest);
// A native that may have parked calls this first. It forgets the answer, and runs any signal handlers that are due.
Wake take_wake();

// With no interests it is a sleep; with no timeout, only a descriptor or a signal ends it.
Wake wait_for(std::span<const Interest> interests, std::optional<double> seconds = std::nullopt);
Wake wait_for(std::span<const Interest> interests, std::optional<double> seconds, const Awaited& awaited);
inline Wake wait_for(Interest interest) { return wait_for({&interest, 1}); }

// Before a read or a poll that might have had to wait. A thread whose reads never do gives way here once its time is
// up.
void give_way_if_due();

// The whole of a sleeping native: parks, and on the retry gives the seconds that passed. Nothing while it is parked.
std::optional<double> sleep_and_retry(Call& call, std::optional<double> seconds);

// Seconds on the scheduler's clock, which is the one that waits go by.
double scheduler_time();
bool is_time_virtual();  // Then it started at zero, and the calendar should follow it.

// Call it before closing or replacing a descriptor that may have been waited for. It wakes the waiters.
void forget_descriptor(int descriptor);

bool is_guest();  // Whether the process is a host's: see Scheduler::Standing.

// fork(2), after which the child has a reactor of its own and only the calling thread.
int fork_process();

// Signals. One that is caught goes to Tenant::route_signal.
enum class Disposition : std::uint8_t {
  Default,
  Ignore,
  Watch,  // Caught, but only for the thread that causes it.
  Catch,
};

// Runs the handlers of signals that have already arrived: `kill` calls it, as perl would before the next statement.
void deliver_signals();

}  // namespace skein
