#include "scheduler/core/timers.hpp"

namespace skein {

void Timer::stop() {
  if (heap_) std::exchange(heap_, nullptr)->remove(position_);
}

void TimerHeap::start(Timer& timer, double deadline, std::uint64_t label) {
  timer.stop();
  timer.label_ = label;
  timer.heap_ = this;
  entries_.emplace_back();
  settle({deadline, started_++, &timer}, entries_.size() - 1);
}

void TimerHeap::expire_earliest() {
  Timer& due = *entries_.front().timer;
  due.stop();
  due.expire();
}

// What a replay asks for is nearly always near the top.
const TimerHeap::Entry* TimerHeap::find(std::uint64_t label) const {
  for (const Entry& entry : entries_)
    if (entry.timer->label_ == label) return &entry;
  return nullptr;
}

double TimerHeap::deadline_of(std::uint64_t label) const {
  const Entry* entry = find(label);
  return entry ? entry->deadline : never;
}

void TimerHeap::expire(std::uint64_t label) {
  Timer& due = *find(label)->timer;
  due.stop();
  due.expire();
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
