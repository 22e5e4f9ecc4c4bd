// Many programs in one process, each of which takes the process for its own: its time, its signals, and what
// Tenant::move_in puts in place.
//
// Tenants share no values, so a thread can give way to other tenants anywhere. It then *holds* its own tenant, whose
// other threads are passed over until it has run again.
#include <algorithm>
#include <csignal>

#include "scheduler/core/reactor.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {
namespace {

constexpr double seconds_between_handovers = 0.002;

// These are sent to stop all that a process is doing. Any other is meant for whichever program expects it.
bool asks_to_stop(int signal) { return signal == SIGTERM || signal == SIGINT || signal == SIGHUP || signal == SIGQUIT; }

}  // namespace

void Scheduler::admit(Tenant& tenant) {
  tenants_.push_back(&tenant);
  ++admitted_;
  if (is_shared()) update_dispositions();
}

void Scheduler::dismiss(Tenant& tenant) {
  if (&tenant == resident_) change_resident(nullptr);
  if (std::erase(tenants_, &tenant) && is_shared() && !tenants_.empty()) update_dispositions();
}

[[gnu::noinline]] void Scheduler::change_resident(Tenant* tenant) {
  if (resident_) resident_->move_out();
  resident_ = tenant;
  if (resident_) resident_->move_in();
}

// A schedule that is being recorded or replayed must not depend on the clock.
bool Scheduler::should_give_way_to_tenants() {
  if (!shares_time_ || !running_ || (is_measuring_ && machine().run_loop)) return false;
  const double time = now();
  if (time < next_handover_) return false;
  next_handover_ = time + seconds_between_handovers;
  poll();
  if (ready_count_ == 0) return false;
  running_->tenant.holder_ = running_;
  return true;
}

// A holder is ready, so there is always a thread to be found.
[[gnu::noinline]] Thread& Scheduler::pick_past_held_tenants(Thread& first) {
  std::vector<Thread*> passed_over;
  Thread* thread = &first;
  for (; thread->tenant.holder_ && thread->tenant.holder_ != thread; thread = policy_->pick())
    passed_over.push_back(thread);
  for (Thread* ready : passed_over) policy_->add(*ready);
  thread->tenant.holder_ = nullptr;
  next_handover_ = now() + seconds_between_handovers;
  return *thread;
}

void Scheduler::update_dispositions() {
  for (int signal = 1; signal < Tenant::signal_limit; ++signal)
    if (signal == SIGPIPE || has_changed_disposition(signal)) update_disposition(signal);
}

bool Scheduler::has_changed_disposition(int signal) const { return changed_signals_ & signal_bit(signal); }

Disposition Scheduler::inherited_disposition(int signal) const {
  struct sigaction action{};
  const bool was_ignored = has_changed_disposition(signal)
                               ? formerly_ignored_signals_ & signal_bit(signal)
                               : ::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
  return was_ignored ? Disposition::Ignore : Disposition::Default;
}

void Scheduler::update_disposition(int signal) {
  if (is_guest()) return;
  if (inherited_disposition(signal) == Disposition::Ignore) formerly_ignored_signals_ |= signal_bit(signal);
  changed_signals_ |= signal_bit(signal);
  Disposition wanted = Disposition::Default;
  bool is_disputed = false;
  for (const Tenant* tenant : tenants_) {
    wanted = std::max(wanted, tenant->disposition(signal));
    is_disputed |= tenant->disposition(signal) != tenants_.front()->disposition(signal);
  }
  if (is_disputed && asks_to_stop(signal)) wanted = Disposition::Catch;
  // A write that breaks a pipe signals its own thread, and the kernel must keep each program's children for it.
  if (is_shared() && signal == SIGPIPE) wanted = Disposition::Ignore;
  if (is_shared() && signal == SIGCHLD && wanted == Disposition::Ignore) wanted = Disposition::Default;
  if (reactor_ || wanted >= Disposition::Watch) reactor().set_disposition(signal, wanted);
  else std::signal(signal, wanted == Disposition::Ignore ? SIG_IGN : SIG_DFL);
}

void Scheduler::distribute_signal(int signal) {
  // The kernel raises SIGPIPE within the write that causes it.
  if (signal == SIGPIPE && running_) return running_->send_signal(signal);
  const auto catches = [&](const Tenant* tenant) { return tenant->disposition(signal) == Disposition::Catch; };
  const bool is_for_programs = std::ranges::any_of(
      tenants_, [&](const Tenant* tenant) { return tenant->role == Tenant::Role::Program && catches(tenant); });
  for (Tenant* tenant : tenants_) {
    const Machine::Activation active(tenant->machine());
    const bool is_program = tenant->role == Tenant::Role::Program;
    if (catches(tenant) && (is_program || !is_for_programs)) tenant->route_signal(signal);
    else if (is_program && is_shared() && asks_to_stop(signal) && tenant->disposition(signal) == Disposition::Default)
      tenant->kill(128 + signal);
  }
}

}  // namespace skein
