// The masks and flags of signal handlers. The scheduler installs the C handler; for SA_SIGINFO, one that records the
// signal's details is put in front of it.
#include "runtime/os/signal_actions.hpp"

#include <array>
#include <optional>

#include "runtime/os/signal_names.hpp"
#include "runtime/os/signals.hpp"
#include "scheduler/core/waiting.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"

namespace skein {
namespace {

constexpr int kernel_flags = SA_NOCLDSTOP | SA_NOCLDWAIT | SA_SIGINFO;

struct SignalActions : Object {
  std::array<SignalAction, signal_limit> by_number;
};

struct LastHandler : Object {
  bool restarts_calls = false;
};

// Signals belong to the process, so these do too.
struct Recording {
  void (*next_handler)(int);
  siginfo_t details;
};
std::array<Recording, signal_limit> recordings;

void record_details(int signal, siginfo_t* details, void* /*context*/) {
  recordings[signal].details = *details;
  recordings[signal].next_handler(signal);
}

void tell_kernel(int signal, int flags) {
  struct sigaction action{};
  if (is_guest() || ::sigaction(signal, nullptr, &action) != 0) return;
  if (action.sa_sigaction == record_details) action.sa_handler = recordings[signal].next_handler;
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) flags &= ~SA_SIGINFO;
  action.sa_flags = (action.sa_flags & ~kernel_flags) | (flags & kernel_flags);
  if (flags & SA_SIGINFO) {
    recordings[signal].next_handler = action.sa_handler;
    action.sa_sigaction = record_details;
  }
  ::sigaction(signal, &action, nullptr);
}

// A hash of the common fields, and then the whole structure as bytes.
void push_details(const siginfo_t& details, List& arguments) {
  const Ref<Hash> fields = Hash::make();
  fields->slot("signo") = details.si_signo;
  fields->slot("code") = details.si_code;
  fields->slot("errno") = details.si_errno;
  fields->slot("status") = details.si_status;
  fields->slot("uid") = details.si_uid;
  fields->slot("pid") = details.si_pid;
  fields->slot("addr") = reinterpret_cast<std::uintptr_t>(details.si_addr);
  fields->slot("band") = details.si_band;
  arguments.push(Value::reference(*fields));
  arguments.push(std::string_view(reinterpret_cast<const char*>(&details), sizeof details));
}

}  // namespace

const SignalAction& signal_action(int signal) { return machine().state<SignalActions>().by_number[signal]; }

void set_signal_action(int signal, const SignalAction& action) {
  const SignalAction old = std::exchange(machine().state<SignalActions>().by_number[signal], action);
  if ((old.flags | action.flags) & kernel_flags) tell_kernel(signal, action.flags);
}

void call_signal_handler(int signal, Code& handler, const Value& name) {
  const SignalAction action = signal_action(signal);
  List arguments{name};
  if (action.flags & SA_SIGINFO) push_details(recordings[signal].details, arguments);
  if (action.flags & SA_RESETHAND) set_signal_handler(signal, "DEFAULT");
  std::optional<SignalMask> blocked;
  if (!::sigisemptyset(&action.mask)) blocked.emplace(SIG_BLOCK, action.mask);
  call(handler, arguments, Want::Scalar);
  thread_state().own<LastHandler>().restarts_calls = action.flags & SA_RESTART;
}

bool restarts_interrupted_call() { return thread_state().own<LastHandler>().restarts_calls; }

}  // namespace skein
