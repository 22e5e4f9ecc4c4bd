// Deadlines, in one binary heap behind the reactor's single Asio timer. Times are seconds on the scheduler's clock.
// Boost.Heap's mutable heaps keep a list node for each entry, and take three times as long with 100,000 timers.
#pragma once

#include <algorithm>
#include <limits>
#include <vector>

#include "vm/base/heap.hpp"

namespace skein {

constexpr double never = std::numeric_limits<double>::infinity();

class TimerHeap;

// Destroying one stops it.
class Timer : public Object {
 public:
  ~Timer() override { stop(); }

  void stop();
  // What a recorded schedule calls the timer that ends a thread's wait. Others get odd labels as they start.
  static constexpr std::uint64_t label_of_wake(std::uint64_t thread_id) { return 2 * thread_id; }
  // It is stopped already. Any machine may be the running one, and no thread is: it must not run Perl.
  virtual void expire() = 0;

 private:
  friend class TimerHeap;
  TimerHeap* heap_ = nullptr;  // Null while it is stopped.
  std::size_t position_ = 0;
  std::uint64_t label_ = 0;
};

class TimerHeap {
 public:
  void start(Timer& timer, double deadline) { start(timer, deadline, 2 * labelled_++ + 1); }
  void start(Timer& timer, double deadline, std::uint64_t label);
  double earliest() const { return entries_.empty() ? never : entries_.front().deadline; }
  // How late the earliest may be, so that one wake-up serves many: a microsecond for each timer, up to a millisecond.
  double slack() const { return 1e-6 * static_cast<double>(std::min<std::size_t>(entries_.size(), 1000)); }
  // Timers with one deadline expire in the order that they were started.
  void expire_earliest();
  std::uint64_t earliest_label() const { return entries_.front().timer->label_; }

  // For a replay, which takes them in the recorded order.
  double deadline_of(std::uint64_t label) const;  // Never, if it is not running.
  void expire(std::uint64_t label);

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

  const Entry* find(std::uint64_t label) const;
  void remove(std::size_t position);
  void settle(Entry entry, std::size_t hole);
  void place(const Entry& entry, std::size_t position);

  std::vector<Entry> entries_;
  std::uint64_t started_ = 0, labelled_ = 0;
};

}  // namespace skein
