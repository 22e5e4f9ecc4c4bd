// Deadlines, in one binary heap behind the reactor's single Asio timer. Times are seconds on the scheduler's clock.
#pragma once

#include <limits>
#include <vector>

#include "vm/value/counted.hpp"

namespace skein {

constexpr double never = std::numeric_limits<double>::infinity();

class TimerHeap;

// Destroying one stops it.
class Timer : public Object {
 public:
  ~Timer() override { stop(); }

  void stop();
  // It is stopped already. Any machine may be the running one, and no thread is: it must not run Perl.
  virtual void expire() = 0;

 private:
  friend class TimerHeap;
  TimerHeap* heap_ = nullptr;  // Null while it is stopped.
  std::size_t position_ = 0;
};

class TimerHeap {
 public:
  void start(Timer& timer, double deadline);
  double earliest() const { return entries_.empty() ? never : entries_.front().deadline; }
  // Timers with one deadline expire in the order that they were started.
  void expire_until(double now);

 private:
  friend class Timer;
  struct Entry {
    double deadline;
    std::uint64_t sequence;
    Timer* timer;

    bool precedes(const Entry& other) const {
      return deadline < other.deadline || (deadline == other.deadline && sequence < other.sequence);
    }
  };

  void remove(std::size_t position);
  void settle(Entry entry, std::size_t hole);
  void place(const Entry& entry, std::size_t position);

  std::vector<Entry> entries_;
  std::uint64_t started_ = 0;
};

}  // namespace skein
