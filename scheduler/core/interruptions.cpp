// How a thread is interrupted: by a signal, whose handler it runs, or by an unwind that is posted to it.
#include <algorithm>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "scheduler/core/thread_group.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

using Reason = PendingUnwind::Reason;

// How long a cancellation waits for a clean-up or a file, which might never finish.
constexpr double grace_seconds = 5;

}  // namespace

class Thread::Grace final : public Timer {
 public:
  explicit Grace(Thread& thread) : thread_(thread), details_(thread.details()) {
    Scheduler& scheduler = thread.tenant.scheduler;
    scheduler.timers().start(*this, scheduler.now() + grace_seconds);
    ++details_.timers;
  }

  bool is_over() const { return is_over_; }

 private:
  void expire() override {
    const Machine::Activation active(thread_.tenant.machine());
    is_over_ = true;
    --details_.timers;
    thread_.interrupt();
  }
  void dispose() override {
    if (!is_over_ && !heap().is_tearing_down()) --details_.timers;
    delete this;
  }

  Thread& thread_;
  ThreadDetails& details_;  // Which owns this.
  bool is_over_ = false;
};

bool Thread::must_wait(const PendingUnwind& unwind) {
  if (unwind.reason != Reason::Cancel || details_->is_urgent ||
      (details_->grace && static_cast<Grace&>(*details_->grace).is_over()))
    return false;
  if (!would_cut_short(interpreter->continuation(), unwind.payload.object_if<Enclosure>())) return false;
  if (!details_->grace) details_->grace = make<Grace>(*this);
  if (std::exchange(is_stuck_, false)) tenant.count_active(*this, +1);
  return true;
}

bool Thread::can_be_interrupted() {
  return details_->signals ||
         !std::ranges::all_of(details_->posted_unwinds, [&](const PendingUnwind& unwind) { return must_wait(unwind); });
}

void Thread::note_interruptions() {
  is_interrupted_ = details_->signals || !details_->posted_unwinds.empty();
  if (!details_->posted_unwinds.empty()) return;
  details_->grace = nullptr;
  details_->is_urgent = false;
}

void Thread::interrupt() {
  is_interrupted_ = true;
  if (state_ == State::Blocked && can_be_interrupted()) wake(Wake::Interrupted);
}

void Thread::cancel() {
  if (!is_live() || std::exchange(was_cancelled_, true)) return;
  if (has_started_) return post_unwind({Reason::Cancel, {}});
  const Machine::Activation active(tenant.machine());
  ending_ = Reason::Cancel;
  own_interpreter_.go_to(*this);
}

void Thread::cancel_at_once() {
  const Machine::Activation active(tenant.machine());
  details().is_urgent = true;
  details_->posted_unwinds.empty() ? post_unwind({Reason::Cancel, {}}) : interrupt();
}

void Thread::post_unwind(PendingUnwind unwind) {
  const Machine::Activation active(tenant.machine());
  const PendingUnwind& pending = details().posted_unwinds.emplace_back(std::move(unwind));
  if (pending.reason == Reason::Cancel && !must_wait(pending))
    cancel_groups_inside(pending.payload.object_if<Enclosure>());
  interrupt();
}

// The unwind would do this on its way, but a member that computes would keep it from starting.
void Thread::cancel_groups_inside(const Continuation* end) {
  if (!details_->group) return;
  for (Continuation* link = interpreter->continuation(); link && link != end; link = link->known_back())
    if (auto* group = dynamic_cast<ThreadGroup*>(link)) group->cancel_members();
}

bool Thread::withdraw_unwind(const Object& target) {
  if (!is_interrupted_) return false;
  const auto withdrawn = std::erase_if(details_->posted_unwinds, [&](const PendingUnwind& posted) {
    return posted.payload.object_if<Object>() == &target;
  });
  note_interruptions();
  return withdrawn > 0;
}

void Thread::send_signal(int signal) {
  const Machine::Activation active(tenant.machine());
  details().signals |= signal_bit(signal);
  interrupt();
}

void Thread::attend_to_interruptions() {
  if (!is_interrupted_) return;
  ThreadDetails& pending = *details_;
  while (pending.signals) {
    const int signal = std::countr_zero(pending.signals) + 1;
    pending.signals &= pending.signals - 1;
    note_interruptions();
    tenant.handle_signal(signal);
  }
  const auto due =
      std::ranges::find_if(pending.posted_unwinds, [&](const PendingUnwind& any) { return !must_wait(any); });
  if (due == pending.posted_unwinds.end()) return note_interruptions();
  PendingUnwind unwind = std::move(*due);
  pending.posted_unwinds.erase(due);
  note_interruptions();
  if (unwind.reason == Reason::Failure) raise(std::move(unwind.payload));

  // The code that set an alarm cannot catch this, and so would never get to clear it.
  const auto* block = unwind.payload.object_if<Interruptible>();
  if (pending.alarms_set > (block ? block->alarms_set_before() : 0)) set_alarm(0);
  begin_unwind(std::move(unwind));
}

}  // namespace skein
