#include "scheduler/timers.hpp"

namespace skein {

void Timer::stop() {
  if (heap_) std::exchange(heap_, nullptr)->remove(position_);
}

void TimerHeap::start(Timer& timer, double deadline) {
  timer.stop();
  timer.heap_ = this;
  entries_.emplace_back();
  settle({deadline, started_++, &timer}, entries_.size() - 1);
}

void TimerHeap::expire_until(double now) {
  while (earliest() <= now) {
    Timer& due = *entries_.front().timer;
    due.stop();
    due.expire();
  }
}

void TimerHeap::remove(std::size_t position) {
  const Entry last = entries_.back();
  entries_.pop_back();
  if (position < entries_.size()) settle(last, position);
}

// Moves the hole up or down to where `entry` belongs, and fills it.
void TimerHeap::settle(Entry entry, std::size_t hole) {
  for (; hole > 0 && entry.precedes(entries_[(hole - 1) / 2]); hole = (hole - 1) / 2)
    place(entries_[(hole - 1) / 2], hole);
  for (std::size_t child = 0; (child = 2 * hole + 1) < entries_.size(); hole = child) {
    if (child + 1 < entries_.size() && entries_[child + 1].precedes(entries_[child])) ++child;
    if (!entries_[child].precedes(entry)) break;
    place(entries_[child], hole);
  }
  place(entry, hole);
}

void TimerHeap::place(const Entry& entry, std::size_t position) {
  entries_[position] = entry;
  entry.timer->position_ = position;
}

}  // namespace skein
