// Where the outside world comes in: Asio's event loop, for descriptors, the earliest timer and signals.
// Its handlers only mark threads ready. They never run Perl, so no fiber is ever left with Asio's frames on it.
#pragma once

#include <functional>
#include <memory>

#include "scheduler/thread.hpp"

namespace skein {

class Reactor {
 public:
  explicit Reactor(std::function<void(int signal)> on_signal);
  ~Reactor();

  // The queue that is woken when the descriptor may have become ready. Null if it always is, as a regular file is.
  WaitQueue* queue_for(Interest interest);
  void forget(int descriptor);
  void set_disposition(int signal, Disposition disposition);

  bool watches_descriptors() const;
  bool has_waiters() const;
  static bool has_signals();  // One has arrived, and `poll` would report it.
  void poll();
  void wait(double seconds);  // Until something happens, or for that long.

  int fork();

 private:
  struct Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace skein
