// Where the outside world comes in: Asio's event loop, for descriptors, the earliest timer and signals.
// Its handlers only mark threads ready. They never run Perl, so no fiber is ever left with Asio's frames on it.
// scheduler/reactor implements it.
#pragma once

#include <functional>
#include <memory>

#include "scheduler/core/thread.hpp"

namespace skein {

class Reactor {
 public:
  using SignalListener = std::function<void(int signal)>;

  // Null, with an errno, if the descriptors that it needs cannot be had. With no listener it leaves signals alone.
  static std::unique_ptr<Reactor> open(SignalListener on_signal, int& error);
  ~Reactor();

  // The queue that is woken when the descriptor may have become ready. Null if it always is, as a regular file is.
  WaitQueue* queue_for(Interest interest);
  void forget(int descriptor);
  std::size_t number_limit() const;  // It watches no descriptor from this number on.

  // Readers with the same `need` are alike: if one finds too little to read, so would the others. They wait in a line,
  // of which only the first is woken. Each that is woken wakes the next as it resumes, until one has had to join again.
  WaitQueue* line_for(int descriptor, std::uint64_t need);
  void relay(Thread& resumed);
  void stir(int descriptor);  // There is more for its lines, though the system may have nothing to tell.

  // Has `listener` called whenever that one descriptor becomes readable, even while a thread keeps the scheduler busy.
  void listen(int descriptor, std::function<void()> listener);
  int descriptor() const;  // For a host's loop: it is readable when `poll` has something to do.
  void set_disposition(int signal, Disposition disposition);

  bool watches_descriptors() const;
  bool has_waiters() const;
  bool has_signals() const;  // One has arrived, and `poll` would report it.
  void poll();
  void wait(double seconds);  // Until something happens, or for that long.

  int fork();
  // Gives up a private descriptor's number, for `occupy` to put another file there. False if it is not this reactor's,
  // or there is no other number to be had.
  bool vacate(int number, const std::function<void()>& occupy);

 private:
  explicit Reactor(SignalListener on_signal);

  struct Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace skein
