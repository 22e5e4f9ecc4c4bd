// Which handler each thread sees, what the process must catch for them, and running them.
#include <algorithm>
#include <array>

#include "runtime/os/signal_actions.hpp"
#include "runtime/os/signal_names.hpp"
#include "runtime/os/signals.hpp"
#include "runtime/os/surroundings.hpp"
#include "runtime/os/system_call.hpp"
#include "scheduler/core/fatal_signals.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/saved.hpp"

namespace skein {
namespace {

constexpr std::array terminal_signals{SIGINT, SIGQUIT};

class LocalHandler;

struct SignalTable : Object {
  struct Entry {
    Value handler = Value::absent();    // The one without `local`. Absent until it is first read or set.
    Chain<LocalHandler> locals;         // Those of threads other than the main one,
    std::array<int, 4> local_counts{};  // and how many of them have each Disposition.
    bool is_watched = false;            // Such a thread has had one for PIPE, which is then caught for good.
    const Thread* running_in = nullptr;
    bool came_again = false;  // While its handler was running.
  };

  std::array<Entry, signal_limit> entries;
  int muters = 0;  // How many TerminalSignalsMuted are in effect.
};

SignalTable& signal_table() { return machine().state<SignalTable>(); }
Thread& main_thread() { return Tenant::current().main_thread(); }

Disposition disposition_for(const Value& handler) {
  if (!handler.is_defined()) return Disposition::Default;
  if (!handler.is_string()) return Disposition::Catch;
  const std::string_view text = handler.as_string().view();
  if (text == "IGNORE") return Disposition::Ignore;
  return text.empty() || text == "DEFAULT" ? Disposition::Default : Disposition::Catch;
}

bool is_caused_by_a_thread(int signal) { return signal == SIGALRM || signal == SIGPIPE; }
bool is_muted(int signal) { return (signal == SIGINT || signal == SIGQUIT) && signal_table().muters > 0; }
void apply_disposition(int signal);

struct LocalHandlers : Object {
  std::vector<LocalHandler*> in_force;  // The thread's, oldest first.
};

// It stays where it is at a thread switch, since a signal has to find the handlers of threads that are not running.
class LocalHandler final : public Saved, public Link<LocalHandler> {
 public:
  explicit LocalHandler(int number) : signal(number), handler_(signal_handler(number)) { attach(); }

  // Null if the thread has none.
  static LocalHandler* find(ThreadState& owner, int signal) {
    if (!owner.saves) return nullptr;
    const std::vector<LocalHandler*>& locals = owner.own<LocalHandlers>().in_force;
    const auto newest = std::find_if(locals.rbegin(), locals.rend(), [&](auto* any) { return any->signal == signal; });
    return newest == locals.rend() ? nullptr : *newest;
  }

  const Value& handler() const { return handler_; }
  void set(Value handler) {
    count(-1);
    handler_.swap(handler);
    count(+1);
  }
  void restore() override {
    detach();
    set_signal_action(signal, {});
    apply_disposition(signal);
  }
  void swap_with_chain() override {
    thread ? detach() : attach();
    apply_disposition(signal);
  }
  Ref<Saved> copy(ChainCopy& /*chain*/) const override { return make<LocalHandler>(*this); }

  const int signal;
  Thread* thread = nullptr;  // Null while its chain is set aside.

 private:
  void attach() {
    thread = &Thread::current();
    thread->own<LocalHandlers>().in_force.push_back(this);
    SignalTable::Entry& entry = signal_table().entries[signal];
    if (thread == &main_thread()) return;
    entry.is_watched |= signal == SIGPIPE;
    if (!is_caused_by_a_thread(signal)) entry.locals.push_back(*this);
    count(+1);
  }
  void detach() {
    count(-1);
    unlink();
    std::erase(std::exchange(thread, nullptr)->own<LocalHandlers>().in_force, this);
  }
  void count(int change) const {
    if (is_linked()) signal_table().entries[signal].local_counts[static_cast<int>(disposition_for(handler_))] += change;
  }

  Value handler_;
};

// For threads that share their `local`s.
class SavedHandler final : public Saved {
 public:
  explicit SavedHandler(int signal) : signal_(signal), old_(signal_handler(signal)) {}
  void restore() override { set_signal_handler(signal_, old_); }

