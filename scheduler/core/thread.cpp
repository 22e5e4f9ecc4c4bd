#include "scheduler/core/thread.hpp"

#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/shared_loop.hpp"
#include "scheduler/core/tenant.hpp"
#include "scheduler/core/thread_group.hpp"
#include "vm/exec/dynamic_variables.hpp"
#include "vm/exec/native.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

using Reason = PendingUnwind::Reason;

std::uint32_t hundredths(double seconds) {
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(seconds * 100));
}

class WakeTimer final : public Timer {
 public:
  explicit WakeTimer(Thread& sleeper) : sleeper_(sleeper) {}
  void expire() override { sleeper_.wake(Wake::TimedOut); }

 private:
  Thread& sleeper_;
};

}  // namespace

void wake_all(WaitQueue& queue, Wake reason) {
  while (!queue.empty()) {
    Thread& first = queue.front().thread;
    first.choice = queue.front().choice;
    first.wake(reason);
  }
}

Thread::Thread(Tenant& owner, std::uint64_t number, Ref<Continuation> body)
    : ThreadState(own_interpreter_), tenant(owner), id(number), may_block(number != unscheduled_id) {
  body->set_back(*this);
  own_interpreter_.go_to(std::move(body));
}

Ref<Thread> Thread::spawn_child(Ref<Continuation> body) {
  Scope inherited = machine().has_dynamic_variables ? visible_dynamic_variables() : Scope();
  Ref<Thread> child = tenant.spawn(std::move(body));
  child->is_spawned = true;
  if (!inherited.empty()) child->details().dynamic_variables = std::move(inherited);
  if (const ThreadVariables* own = variables_if_any();
      own && (own->die_hook.is_defined() || own->warn_hook.is_defined())) {
    child->variables().die_hook = own->die_hook;
    child->variables().warn_hook = own->warn_hook;
  }
  if (details_ && details_->group) details_->group->admit(*child);
  return child;
}

ThreadDetails& Thread::details() {
  if (!details_) details_ = make<ThreadDetails>();
  return *details_;
}

void Thread::set_daemon(bool daemon) {
  const bool is_counted = is_live() && !is_stuck_;
  if (is_counted) tenant.count_active(*this, -1);
  is_daemon_ = daemon;
  if (is_counted) tenant.count_active(*this, +1);
  tenant.check_for_standstill();
}

// A policy may have filed a ready thread by what is about to change.
void Thread::requeue(const std::function<void()>& change) {
  const bool is_queued = state_ == State::Ready && id != unscheduled_id;
  if (is_queued) tenant.scheduler.dequeue(*this);
  change();
  if (is_queued) tenant.scheduler.requeue(*this);
}

void Thread::set_weight(double weight) {
  requeue([&] { details().weight = weight; });
}

void Thread::set_deadline(double deadline) {
  requeue([&] { details().deadline = deadline; });
}

Waiter& Thread::wait_in(WaitQueue& queue) {
  auto* waiter = new (heap().allocate(sizeof(Waiter))) Waiter(*this);
  waiter->sibling = std::exchange(waiters_, waiter);
  queue.push_back(*waiter);
  return *waiter;
}

void Thread::wake_at(double deadline) {
  wake_timer_ = make<WakeTimer>(*this);
  tenant.scheduler.timers().start(*wake_timer_, deadline, Timer::label_of_wake(id));
}

void Thread::check_may_block() {
  if (may_block) [[likely]]
    return;
  stop_waiting();
  must_stop = false;
  fail(id == unscheduled_id ? "A scheduling policy must not block"
                            : "Can't block in a synchronous call from the host: use async_call or async_eval");
}

void Thread::block(const Awaited& awaited) {
  if (!may_block) [[unlikely]]
    check_may_block();
  state_ = State::Blocked;
  awaited_ = &awaited;
  blocked_at_ = hundredths(tenant.scheduler.rough_now());
  if (is_interrupted_ && can_be_interrupted()) return wake(Wake::Interrupted);
  if (details_ && details_->event_loop && details_->event_loop->note_wait(*this, awaited)) return wake(Wake::Ready);
  if (awaited.source == Awaited::Source::World || wake_timer_ || (details_ && details_->timers > 0)) return;
  is_stuck_ = true;
  tenant.count_active(*this, -1);
  tenant.check_for_standstill();
}

double Thread::seconds_blocked() const { return (hundredths(tenant.scheduler.rough_now()) - blocked_at_) / 100.0; }

