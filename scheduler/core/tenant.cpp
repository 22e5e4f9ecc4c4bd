#include "scheduler/core/tenant.hpp"

#include <algorithm>
#include <sstream>

#include "scheduler/core/allowance.hpp"
#include "scheduler/core/scheduler.hpp"
#include "vm/loading/loading.hpp"
#include "vm/object/array.hpp"

namespace skein {
namespace {

constexpr Awaited foreground_threads{"thread", "the other threads"};
constexpr Awaited cancelled_threads{"thread", "cancelled threads"};

}  // namespace

std::string place_of(const Thread& thread) {
  constexpr std::size_t farthest = 16;
  std::istringstream frames(backtrace(thread.interpreter->continuation(), farthest));
  std::string innermost;
  for (std::string line; std::getline(frames, line);) {
    if (line.starts_with("at ")) line.erase(0, 3);
    if (!line.starts_with(built_in_folder)) return line;
    if (innermost.empty()) innermost = line;
  }
  return innermost;
}

Tenant::Tenant(Scheduler& shared, Compiler& compiler)
    : scheduler(shared), machine_(std::make_unique<Machine>(*this, compiler)) {}

Tenant::~Tenant() {
  const Machine::Activation active(*machine_);
  scheduler.dismiss(*this);
  if (main_) forget_threads_but(*main_);
  if (main_ && main_->state() == Thread::State::Ready) scheduler.dequeue(*main_);
  orphaned_errors_ = nullptr;
  signalled_ = nullptr;
  machine_.reset();
}

Ref<Thread> Tenant::spawn(Ref<Continuation> body) {
  Ref<Thread> thread = make<Thread>(*this, scheduler.next_thread_id(), std::move(body));
  if (!main_) {
    main_ = static_cast<Thread*>(Ref<Thread>(thread).leak_counted());
    scheduler.admit(*this);
  }
  live_.push_back(*thread);
  count_active(*thread, +1);
  ++live_count_;
  scheduler.enqueue(*thread);
  if (Allowance* shared = scheduler.running_allowance()) shared->cover(*thread);
  return thread;
}

void Tenant::retire(Thread& thread) {
  thread.Link<InTenant>::unlink();
  --live_count_;
  if (thread.state() == Thread::State::Failed && !thread.is_outcome_known_) failed_.push_back(thread);
  count_active(thread, -1);
  if (&thread != main_) return check_for_standstill();
  forget_threads_but(thread);
  scheduler.dismiss(*this);
}

Disposition Tenant::disposition(int signal) const {
  return dispositions_[signal] ? *dispositions_[signal] : scheduler.signals().inherited(signal);
}

void Tenant::set_disposition(int signal, Disposition disposition) {
  dispositions_[signal] = disposition;
  if (disposition == Disposition::Catch) machine_->rivals = std::max(machine_->rivals, Heap::Rivals::Signals);
  scheduler.signals().update(signal);
}

void Tenant::pass_signal(int signal, Thread& handler) {
  signalled_ = handler;
  handler.send_signal(signal);
}

void Tenant::note_body(Body& compiled) {
  if (scheduler.guards_modules() && !compiled.sites.empty() && is_guarded_module(compiled.sites.front().file))
    monitors_.enrol(compiled);
  const auto is_cpu_time = [](const Value& name) { return name.is_string() && name.as_string().view() == "cpu_time"; };
  if (watches_for_cpu_time_ && std::ranges::any_of(compiled.constants, is_cpu_time)) scheduler.measure_slices();
}

bool Tenant::may_interrupt() {
  const Thread* const thread = scheduler.running();
  return thread && &thread->tenant == this && thread->state_ == Thread::State::Running && !thread->waiters_ &&
         !thread->wake_timer_ && !thread->must_stop && std::uncaught_exceptions() == 0;
}

bool Tenant::async_check() {
  if (const int status = kill_request ? kill_request->load(std::memory_order_relaxed) : 0) kill(status);
  quotas.check_ops();
  return scheduler.async_check();
}

void Tenant::suspend() { scheduler.suspend(); }
void Tenant::leave_stack(Ref<Continuation> first) { scheduler.leave_stack(std::move(first)); }
bool Tenant::can_leave_stack() { return scheduler.running() == &thread_state(); }

std::size_t Tenant::stack_headroom() { return scheduler.stack_headroom(); }

void Tenant::run_on_further_stack(std::size_t headroom, const std::function<void()>& job) {
  Fibers::run_on_further_stack(headroom, job);
}

// No thread but a daemon can run, or be woken from outside.
void Tenant::resolve_standstill() {
  if (main_->state() != Thread::State::Blocked || once_.release_waiters()) return;
  const Awaited* awaited = main_->awaited();
  if (awaited == &foreground_threads || (awaited == &cancelled_threads && active_ == 0))
    return main_->wake(Wake::Ready);
  if (active_ == 0 && std::ranges::count(dispositions_, Disposition::Catch) == 0)
    main_->post_unwind(
        {PendingUnwind::Reason::Failure,
         String::from_utf8("Deadlock: every thread is blocked, and nothing can wake one\n" + describe_waits())});
}

std::string Tenant::describe_waits() {
  std::string text;
  for (Thread& thread : live_) {
    if (!thread.awaited()) continue;
    const Value* name = thread.details_if_any() ? &thread.details_if_any()->name : nullptr;
    text += "  thread " + std::to_string(thread.id);
    if (name && name->is_string()) text += " (" + name->as_string().to_utf8() + ")";
    else if (&thread == main_) text += " (main)";
    text += " waits for " + std::string(thread.awaited()->description) + " at " + place_of(thread) + "\n";
  }
  return text;
}

void Tenant::wait_for_threads() {
  const auto others_can_run = [&] { return active_foreground_ > !main_->is_daemon() || once_.release_waiters(); };
  while (others_can_run() && main_->wait(foreground_threads) != Wake::Ready) {}
}

// Cleaning up can start more threads. One that gets stuck in it is left as it is.
void Tenant::cancel_threads() {
  if (quotas.is_halted()) halt_threads();
  for (;;) {
    for (Thread& thread : live_)
      if (&thread != main_) thread.cancel();
    if (active_ == 1) return;
    main_->wait(cancelled_threads);
  }
}

// Unlike a cancellation, this also reaches a thread that is blocked in its cleaning up.
void Tenant::halt_threads() {
  if (std::exchange(has_halted_threads_, true)) return;
  for (Thread& thread : live_) {
    if (&thread == scheduler.running()) continue;
    if (thread.has_started_) thread.post_unwind({PendingUnwind::Reason::Exit, quotas.halted_status()});
    else thread.cancel();
  }
}

void Tenant::kill(int status) {
  const Machine::Activation active(*machine_);
  quotas.halt_with_status(status);
  halt_threads();
}

void Tenant::exit(Value status) {
  const Machine::Activation active(*machine_);
  if (quotas.is_halted()) return halt_threads();
  for (Thread& thread : live_)
    if (&thread != main_) thread.cancel();
  main_->post_unwind({PendingUnwind::Reason::Exit, std::move(status)});
}

void Tenant::report_later(Value error) {
  if (!orphaned_errors_) orphaned_errors_ = Array::make();
  orphaned_errors_->push(std::move(error));
  machine_->request_async_check();
}

void Tenant::report_orphaned_errors() {
  while (orphaned_errors_ && orphaned_errors_->size() > 0) report(orphaned_errors_->shift());
}

void Tenant::report_unjoined_errors() {
  report_orphaned_errors();
  while (!failed_.empty()) report(Value(failed_.front().outcome()[0]));
}

// The others vanish without unwinding. Their memory goes with the heap.
void Tenant::forget_threads_but(Thread& survivor) {
  const Machine::Activation active(*machine_);
  live_.remove_if([&](const Thread& listed) {
    auto& thread = const_cast<Thread&>(listed);
    if (thread.details_) thread.stop_timers();
    if (&thread == &survivor) return false;
    if (thread.state() == Thread::State::Ready) scheduler.dequeue(thread);
    thread.stop_waiting();
    thread.state_ = Thread::State::Cancelled;
    thread.tenant.live_count_ -= 1;
    if (thread.details_) thread.details_->membership.unlink();
    return true;
  });
  while (!failed_.empty()) failed_.front().outcome();
  holder_ = nullptr;
  monitors_.release_all();
  if (&survivor.tenant != this) return;
  if (main_ != &survivor) main_ = static_cast<Thread*>(Ref<Thread>(survivor).leak_counted());
  survivor.is_daemon_ = false;
  if (survivor.details_) survivor.details_->membership.unlink();
  active_ = active_foreground_ = 1;
}

}  // namespace skein
