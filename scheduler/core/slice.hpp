// A slice is one stretch of a thread's running. Policies and observers are told of each as it ends.
#pragma once

#include <cstdint>

namespace skein {

class Thread;

struct Slice {
  enum class End : std::uint8_t { Yielded, Preempted, Blocked, Finished };

  // What it took of the processor: ops where they are being counted, which is reproducible, and otherwise seconds.
  double cost() const { return counts_ops ? static_cast<double>(ops) : end - start; }

  Thread& thread;
  End why;
  double start, end;  // On the scheduler's clock.
  std::uint64_t ops;
  bool counts_ops;
  double quanta = 0;     // Its length over the quantum of --preempt, or over the default one.
  bool is_lent = false;  // The thread waits for a module, and another has run in its place: see monitors.hpp.
};

// Something from outside the threads that can make one ready.
struct Arrival {
  enum class Kind : std::uint8_t { Timer, Descriptor, Signal } kind;
  std::uint64_t subject;     // The timer's label, the id of the thread that is woken, or the signal.
  std::uint32_t choice = 0;  // That thread's.
};

// Watches a scheduler, for --trace, --stats and --record. None of these may run Perl.
class Observer {
 public:
  virtual ~Observer() = default;

  // `waker` is null if it was a timer, a descriptor or a signal, and the thread itself if it gave way.
  virtual void readied(Thread& /*thread*/, const Thread* /*waker*/, double /*time*/) {}
  virtual void ran(const Slice& slice) = 0;
  // If it comes in the middle of a slice, that is after so many of its ops.
  virtual void arriving(const Arrival& /*arrival*/, const Thread* /*running*/, std::uint64_t /*ops*/) {}
  virtual void flush() {}     // Its file is to be usable as it stands, should the process be killed.
  virtual bool finish() = 0;  // False if it could not write its file, which it has said.
};

// Something to be done now and then, between ops or while idle, however busy the threads are. It may not run Perl.
class Chore {
 public:
  virtual ~Chore() = default;
  virtual double attend() = 0;  // Gives the seconds after which it is next due. It may be called sooner.
  virtual void stop() = 0;      // The process is ending, or is the child of a fork, where `attend` is still called.
};

}  // namespace skein