void Thread::park(Call& call, const Awaited& awaited) {
  call.retry();
  block(awaited);
}

void Thread::park(const Awaited& awaited) {
  must_stop = true;
  block(awaited);
}

Wake Thread::wait(const Awaited& awaited) {
  block(awaited);
  tenant.scheduler.suspend();
  return take_wake();
}

Wake Thread::wait_without_handlers(const Awaited& awaited, std::uint64_t& signals) {
  block(awaited);
  tenant.scheduler.suspend();
  if (details_) signals = std::exchange(details_->signals, 0);
  return take_wake();
}

void Thread::stop_waiting() {
  while (Waiter* waiter = waiters_) {
    waiters_ = waiter->sibling;
    waiter->~Waiter();
    heap().free(waiter, sizeof(Waiter));
  }
  wake_timer_ = nullptr;
  awaited_ = nullptr;
  if (details_ && details_->wanted_lock) [[unlikely]]
    if (Thread* owner = std::exchange(details_->wanted_lock, nullptr)->owner()) owner->update_priority();
  if (std::exchange(is_stuck_, false)) tenant.count_active(*this, +1);
}

[[gnu::flatten]] void Thread::wake(Wake reason) {
  const Machine::Activation active(tenant.machine());
  stop_waiting();
  wake_ = reason;
  state_ = State::Ready;
  tenant.scheduler.enqueue(*this);
}

void Thread::stop_timers() { details_->alarm = details_->grace = nullptr; }

Wake Thread::claim_wake() {
  const Wake reason = std::exchange(wake_, Wake::None);
  machine().is_retrying = false;
  // The scheduler held destructors back, so that nothing came between the wake and the retry.
  if (variables_if_any() && !variables_if_any()->doomed.empty()) machine().diversion = Machine::diverted;
  if (reason == Wake::Interrupted) {
    Value own_mail = std::move(mail);
    attend_to_interruptions();
    mail = std::move(own_mail);
  }
  return reason;
}

Values Thread::outcome() {
  is_outcome_known_ = true;
  if (!is_live()) Link<InTenant>::unlink();
  return outcome_;
}

void Thread::land(const Handler& /*handler*/) {
  PendingUnwind unwind = std::exchange(variables().unwind, {});
  ending_ = unwind.reason;
  outcome_ = {std::move(unwind.payload)};
}

// Destructors run here, while there is still a thread for them to block.
void Thread::let_go_of_values() {
  handle = nullptr;
  if (details_) details_->dynamic_variables.clear();
  if (refs == 1 && ending_ == Reason::None) outcome_.truncate(0);
  topic_slot().clear();
  ThreadVariables* own = variables_if_any();
  if (!own) return;
  for (Value* held : {&own->error, &own->die_hook, &own->warn_hook}) held->clear();
  own->selected_output = nullptr;
  own->own_states.clear();
  run_destructors();
}

bool Thread::eval(Interpreter& /*interpreter*/) {
  if (!is_live()) return false;
  // What follows is all cleaning up.
  was_cancelled_ = true;
  if (details_) details_->posted_unwinds.clear();
  const Reason ending = ending_;
  if (this == &tenant.main_thread()) {
    tenant.end_program({ending, ending == Reason::None || outcome_.empty() ? Value() : outcome_.pop()});
    is_outcome_known_ = true;
  } else {
    if (ending == Reason::Exit) tenant.exit(outcome_.pop());
    let_go_of_values();
    const bool is_in_group = details_ && details_->membership.is_linked();
    if (ending == Reason::Failure && refs == 1 && !is_in_group && !std::exchange(is_outcome_known_, true))
      tenant.report(outcome_[0]);  // Nobody can join it.
  }
  state_ = ending == Reason::None ? State::Done : ending == Reason::Failure ? State::Failed : State::Cancelled;
  wake_all(joiners, Wake::Ready);
  if (details_) stop_timers();
  while (details_ && !details_->owned_locks.empty()) details_->owned_locks.front().pass_to(nullptr);
  if (details_ && details_->membership.is_linked()) std::exchange(details_->group, nullptr)->retire(*this);
  tenant.retire(*this);
  return false;
}

Stop Thread::run(Interpreter& interpreter, Budget& /*budget*/) {
  eval(interpreter);
  return Stop::Finished;
}

void Thread::dispose() {
  if (state_ == State::Failed && !is_outcome_known_) tenant.report_later(outcome_.pop());
  delete this;
}

}  // namespace skein
