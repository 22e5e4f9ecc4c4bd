// %SIG, the running of signal handlers, `kill` and `alarm`.
//
// Signals from outside go to the main thread, so the process's dispositions follow the handlers that it sees. ALRM
// and PIPE go to the thread that caused them, which may have a `local` handler of its own.
#include "runtime/os/signals.hpp"

#include <sys/time.h>

#include <array>
#include <cctype>
#include <cmath>
#include <csignal>

#include "runtime/os/os.hpp"
#include "runtime/os/signal_actions.hpp"
#include "runtime/os/signal_names.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/os/time.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/tenant.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/saved.hpp"
#include "vm/value/containers.hpp"

namespace skein {
namespace {

constexpr std::array terminal_signals{SIGINT, SIGQUIT};

struct SignalTable : Object {
  struct Entry {
    Value handler = Value::absent();  // Absent until the program sets it: the process's own disposition applies.
    const Thread* running_in = nullptr;
    bool came_again = false;  // While its handler was running.
    bool is_watched = false;  // Some thread but the main one has had a `local` handler, so it must be caught.
    int own_locals = 0;       // Those of the running thread.
    int main_locals = 0;
  };

  std::array<Entry, signal_limit> entries;
  int muters = 0;  // How many TerminalSignalsMuted exist.
};

SignalTable& signal_table() { return machine().state<SignalTable>(); }

bool is_main_thread() { return &Thread::current() == &Tenant::current().main_thread(); }

Disposition disposition_for(const Value& handler) {
  if (!handler.is_defined()) return Disposition::Default;
  if (!handler.is_string()) return Disposition::Catch;
  const std::string_view text = handler.as_string().view();
  if (text == "IGNORE") return Disposition::Ignore;
  return text.empty() || text == "DEFAULT" ? Disposition::Default : Disposition::Catch;
}

bool is_muted(int signal) { return (signal == SIGINT || signal == SIGQUIT) && signal_table().muters > 0; }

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
void run_handler(int signal, const SignalTable::Entry& entry) {
  const Value handler = entry.handler;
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

// The default action of ALRM and PIPE, for this program alone if it shares the process.
[[noreturn]] void die_of(int signal) {
  if (Tenant::current().scheduler.has_sole_owner()) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  }
  exit_program(128 + signal);
}

// A handler is not re-entered: a signal that arrives meanwhile is handled when it returns.
void receive_signal(int signal) {
  if (is_muted(signal)) return;
  if ((signal == SIGALRM || signal == SIGPIPE) && disposition_for(signal_handler(signal)) == Disposition::Default)
    die_of(signal);
  SignalTable::Entry& entry = signal_table().entries[signal];
  if (entry.running_in && entry.running_in != &Thread::current()) return run_handler(signal, entry);
  entry.came_again = true;
  if (entry.running_in) return;
  struct Running {
    const Thread*& thread;
    ~Running() { thread = nullptr; }
  } const running{entry.running_in = &Thread::current()};
  while (std::exchange(entry.came_again, false)) run_handler(signal, entry);
}

// A muted signal is caught and dropped rather than ignored, since a child would inherit its being ignored.
void apply_disposition(int signal) {
  const SignalTable::Entry& entry = signal_table().entries[signal];
  Disposition wanted = disposition_for(entry.handler);
  const Disposition applied = Tenant::current().disposition(signal);
  const bool is_seen_by_main =
      is_main_thread() || thread_state().shares_locals || (entry.own_locals == 0 && entry.main_locals == 0);
  if (!is_seen_by_main) wanted = applied;
  if (entry.is_watched) wanted = std::max(wanted, Disposition::Watch);
  if (wanted == applied && (!is_seen_by_main || entry.is_watched)) return;
  if (wanted == Disposition::Default && is_muted(signal)) wanted = Disposition::Catch;
  const bool is_settable = signal != SIGKILL && signal != SIGSTOP && (signal <= SIGSYS || signal >= SIGRTMIN);
  if (is_settable) Tenant::current().set_disposition(signal, wanted);
}

// The name of a sub is looked up in main, wherever it was assigned.
Value qualified(const Value& handler) {
  if (disposition_for(handler) != Disposition::Catch || handler.is_reference() || handler.is(Tag::Glob)) return handler;
  const std::string name = to_utf8(handler);
  return name.find_first_of(":'") == std::string::npos ? Value(String::from_utf8("main::" + name)) : handler;
}

class LocalHandler final : public Saved {
 public:
  explicit LocalHandler(int signal) : signal_(signal), other_(signal_handler(signal)) {
    ++entry().own_locals;
    entry().main_locals += is_main_;
    entry().is_watched |= signal == SIGPIPE && !is_main_;
  }
  void swap() override {
    std::swap(entry().handler, other_);
    is_in_place_ = !is_in_place_;
    entry().own_locals += is_in_place_ ? 1 : -1;
  }
  void restore() override {
    swap();
    entry().main_locals -= is_main_;
    set_signal_action(signal_, {});
    apply_disposition(signal_);
  }

