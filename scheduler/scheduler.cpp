#include "scheduler/scheduler.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>

#include "scheduler/reactor.hpp"
#include "scheduler/tenant.hpp"
#include "vm/exec/errors.hpp"

namespace skein {
namespace {

constexpr unsigned slices_between_polls = 64;
constexpr double descriptor_poll_interval = 200e-6;  // It takes a system call.

}  // namespace

Scheduler::Scheduler(std::unique_ptr<Policy> policy) : policy_(std::move(policy)), fibers_([this] { loop(); }) {}
Scheduler::~Scheduler() = default;

void Scheduler::run() {
  Heap* const outer = running_heap;
  fibers_.run();
  running_heap = outer;
}

void Scheduler::loop() {
  while (Thread* thread = next_thread()) {
    begin_slice(*thread);
    thread->interpreter->run();
    if (running_) end_slice();  // Unless this fiber was a spare meanwhile.
  }
}

Thread* Scheduler::next_thread() {
  if (++slices_since_poll_ >= slices_between_polls) poll();
  while (!tenants_.empty()) {
    if (Thread* thread = policy_->pick()) return thread;
    reactor().poll();
    timers_.expire_until(now());
    if (Thread* thread = policy_->pick()) return thread;
    reactor().wait(timers_.earliest() - now());
  }
  return nullptr;
}

void Scheduler::begin_slice(Thread& thread) {
  running_ = &thread;
  thread.state_ = Thread::State::Running;
  thread.has_started_ = true;
  Machine& vm = thread.tenant.machine();
  running_heap = &vm;
  vm.running_thread = static_cast<std::uint32_t>(thread.id);
  vm.budget = Tenant::ticks_between_checks;
  thread.switch_in();
  // A native that has waited is retried before anything else can run, and so returns what it was woken for.
  vm.is_retrying = thread.is_woken();
  if (vm.is_retrying) vm.diversion = 0;
  else if (thread.is_interrupted_) vm.request_async_check();
}

void Scheduler::end_slice() {
  Thread& thread = *std::exchange(running_, nullptr);
  thread.switch_out();
  machine().thread = &thread.tenant.main_thread();
  if (thread.state_ == Thread::State::Running) {
    thread.state_ = Thread::State::Ready;
    policy_->add(thread);
  } else if (!thread.is_live()) {
    thread.own_interpreter().go_to(nullptr);
  }
}

void Scheduler::suspend() {
  Thread& thread = *running_;
  if (!fibers_.can_suspend()) {
    if (thread.state_ == Thread::State::Running) return;  // It was only giving way.
    if (thread.state_ == Thread::State::Ready) policy_->remove(thread);
    thread.stop_waiting();
    thread.state_ = Thread::State::Running;
    thread.wake_ = Wake::None;
    fail("Too many threads are waiting inside C++ calls: the limit is 30000");
  }
  fibers_.keep(*thread.interpreter);
  end_slice();
  fibers_.leave();
}

void Scheduler::poll() {
  slices_since_poll_ = 0;
  if (!reactor_ && timers_.earliest() == never) return;
  const double time = now();
  timers_.expire_until(time);
  if (!reactor_ || (time < next_descriptor_poll_ && !Reactor::has_signals())) return;
  next_descriptor_poll_ = time + descriptor_poll_interval;
  reactor_->poll();
}

double Scheduler::now() const {
  timespec time;
  ::clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

Reactor& Scheduler::reactor() {
  if (!reactor_) {
    reactor_ = std::make_unique<Reactor>([this](int signal) {
      // The kernel raises SIGPIPE within the write that causes it.
      if (signal == SIGPIPE && running_) return running_->send_signal(signal);
      for (Tenant* tenant : tenants_)
        if (tenant->disposition(signal) == Disposition::Catch) tenant->main_thread().send_signal(signal);
    });
  }
  return *reactor_;
}

void Scheduler::update_disposition(int signal) {
  Disposition strongest = Disposition::Default;
  for (const Tenant* tenant : tenants_) strongest = std::max(strongest, tenant->disposition(signal));
  if (reactor_ || strongest >= Disposition::Watch) reactor().set_disposition(signal, strongest);
  else std::signal(signal, strongest == Disposition::Ignore ? SIG_IGN : SIG_DFL);
}

int Scheduler::fork() {
  const int pid = reactor_ ? reactor_->fork() : ::fork();
  if (pid != 0) return pid;
  for (Tenant* tenant : tenants_) tenant->forget_threads_but(*running_);
  tenants_ = {&running_->tenant};
  return 0;
}

}  // namespace skein
