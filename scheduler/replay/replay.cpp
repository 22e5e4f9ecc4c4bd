// With the journal, the world is what was recorded, and every slice has to be as it was.
//
// Without it, the world is real. Whether a read has to wait is then the world's choice, and so no departure. A thread
// that waits where its record did not is waited for; one that need not wait where its record did is preempted there.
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
  deliver_arrivals();
  if (next_ == steps_.size()) {
    depart("the program goes on");
    return nullptr;
  }
  const std::uint64_t wanted = steps_[next_].subject;
  if (active_journal) wake(wanted, 0);  // Readers pass a wake-up along their line, which is not recorded.
  if (const auto ready = ready_.extract(wanted)) return ready.mapped();
  if (!waiting_.contains(wanted)) depart("thread " + std::to_string(wanted) + " is not ready to run");
  return nullptr;
}

void Replay::ran(const Slice& slice) {
  while (!has_same_ops_ && is_at(Action::Runs)) {
    ++next_;
    deliver_arrivals();
  }
  if (next_ == steps_.size()) return depart("the program goes on");
  const Schedule::Step &recorded = steps_[next_], actual = Schedule::Step::of(slice);
  if (actual.action == Action::Waits) waiting_[actual.subject] = &slice.thread;
  ops_done_ += static_cast<std::int64_t>(slice.ops);
  if (active_journal) return check_exactly(actual);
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

void Replay::check_exactly(const Schedule::Step& actual) {
  const Schedule::Step& recorded = steps_[next_];
  if (actual.action != recorded.action || actual.line != recorded.line) return depart(actual.description());
  if (const auto ops = static_cast<std::uint64_t>(std::exchange(ops_done_, 0)); ops != recorded.ops)
    return depart(recorded.line_in_file, recorded.description() + " after " + std::to_string(recorded.ops) + " ops",
                  "it has run " + std::to_string(ops));
  ++next_;
}

const InputJournal::Input* Replay::replay(std::string_view call) {
  const std::string now = "it calls " + std::string(call);
  if (next_input_ == inputs_.size()) return depart(last_line_, "the program takes no more input", now), nullptr;
  const auto& [input, line] = inputs_[next_input_++];
  if (input.call != call) return depart(line, "the program calls " + input.call, now), nullptr;
  return &input;
}

std::uint64_t Replay::next_event() const {
  if (!is_at(Action::IsPreempted) && !(is_at(Action::Waits) && has_same_ops_ && !active_journal) &&
      !is_at(Action::Runs))
    return Scheduler::endless_slice;
  return std::min(steps_[next_].ops, Scheduler::endless_slice) - ops_done_;
}

bool Replay::deliver_due(std::uint64_t ops) {
  const std::size_t first = next_;
  while (is_at(Action::Runs) && ops >= next_event()) {
    ++next_;
    ops_done_ = -static_cast<std::int64_t>(ops);
    deliver_arrivals();
  }
  return next_ != first;
}

bool Replay::is_preemption_due(std::uint64_t ops) const { return ops >= next_event(); }

std::uint64_t Replay::awaited_timer() const { return Timer::label_of_wake(steps_[next_].subject); }

void Replay::deliver_arrivals() {
  while (next_ < steps_.size() && steps_[next_].is_arrival()) {
    const Schedule::Step& step = steps_[next_++];
    if (step.action == Action::Expires) scheduler_.expire_when_due(step.subject);
    else if (active_journal && step.action == Action::Wakes) wake(step.subject, static_cast<std::uint32_t>(step.ops));
    else if (active_journal) scheduler_.deliver_signal(static_cast<int>(step.subject));
  }
}

void Replay::wake(std::uint64_t id, std::uint32_t choice) {
  const auto found = waiting_.find(id);
  if (found == waiting_.end() || found->second->state() != Thread::State::Blocked) return;
  found->second->choice = choice;
  found->second->wake(Wake::Ready);
}

void Replay::depart(const std::string& what_happened) {
  const std::string recorded = next_ < steps_.size() ? steps_[next_].description() : "the program has ended";
  depart(next_ < steps_.size() ? steps_[next_].line_in_file : last_line_, recorded, what_happened);
}

void Replay::depart(std::size_t line, const std::string& recorded, const std::string& what_happened) {
  scheduler_.abandon_policy("The replay departs from line " + std::to_string(line) + " of " + path_ + ": there " +
                            recorded + ", but now " + what_happened + ".\n");
}

}  // namespace skein