 private:
  SignalTable::Entry& entry() const { return table_.entries[signal_]; }

  SignalTable& table_ = signal_table();
  const int signal_;
  const bool is_main_ = is_main_thread();
  bool is_in_place_ = true;
  Value other_;
};

std::string printable(std::string_view name) {
  std::string text;
  for (const char byte : name) text += byte ? std::string(1, byte) : "\\0";
  return text;
}

class SignalHash final : public HashMagic {
  Value fetch(const Value& key) override {
    const Ref<String> name = to_string(key);
    if (const Value* hook = hook_named(*name)) return *hook;
    if (const int signal = signal_named(*name)) return signal_handler(signal);
    return skein::fetch(keys(), name);
  }

  bool exists(const Value& key) override {
    const Ref<String> name = to_string(key);
    if (const Value* hook = hook_named(*name)) return hook->is_defined();
    return keys().find(*name) != nullptr;
  }

  void store(const Value& key, const Value& value) override {
    const Ref<String> name = to_string(key);
    if (Value* hook = hook_named(*name)) {
      *hook = qualified(value);
    } else if (const int signal = signal_named(*name)) {
      keys().slot(*name);
      set_signal_handler(signal, value);
    } else if (name->view().starts_with('_')) {
      fail("No such hook: " + printable(name->to_utf8()));
    } else {
      keys().slot(*name) = value;
      warn(Warning::Signal, "No such signal: SIG" + printable(name->to_utf8()));
    }
  }

  Value remove(const Value& key) override {
    const Ref<String> name = to_string(key);
    Value old = fetch(name);
    if (Value* hook = hook_named(*name)) {
      hook->clear();
      return old;
    }
    if (const int signal = signal_named(*name)) set_signal_handler(signal, {});
    keys().remove(*name);
    return old;
  }

  void clear() override {
    for (const Value& key : listed_keys()) remove(key);
  }

  Ref<Saved> localize(const Value& key) override {
    const int signal = signal_named(*to_string(key));
    return signal ? make<LocalHandler>(signal) : nullptr;
  }

  Value first_key() override {
    remaining_ = Array::make(listed_keys());
    return next_key({});
  }
  Value next_key(const Value& /*last*/) override {
    return remaining_ && remaining_->size() ? remaining_->shift() : Value();
  }

  List listed_keys() {
    List names;
    copy_elements(keys(), HashPart::Keys, names);
    for (const char* hook : {"__DIE__", "__WARN__"})
      if (exists(hook)) names.push(hook);
    return names;
  }

  static Value* hook_named(const String& name) {
    if (name.view() == "__DIE__") return &thread_variables().die_hook;
    if (name.view() == "__WARN__") return &thread_variables().warn_hook;
    return nullptr;
  }
  static int signal_named(const String& name) { return signal_number(name.view()).value_or(0); }

  Hash& keys() {
    if (!keys_) {
      keys_ = Hash::make();
      for (const std::string& name : all_signal_names()) keys_->slot(name);
    }
    return *keys_;
  }