 private:
  const int signal_;
  const Value old_;
};

Value handler_seen_by(ThreadState& thread, int signal) {
  if (const LocalHandler* own = LocalHandler::find(thread, signal)) return own->handler();
  Value& handler = signal_table().entries[signal].handler;
  if (handler.is(Tag::Absent))
    handler = Tenant::current().scheduler.signals().inherited(signal) == Disposition::Ignore ? "IGNORE" : Value();
  return handler;
}

// A muted signal is caught and dropped rather than ignored, since a child would inherit its being ignored.
Disposition wanted_disposition(int signal) {
  const SignalTable::Entry& entry = signal_table().entries[signal];
  const auto has_local = [&](Disposition kind) { return entry.local_counts[static_cast<int>(kind)] > 0; };
  const Disposition mains = disposition_for(handler_seen_by(main_thread(), signal));
  if (mains == Disposition::Catch || has_local(Disposition::Catch)) return Disposition::Catch;
  if (entry.is_watched) return Disposition::Watch;
  if (signal == SIGCHLD) return has_local(Disposition::Default) ? Disposition::Default : mains;
  if (has_local(Disposition::Ignore)) return Disposition::Ignore;
  return mains == Disposition::Default && is_muted(signal) ? Disposition::Catch : mains;
}

bool is_settable(int signal) {
  return signal != SIGKILL && signal != SIGSTOP && (signal <= SIGSYS || signal >= SIGRTMIN);
}

void apply_disposition(int signal) {
  Tenant& tenant = Tenant::current();
  const Disposition wanted = wanted_disposition(signal);
  if (is_settable(signal) && wanted != tenant.disposition(signal)) tenant.set_disposition(signal, wanted);
}

std::string handler_name(const Value& handler, const Code* code) {
  if (code) return code->name ? code->name->to_utf8() : "__ANON__";
  const std::string name = to_utf8(handler);
  return name.substr(name.rfind(':') + 1);
}

Ref<Code> handler_code(const Value& handler) {
  if (handler.is_reference() || handler.is(Tag::Glob)) return to_code(handler);
  const Glob* glob = machine().find_glob(to_utf8(handler));
  return glob ? glob->code() : nullptr;
}

// A handler comes between two statements that know nothing of it, so it leaves $! and $@ as they were.
void run_handler(int signal) {
  const Value handler = signal_handler(signal);
  if (disposition_for(handler) != Disposition::Catch) return;
  const Ref<Code> code = handler_code(handler);
  if (!code || !code->is_defined()) {
    return warn(Warning::Signal,
                "SIG" + signal_name(signal) + " handler \"" + handler_name(handler, code.get()) + "\" not defined.\n");
  }
  const int os_error = thread_state().os_error;
  Value error = thread_variables().error;
  call_signal_handler(signal, *code, String::make(signal_name(signal)));
  thread_variables().error = std::move(error);
  failed_with(os_error);
}

bool stops_by_default(int signal) {
  return signal == SIGSTOP || signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU;
}

// What the kernel would have done, had the signal not been caught: to this program alone, if it shares the process.
void take_default_action(int signal) {
  if (signal == SIGCHLD || signal == SIGURG || signal == SIGWINCH || signal == SIGCONT) return;
  Tenant& tenant = Tenant::current();
  if (tenant.scheduler.has_sole_owner() && stops_by_default(signal)) {
    std::raise(SIGSTOP);
  } else if (tenant.scheduler.has_sole_owner()) {
    fatal_signals::take_effect(signal);
  } else if (!stops_by_default(signal)) {
    tenant.kill(128 + signal);
  }
}

}  // namespace

Value qualified_handler(const Value& handler) {
  if (disposition_for(handler) != Disposition::Catch || handler.is_reference() || handler.is(Tag::Glob)) return handler;
  const std::string name = to_utf8(handler);
  return name.find_first_of(":'") == std::string::npos ? Value(String::from_utf8("main::" + name)) : handler;
}

Value signal_handler(int signal) { return handler_seen_by(thread_state(), signal); }

bool ignores_signal(int signal) { return disposition_for(signal_handler(signal)) == Disposition::Ignore; }

void set_signal_handler(int signal, const Value& handler) {
  Value stored = qualified_handler(handler);
  if (LocalHandler* own = LocalHandler::find(thread_state(), signal)) own->set(std::move(stored));
  else signal_table().entries[signal].handler = std::move(stored);
  apply_disposition(signal);
  set_signal_action(signal, {});
}

Ref<Saved> localize_signal_handler(int signal) {
  if (thread_state().shares_locals) return make<SavedHandler>(signal);
  return make<LocalHandler>(signal);
}

void route_signal(int signal) {
  Tenant& tenant = Tenant::current();
  const Disposition mains =
      is_muted(signal) ? Disposition::Ignore : disposition_for(handler_seen_by(main_thread(), signal));
  bool is_expected = mains != Disposition::Default;
  if (mains == Disposition::Catch) tenant.pass_signal(signal, main_thread());
  for (LocalHandler& local : signal_table().entries[signal].locals) {
    if (!local.thread->is_live() || LocalHandler::find(*local.thread, signal) != &local) continue;
    const Disposition own = disposition_for(local.handler());
    if (own == Disposition::Catch) tenant.pass_signal(signal, *local.thread);
    is_expected |= own != Disposition::Default;
  }
  if (!is_expected) take_default_action(signal);
}

// A handler is not re-entered, except under SA_NODEFER: a signal that arrives meanwhile is handled when it returns.
void handle_signal(int signal) {
  if (is_caused_by_a_thread(signal) && disposition_for(signal_handler(signal)) == Disposition::Default) {
    end_program_if_not_alone(128 + signal);
    return take_default_action(signal);
  }
  SignalTable::Entry& entry = signal_table().entries[signal];
  const SignalAction& action = signal_action(signal);
  const bool may_nest = (action.flags & SA_NODEFER) && !action.is_safe;
  if (entry.running_in && (may_nest || entry.running_in != &Thread::current())) return run_handler(signal);
  entry.came_again = true;
  if (entry.running_in) return;
  struct Running {
    const Thread*& thread;
    ~Running() { thread = nullptr; }
  } const running{entry.running_in = &Thread::current()};
  while (std::exchange(entry.came_again, false)) run_handler(signal);
}

bool send_signal_to_self(int signal, int pid) {
  if (signal <= 0 || signal >= signal_limit || stops_by_default(signal)) return false;
  const bool is_for_thread = is_caused_by_a_thread(signal) && &Thread::current() != &main_thread() &&
                             LocalHandler::find(thread_state(), signal) && pid == surroundings().process_id();
  if (is_for_thread) Thread::current().send_signal(signal);
  else if (!surroundings().is_own_id(pid)) return false;
  else if (signal == SIGKILL) take_default_action(signal);
  else route_signal(signal);
  return true;
}

void note_broken_pipe() {
  if (!Tenant::current().scheduler.is_shared() || ignores_signal(SIGPIPE)) return;
  Thread::current().send_signal(SIGPIPE);
  machine().request_async_check();
}

TerminalSignalsMuted::TerminalSignalsMuted()
    : is_in_effect_(&Thread::current() == &main_thread() || thread_state().shares_locals) {
  if (is_in_effect_ && signal_table().muters++ == 0) std::ranges::for_each(terminal_signals, apply_disposition);
}

TerminalSignalsMuted::~TerminalSignalsMuted() {
  if (is_in_effect_ && --signal_table().muters == 0) std::ranges::for_each(terminal_signals, apply_disposition);
}

// Ignoring CHLD even for a moment would lose the status of somebody's child.
SignalsForCommand::SignalsForCommand() {
  ::pthread_sigmask(SIG_BLOCK, nullptr, &mask_);
  Scheduler& scheduler = Tenant::current().scheduler;
  for (int signal = 1; signal < signal_limit && !is_guest(); ++signal) {
    if (signal == SIGCHLD || !is_settable(signal)) continue;
    if (!scheduler.signals().has_changed(signal) && !LocalHandler::find(thread_state(), signal)) continue;
    struct sigaction found{}, wanted{};
    wanted.sa_handler = ignores_signal(signal) ? SIG_IGN : SIG_DFL;
    ::sigaction(signal, nullptr, &found);
    if ((found.sa_handler == SIG_IGN) == (wanted.sa_handler == SIG_IGN)) continue;
    sigset_t changed{};
    ::sigaddset(&changed, signal);
    ::pthread_sigmask(SIG_BLOCK, &changed, nullptr);
    ::sigaction(signal, &wanted, nullptr);
    replaced_.emplace_back(signal, found);
  }
}

SignalsForCommand::~SignalsForCommand() {
  for (const auto& [signal, action] : replaced_) ::sigaction(signal, &action, nullptr);
  if (!replaced_.empty()) ::pthread_sigmask(SIG_SETMASK, &mask_, nullptr);
}

}  // namespace skein
