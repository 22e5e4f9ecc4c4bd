#include "scheduler/core/scheduler.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <thread>

#include "scheduler/core/fatal_signals.hpp"
#include "scheduler/core/reactor.hpp"
#include "scheduler/core/tenant.hpp"
#include "vm/object/errors.hpp"
#include "vm/semantics/destructors.hpp"

namespace skein {
namespace {

constexpr double longest_sleep = 86'400;
constexpr double patience_with_world = 0.1;

// Gives the owner of the one that it had, or null if that was its own.
Ref<Object> give_fresh_interpreter(Thread& thread) {
  struct Fresh : Object {
    Interpreter interpreter;
  };
  const Ref<Fresh> fresh = make<Fresh>();
  thread.interpreter = &fresh->interpreter;
  return std::exchange(thread.details().interpreter_owner, fresh);
}

double real_time() {
  timespec time;
  ::clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

bool tidies(Machine& vm) {
  const Machine::Activation active(vm);
  return vm.rivals == Heap::Rivals::Threads && free_some_leftovers();
}

}  // namespace

Scheduler::Scheduler(Standing standing) : standing_(standing), fibers_([this] { loop(); }) { read_rough_clock(); }
Scheduler::~Scheduler() = default;

void Scheduler::set_policy(std::unique_ptr<Policy> policy) {
  std::vector<Thread*> ready;
  for (Tenant* tenant : tenants_)
    for (Thread& thread : tenant->live_threads())
      if (thread.state() == Thread::State::Ready) ready.push_back(&thread);
  run_queue_.hand_over_to(std::move(policy), ready);
  replay_ = nullptr;
  update_measuring();
}

void Scheduler::set_replay(std::unique_ptr<RecordedPolicy> replay) {
  RecordedPolicy& policy = *replay;
  set_policy(std::move(replay));
  replay_ = &policy;
}

void Scheduler::abandon_policy(const std::string& message) {
  std::fprintf(stderr, "%s%s", message.c_str(), message.ends_with('\n') ? "" : "\n");
  has_abandoned_policy_ = true;
  active_journal = nullptr;
  set_policy(make_fifo_policy());
  for (Tenant* tenant : tenants_) tenant->exit(255);
}

bool Scheduler::run() {
  run_turn({.waits_when_idle = true});
  active_journal = nullptr;
  return finish_observing();
}

void Scheduler::enqueue(Thread& ready) {
  if (is_in_reactor_ && active_journal) note_arrival({Arrival::Kind::Descriptor, ready.id, ready.choice});
  requeue(ready);
  for (Observer* observer : observers_) observer->readied(ready, is_polling_ ? nullptr : running_, now());
}

void Scheduler::dequeue(Thread& ready) {
  if (&ready == carried_over_) carried_over_ = nullptr;
  if (&ready == lender_) lender_ = nullptr;
  if (&ready == let_in_) let_in_ = nullptr;
  std::erase(rivals_, &ready);
  run_queue_.remove(ready);
}

[[gnu::flatten]] void Scheduler::loop() {
  for (;;) {
    while (has_left_stack_) [[unlikely]] {
      has_left_stack_ = false;
      running_->interpreter->run();
    }
    if (running_) end_slice();  // Unless this fiber was a spare meanwhile.
    Thread* thread = next_thread();
    if (!thread) return;
    begin_slice(*thread);
    thread->interpreter->run();
  }
}

Thread* Scheduler::next_thread() {
  if (++slices_since_poll_ >= slices_between_polls) [[unlikely]] {
    if (turn_.only) return take_out_of_turn(*std::exchange(turn_.only, nullptr));
    if (turn_.is_over) return nullptr;
    poll();
    if (carried_over_) return take_out_of_turn(*carried_over_);
  }
  if (tenants_.empty()) return nullptr;
  Thread* thread = run_queue_.take_next();
  if (!thread && !(thread = wait_for_thread())) return nullptr;
  if (thread->tenant.holder_) thread = &pick_past_held_tenants(*thread);
  return thread->tenant.monitors_.is_any_held() ? &lend_turn(*thread) : thread;
}

[[gnu::noinline]] Thread* Scheduler::wait_for_thread() {
  for (;;) {
    if (!turn_.waits_when_idle) return nullptr;
    if (reactor_) poll_reactor(0);
    expire_timers(now());
    if (Thread* thread = run_queue_.take_next()) return thread;
    if (resident_ && tidies(resident_->machine())) continue;
    if (replay_) idle_until(timers_.deadline_of(replay_->awaited_timer()));
    else if (run_queue_.empty()) idle_until(timers_.earliest() + (virtual_now_ ? 0 : timers_.slack()));
    if (replay_ && timers_.deadline_of(replay_->awaited_timer()) <= now()) timers_.expire(replay_->awaited_timer());
  }
}

// It may come back early. A virtual clock jumps, once the world has had a moment to answer those who wait for it.
void Scheduler::idle_until(double deadline) {
  if (!virtual_now_ || deadline == never) return idle_for(deadline - now());
  const std::size_t were_ready = run_queue_.size();
  const double patience_ends = real_time() + std::min(deadline - now(), patience_with_world);
  for (double left = 0; run_queue_.size() == were_ready && reactor_ && reactor_->has_waiters() &&
                        (left = patience_ends - real_time()) > 0;)
    poll_reactor(left);
  if (run_queue_.size() == were_ready) virtual_now_ = std::max(deadline, now());
}

// Without a reactor no descriptor is watched and no signal is caught, so only time can wake a thread.
void Scheduler::idle_for(double seconds) {
  seconds = std::min(seconds, std::max(next_chores_ - rough_now_, 0.001));
  if (reactor_) {
    poll_reactor(seconds);
  } else {
    const fatal_signals::Idle idle;
    std::this_thread::sleep_for(std::chrono::duration<double>(std::min(seconds, longest_sleep)));
  }
  do_chores();
}

void Scheduler::expire_timers(double time) {
  while (!replay_ && timers_.earliest() <= time) {
    if (!observers_.empty()) note_arrival({Arrival::Kind::Timer, timers_.earliest_label()});
    is_polling_ = true;
    timers_.expire_earliest();
    is_polling_ = false;
  }
}

void Scheduler::expire_early() {
  virtual_now_ = std::max(now(), timers_.earliest());
  expire_timers(now());
}

void Scheduler::deliver_signal(int signal) {
  if (active_journal) note_arrival({Arrival::Kind::Signal, static_cast<std::uint64_t>(signal)});
  signals_.distribute(signal);
}

// With a journal the program reads the recorded clock, so there is no need to wait.
void Scheduler::expire_when_due(std::uint64_t timer_label) {
  for (double deadline = 0; (deadline = timers_.deadline_of(timer_label)) != never;) {
    if (active_journal && virtual_now_) virtual_now_ = std::max(deadline, now());
    if (active_journal || deadline <= now()) return timers_.expire(timer_label);
    idle_until(deadline);
  }
}

void Scheduler::begin_slice(Thread& thread) {
  running_ = &thread;
  let_in_ = nullptr;
  thread.state_ = Thread::State::Running;
  thread.has_started_ = true;
  if (&thread.tenant != resident_) [[unlikely]]
    change_resident(&thread.tenant);
  Machine& vm = thread.tenant.machine();
  running_heap = &vm;
  vm.roomy_stack_size = 0;
  vm.running_thread = static_cast<std::uint32_t>(thread.id);
  const Budget ticks_left = std::exchange(thread.ticks_left_, 0);
  vm.budget = !ticks_left ? ticks_between_checks() : thread.is_interrupted_ ? 1 : ticks_left;
  reading_since_ = never;
  thread.switch_in();
  if (is_measuring_) begin_measuring();
  // A native that has waited is retried before anything else can run, and so returns what it was woken for.
  vm.is_retrying = thread.is_woken();
  if (vm.is_retrying) vm.diversion = 0;
  else if (thread.is_interrupted_ && !ticks_left) vm.request_async_check();
}

void Scheduler::end_slice() {
  Thread& thread = *running_;
  thread.switch_out();
  if (is_measuring_) end_measuring(thread);
  machine().thread = &thread.tenant.main_thread();
  if (thread.state_ == Thread::State::Running) {
    thread.state_ = Thread::State::Ready;
    enqueue(thread);
  } else if (!thread.is_live()) {
    const Ref<Continuation> last = thread.interpreter->go_to(nullptr);
    if (thread.details_ && thread.details_->interpreter_owner) give_fresh_interpreter(thread);  // No cycle remains.
  }
  running_ = nullptr;
}

void Scheduler::suspend() {
  if (!running_) return;  // A policy that is written in Perl has nobody to yield to.
  Thread& thread = *running_;
  // A main thread waits in C++ for the others to end.
  if (!fibers_.can_suspend(&thread == &thread.tenant.main_thread() ? Fibers::Need::Urgent : Fibers::Need::Ordinary)) {
    is_preempted_ = false;
    if (&thread == carried_over_) carried_over_ = nullptr;
    thread.tenant.holder_ = nullptr;
    if (thread.state_ == Thread::State::Running) return;  // It was only giving way.
    if (thread.state_ == Thread::State::Ready) dequeue(thread);
    thread.stop_waiting();
    thread.state_ = Thread::State::Running;
    thread.wake_ = Wake::None;
    fail("Too many threads are waiting inside C++ calls: the limit is " + std::to_string(fibers_.kept()));
  }
  fibers_.keep(*thread.interpreter);
  end_slice();
  fibers_.leave();
}

// The C++ on a stack refers to the interpreter that it began with. So that goes with the stack, to whichever thread
// comes back to it, and the thread that leaves gets another.
void Scheduler::leave_stack(Ref<Continuation> first) {
  if (!fibers_.can_suspend())
    fail("Too many generators and effect handlers are inside C++ calls: the limit is " +
         std::to_string(fibers_.kept()));
  const Ref<Thread> leaver = *running_;
  Interpreter& own = *leaver->interpreter;
  fibers_.keep(own);
  Ref<Object> owner = give_fresh_interpreter(*leaver);
  if (!owner) owner = leaver;
  first->set_back(own.go_to(nullptr));
  leaver->interpreter->go_to(std::move(first));
  leaver->is_nested = false;
  Value stepper = std::move(leaver->details().stepper);
  has_left_stack_ = true;
  fibers_.leave();

  Thread& thread = *running_;
  machine().roomy_stack_size = 0;
  own.go_to(std::exchange(thread.interpreter, &own)->go_to(nullptr));
  thread.details().interpreter_owner = owner.get() == &thread ? nullptr : std::move(owner);
  thread.details().stepper = std::move(stepper);
}

double Scheduler::now() const { return virtual_now_ ? *virtual_now_ : real_time(); }

Reactor& Scheduler::reactor() {
  if (reactor_) return *reactor_;
  const Reactor::SignalListener on_signal = [this](int signal) { deliver_signal(signal); };
  int error = 0;
  reactor_ = Reactor::open(is_guest() ? nullptr : on_signal, error);
  if (reactor_) return *reactor_;
  if (running_) running_->stop_waiting();
  thread_state().os_error = error;
  fail(std::string("Can't wait for handles or signals: ") + std::strerror(error));
}

int Scheduler::fork() {
  if (is_guest()) fail("Can't fork in a worker or an embedded runtime");
  const int pid = reactor_ ? reactor_->fork() : ::fork();
  if (pid != 0) return pid;
  Tenant& survivor = running_->tenant;
  const bool was_shared = is_shared();
  for (Tenant* tenant : tenants_) tenant->forget_threads_but(*running_);
  for (Tenant* tenant : std::exchange(tenants_, {&survivor})) tenant->on_fork(survivor);
  admitted_ = 1;
  survivor.role = Tenant::Role::Program;
  survivor.own_streams.reset();
  if (was_shared) heir_ = &survivor;
  if (was_shared) signals_.update_all();
  active_journal = nullptr;
  for (const std::unique_ptr<Chore>& chore : chores_) chore->stop();
  observers_.clear();
  own_observers_.clear();  // Their files are the parent's, and are left unflushed.
  if (replay_) preemption_ = {};
  if (replay_) set_policy(make_fifo_policy());
  return 0;
}

}  // namespace skein
