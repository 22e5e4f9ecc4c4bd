// Whether a read has to wait is the world's choice, so it is no departure. A thread that waits where its record did
// not is waited for; one that need not wait where its record did is preempted there instead.
// If the record counts the ops of another compiler, a wait is known by its line, and has to happen again.
#include "scheduler/replay/replay.hpp"

#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/thread.hpp"

namespace skein {

using Action = Schedule::Action;

void Replay::add(Thread& ready) {
  waiting_.erase(ready.id);
  ready_[ready.id] = &ready;
}

void Replay::remove(Thread& ready) { ready_.erase(ready.id); }

Thread* Replay::pick() {
  expire_timers();
  if (next_ == steps_.size()) {
    depart("the program goes on");
    return nullptr;
  }
  const std::uint64_t wanted = steps_[next_].subject;
  if (const auto ready = ready_.extract(wanted)) return ready.mapped();
  if (!waiting_.contains(wanted)) depart("thread " + std::to_string(wanted) + " is not ready to run");
  return nullptr;
}

void Replay::ran(const Slice& slice) {
  while (!has_same_ops_ && is_at(Action::Runs)) {
    ++next_;
    expire_timers();
  }
  if (next_ == steps_.size()) return depart("the program goes on");
  const Schedule::Step &recorded = steps_[next_], actual = Schedule::Step::of(slice);
  if (actual.action == Action::Waits) waiting_[actual.subject] = &slice.thread;
  ops_done_ += static_cast<std::int64_t>(slice.ops);
  const bool is_short =
      has_same_ops_ ? static_cast<std::uint64_t>(ops_done_) < recorded.ops : actual.line != recorded.line;
  if (actual.action == Action::Waits && (is_short || recorded.action != Action::Waits)) {
    if (has_same_ops_ && static_cast<std::uint64_t>(ops_done_) > recorded.ops) depart(actual.description());
    return;
  }
  const bool was_spared_a_wait = recorded.action == Action::Waits && actual.action == Action::IsPreempted;
  if (!was_spared_a_wait && (actual.action != recorded.action || actual.line != recorded.line))
    return depart(actual.description());
  ++next_;
  ops_done_ = 0;
}

std::uint64_t Replay::next_event() const {
  if (!is_at(Action::IsPreempted) && !(is_at(Action::Waits) && has_same_ops_) && !is_at(Action::Runs))
    return Scheduler::endless_slice;
  return std::min(steps_[next_].ops, Scheduler::endless_slice) - ops_done_;
}

bool Replay::expire_due(std::uint64_t ops) {
  const std::size_t first = next_;
  while (is_at(Action::Runs) && ops >= next_event()) {
    ++next_;
    ops_done_ = -static_cast<std::int64_t>(ops);
    expire_timers();
  }
  return next_ != first;
}

bool Replay::is_preemption_due(std::uint64_t ops) const { return ops >= next_event(); }

std::uint64_t Replay::awaited_timer() const { return Timer::label_of_wake(steps_[next_].subject); }

void Replay::expire_timers() {
  while (is_at(Action::Expires)) scheduler_.expire_when_due(steps_[next_++].subject);
}

void Replay::depart(const std::string& what_happened) {
  const std::string recorded = next_ < steps_.size() ? steps_[next_].description() : "the program has ended";
  scheduler_.abandon_policy("The replay departs from line " + std::to_string(header_lines_ + next_ + 1) + " of " +
                            path_ + ": there " + recorded + ", but now " + what_happened + ".\n");
}

}  // namespace skein
