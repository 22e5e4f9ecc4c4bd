// All that a worker and its parent share: a queue of parcels each way, and how the worker ended.
//
// Each end has an eventfd, its bell, which the other rings after any change. Threads wait for the bell as for any
// descriptor. Nobody reads it, since the reactor reports each ring as an edge.
#pragma once

#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <optional>

#include "runtime/modules/skein/worker/parcel.hpp"
#include "scheduler/reactor/private_descriptors.hpp"

namespace skein::worker {

struct Line {
  static constexpr std::size_t capacity = 256;  // Of each queue.

  struct End {
    End() = default;
    ~End() { close_private(bell); }
    End(const End&) = delete;
    End& operator=(const End&) = delete;

    void ring() const { ::eventfd_write(bell, 1); }

    const int bell = make_private(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    std::deque<Parcel> inbox;
    bool is_inbox_closed = false;
  };

  std::mutex mutex;  // No Perl runs while it is held, and nothing is taken from a heap.
  End parent, worker;
  std::atomic<bool> is_cancelled = false;
  std::atomic<bool> is_done = false;  // Then the rest can be read without the mutex.
  std::optional<Parcel> outcome;      // Nothing if the worker's sub neither returned nor died.
  int exit_status = 0;
};

}  // namespace skein::worker