  Ref<Hash> keys_;        // The keys that exist, but for the hooks; and the values of those that name no signal.
  Ref<Array> remaining_;  // The keys that `each` has yet to give.
};

// Negative for a whole process group: -15 or "-TERM".
std::optional<int> signal_to_send(const Value& which) {
  const Ref<String> text = to_string(which);
  std::string_view name = text->view();
  const bool to_group = name.starts_with('-');
  name.remove_prefix(to_group);
  if (name.empty() || !std::isalpha(static_cast<unsigned char>(name.front()))) return static_cast<int>(to_int(which));
  if (name.starts_with("SIG")) name.remove_prefix(3);
  if (const std::optional<int> signal = signal_number(name)) return to_group ? -*signal : *signal;
  warn_by_default(Warning::Signal, "Unrecognized signal name \"" + text->to_utf8() + "\" in kill");
  return std::nullopt;
}

int send_signal(Values arguments) {
  if (arguments.empty()) return 0;
  const std::optional<int> signal = signal_to_send(arguments.front());
  int sent = 0;
  for (const Value& target : arguments.subspan(1)) {
    const Value process = target.blessed() ? Value(to_string(target)) : target;
    if (!looks_like_number(process)) fail("Can't kill a non-numeric process ID");
    const auto pid = static_cast<pid_t>(to_int(process));
    if (signal) sent += succeeded(::kill(*signal < 0 ? -pid : pid, std::abs(*signal)));
    else failed_with(EINVAL);
  }
  deliver_signals();
  return sent;
}

Value alarm_in(std::int64_t seconds) {
  if (seconds < 0) {
    warn_by_default(Warning::Misc, "alarm() with negative argument");
    failed_with(EINVAL);
    return {};
  }
  const double left = set_alarm(static_cast<double>(seconds));
  return left > 0 ? std::max(std::llround(left), 1LL) : 0;  // Zero would say that there was no alarm.
}

}  // namespace

Value signal_handler(int signal) {
  Value& handler = signal_table().entries[signal].handler;
  if (handler.is(Tag::Absent)) {
    struct sigaction inherited{};
    ::sigaction(signal, nullptr, &inherited);
    handler = inherited.sa_handler == SIG_IGN ? Value("IGNORE") : Value();
  }
  return handler;
}

void set_signal_handler(int signal, const Value& handler) {
  Value stored = qualified(handler);
  SignalTable::Entry& entry = signal_table().entries[signal];
  entry.handler = std::move(stored);
  apply_disposition(signal);
  set_signal_action(signal, {});
}

TerminalSignalsMuted::TerminalSignalsMuted() {
  if (signal_table().muters++ > 0) return;
  for (const int signal : terminal_signals)
    if (disposition_for(signal_handler(signal)) == Disposition::Default) apply_disposition(signal);
}

TerminalSignalsMuted::~TerminalSignalsMuted() {
  if (--signal_table().muters > 0) return;
  for (const int signal : terminal_signals)
    if (disposition_for(signal_handler(signal)) == Disposition::Default) apply_disposition(signal);
}

// The process's own timer survives `exec` and obeys the signal mask, so the main thread uses that where it can.
double set_alarm(double seconds, double interval) {
  if (!is_main_thread() || !Tenant::current().scheduler.has_sole_owner() || is_time_virtual())
    return Thread::current().set_alarm(seconds, interval);
  const itimerval wanted{to_timeval(interval), to_timeval(seconds)};
  itimerval previous{};
  succeeded(::setitimer(ITIMER_REAL, &wanted, &previous));
  return to_seconds(previous.it_value);
}

void install_signals() {
  Tenant::current().signal_receiver = receive_signal;
  set_magic(machine().glob("SIG").hash(), make<SignalHash>());
  Package builtins = Package::builtins();
  builtins.define("kill", [](Values arguments) { return send_signal(arguments); });
  builtins.define("alarm", [](std::int64_t seconds) { return alarm_in(seconds); });
}

}  // namespace skein
