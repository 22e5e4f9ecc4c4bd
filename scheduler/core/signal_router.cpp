#include "scheduler/core/signal_router.hpp"

#include <algorithm>
#include <csignal>

#include "scheduler/core/fatal_signals.hpp"
#include "scheduler/core/reactor.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {
namespace {

// These are sent to stop all that a process is doing. Any other is meant for whichever program expects it.
bool asks_to_stop(int signal) { return signal == SIGTERM || signal == SIGINT || signal == SIGHUP || signal == SIGQUIT; }

}  // namespace

void SignalRouter::update_all() {
  for (int signal = 1; signal < Tenant::signal_limit; ++signal)
    if (signal == SIGPIPE || has_changed(signal)) update(signal);
}

bool SignalRouter::has_changed(int signal) const { return changed_ & signal_bit(signal); }

Disposition SignalRouter::inherited(int signal) const {
  struct sigaction action{};
  const bool was_ignored = has_changed(signal)
                               ? formerly_ignored_ & signal_bit(signal)
                               : ::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
  return was_ignored ? Disposition::Ignore : Disposition::Default;
}

void SignalRouter::update(int signal) {
  if (scheduler_.is_guest()) return;
  if (inherited(signal) == Disposition::Ignore) formerly_ignored_ |= signal_bit(signal);
  changed_ |= signal_bit(signal);
  Disposition wanted = Disposition::Default;
  bool is_disputed = false;
  for (const Tenant* tenant : scheduler_.tenants()) {
    wanted = std::max(wanted, tenant->disposition(signal));
    is_disputed |= tenant->disposition(signal) != scheduler_.tenants().front()->disposition(signal);
  }
  if (is_disputed && asks_to_stop(signal)) wanted = Disposition::Catch;
  // A write that breaks a pipe signals its own thread, and the kernel must keep each program's children for it.
  if (scheduler_.is_shared() && signal == SIGPIPE) wanted = Disposition::Ignore;
  if (scheduler_.is_shared() && signal == SIGCHLD && wanted == Disposition::Ignore) wanted = Disposition::Default;
  if (scheduler_.reactor_if_any() || wanted >= Disposition::Watch) scheduler_.reactor().set_disposition(signal, wanted);
  else std::signal(signal, wanted == Disposition::Ignore ? SIG_IGN : SIG_DFL);
  if (wanted == Disposition::Default) fatal_signals::watch_again(signal);
}

void SignalRouter::distribute(int signal) {
  // The kernel raises SIGPIPE within the write that causes it.
  if (signal == SIGPIPE && scheduler_.running()) return scheduler_.running()->send_signal(signal);
  const auto catches = [&](const Tenant* tenant) { return tenant->disposition(signal) == Disposition::Catch; };
  const bool is_for_programs = std::ranges::any_of(scheduler_.tenants(), [&](const Tenant* tenant) {
    return tenant->role == Tenant::Role::Program && catches(tenant);
  });
  for (Tenant* tenant : scheduler_.tenants()) {
    const Machine::Activation active(tenant->machine());
    const bool is_program = tenant->role == Tenant::Role::Program;
    if (catches(tenant) && (is_program || !is_for_programs)) tenant->route_signal(signal);
    else if (is_program && scheduler_.is_shared() && asks_to_stop(signal) &&
             tenant->disposition(signal) == Disposition::Default)
      tenant->kill(128 + signal);
  }
}

}  // namespace skein
