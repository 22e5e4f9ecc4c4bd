// Parking a thread that has a C library's frames under it.
//
// Those are never unwound, and no Perl runs on top of them. A signal ends the wait with EINTR, as in perl, and its
// handler runs once the module has returned. So does a timeout or a cancellation, and until then every wait fails. As
// libraries try again after EINTR, and a reply that came later would be taken for the next one, the socket is shut
// down.
#pragma once

#include <poll.h>

#include <optional>

#include "runtime/xs/activation.hpp"

namespace skein::xs {

// Null if the caller is to block as it would anywhere else.
Activation* parkable_call();

using Deadline = std::optional<double>;  // On the scheduler's clock.
Deadline deadline_in(std::optional<double> seconds);

// As poll(2).
int poll_parked(Activation& activation, std::span<pollfd> descriptors, Deadline deadline) noexcept;
// For what cannot fail: lets the others run for a moment, whatever has interrupted this thread.
void pause_parked(Activation& activation, double seconds) noexcept;

}  // namespace skein::xs
