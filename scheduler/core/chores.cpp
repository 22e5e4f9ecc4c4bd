// What a scheduler does for those who look at its program: chores, observers that come and go, and a last report.
#include <algorithm>
#include <cerrno>
#include <ctime>

#include "scheduler/core/fatal_signals.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {

void Scheduler::read_rough_clock() {
  timespec time;
  ::clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  rough_now_ = static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

void Scheduler::add_chore(std::unique_ptr<Chore> chore) {
  chores_.push_back(std::move(chore));
  next_chores_ = 0;
}

void Scheduler::do_chores() {
  constexpr double flush_interval = 0.5;
  if (fatal_signals::pending && !is_guest()) fatal_signals::take_effect(fatal_signals::pending);
  read_rough_clock();
  if (rough_now_ < next_chores_) return;
  const int error = errno;
  double interval = never;
  for (const std::unique_ptr<Observer>& observer : own_observers_) {
    observer->flush();
    interval = flush_interval;
  }
  for (const std::unique_ptr<Chore>& chore : chores_) interval = std::min(interval, chore->attend());
  next_chores_ = rough_now_ + interval;
  errno = error;
}

void Scheduler::lend_observer(Observer& observer) {
  observers_.push_back(&observer);
  if (!std::exchange(is_measuring_, true) && running_) begin_measuring();
}

void Scheduler::take_back_observer(Observer& observer) {
  std::erase(observers_, &observer);
  is_measuring_ = always_measures_ || !observers_.empty();
}

std::optional<Slice> Scheduler::slice_so_far() {
  if (!running_ || !is_measuring_) return std::nullopt;
  const bool counts_ops = running_->tenant.machine().run_loop;
  return Slice{*running_, Slice::End::Preempted, slice_start_, now(), ops_in_slice(), counts_ops};
}

bool Scheduler::finish_observing() {
  for (const std::unique_ptr<Chore>& chore : chores_) chore->stop();
  if (const std::optional<Slice> slice = slice_so_far())
    for (Observer* observer : observers_) observer->ran(*slice);
  observers_.clear();
  bool has_written_all = true;
  for (const std::unique_ptr<Observer>& observer : std::exchange(own_observers_, {}))
    has_written_all &= observer->finish();
  return has_written_all;
}

// The busy thread is carried over, so its program's other threads see no switch unless that slice is long.
bool Scheduler::should_let_one_in() {
  Thread* const guest = std::exchange(let_in_, nullptr);
  if (!guest || turn_.only || turn_.is_over) return false;
  turn_.only = guest;
  carried_over_ = running_;
  carried_over_since_ = slice_start_;
  slices_since_poll_ = slices_between_polls;
  return true;
}

}  // namespace skein
