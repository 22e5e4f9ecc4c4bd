// POSIX::SigSet, sigaction and the signal mask. The mask is the kernel's, so all green threads share it.
#include "runtime/os/signals.hpp"

#include "runtime/modules/bundled/posix/posix.hpp"
#include "runtime/os/signal_actions.hpp"
#include "runtime/os/signal_names.hpp"
#include "runtime/os/system_call.hpp"
#include "scheduler/core/waiting.hpp"
#include "vm/object/containers.hpp"

namespace skein::posix {
namespace {

constexpr std::string_view set_class = "POSIX::SigSet";

Unpacked<sigset_t> unpack_set(const Value& object, std::string_view role = "sigset") {
  return {object, set_class, role};
}

Value new_set(const Call& call) {
  sigset_t signals{};
  for (std::size_t index = 1; index < call.size(); ++index)
    if (const auto signal = static_cast<int>(to_int(call[index])); ::sigaddset(&signals, signal) != 0)
      fail("POSIX::Sigset->new: failed to add signal " + std::to_string(signal));
  return make_structure(call.size() ? to_utf8(call[0]) : std::string(set_class), &signals, sizeof signals);
}

int checked_number(const Call& call, int signal) {
  if (signal < 0) fail(call.code.full_name() + ": Negative signals are not allowed " + std::to_string(signal));
  return signal;
}

template <class Change, class... Arguments>
Value change_set(const Value& object, Change change, Arguments... arguments) {
  Unpacked set = unpack_set(object);
  Value result = system_result(change(&set.fields, arguments...));
  set.write_back();
  return result;
}

void define_sets() {
  Package sets(set_class);
  sets.define("new", [](Call& call) { return new_set(call); });
  sets.define("emptyset", [](const Value& set) { return change_set(set, ::sigemptyset); });
  sets.define("fillset", [](const Value& set) { return change_set(set, ::sigfillset); });
  sets.define("addset", [](Call& call, const Value& set, int signal) {
    return change_set(set, ::sigaddset, checked_number(call, signal));
  });
  sets.define("delset", [](Call& call, const Value& set, int signal) {
    return change_set(set, ::sigdelset, checked_number(call, signal));
  });
  sets.define("ismember", [](Call& call, const Value& object, int signal) {
    const Unpacked set = unpack_set(object);
    return ::sigismember(&set.fields, checked_number(call, signal));
  });
}

bool is_instance(const Value& object, std::string_view class_name) {
  return object.blessed() && object.blessed()->isa(*String::make(class_name));
}

// A number or a name. Zero if it is no signal.
int signal_argument(const Value& which) {
  if (which.is_string() && !looks_like_number(which)) {
    const std::string_view name = which.as_string().view();
    if (const std::optional<int> signal = signal_number(name.substr(name.starts_with("SIG") ? 3 : 0))) return *signal;
    warn(Warning::Signal, "No such signal: SIG" + to_utf8(which));
    return 0;
  }
  const std::int64_t signal = to_int(which);
  if (signal < 0) fail("Negative signals are not allowed");
  return signal < signal_limit ? static_cast<int>(signal) : 0;
}

void describe_action(int signal, Hash& description) {
  const SignalAction action = signal_action(signal);
  const Value handler = signal_handler(signal);
  store(description, "HANDLER", truth(handler) ? handler : Value("DEFAULT"));
  store(description, "MASK", make_structure(set_class, &action.mask, sizeof action.mask));
  store(description, "FLAGS", action.flags);
  store(description, "SAFE", static_cast<int>(action.is_safe && truth(handler)));
}

void install_action(int signal, Hash& description) {
  if (!exists(description, "HANDLER")) fail("Can't supply an action without a HANDLER");
  SignalAction action;
  if (const Value mask = fetch(description, "MASK"); is_instance(mask, set_class))
    action.mask = unpack_set(mask).fields;
  if (const Value flags = fetch(description, "FLAGS"); flags.is_defined())
    action.flags = static_cast<int>(to_int(flags));
  action.is_safe = truth(fetch(description, "SAFE"));
  set_signal_handler(signal, fetch(description, "HANDLER"));
  set_signal_action(signal, action);
}

Value exchange_action(const Value& which, const Value& wanted, const std::optional<Value>& previous) {
  if (previous && !previous->is(Tag::HashRef)) fail("POSIX::sigaction: oldaction is not a HASH reference");
  const int signal = signal_argument(which);
  const bool is_change = truth(wanted);
  if (is_change && !(wanted.is(Tag::HashRef) && is_instance(wanted, "POSIX::SigAction")))
    fail("action is not of type POSIX::SigAction");
  if (signal && previous) describe_action(signal, previous->as<Hash>());
  if (!signal || (is_change && (signal == SIGKILL || signal == SIGSTOP))) {
    failed_with(EINVAL);
    return {};
  }
  if (is_change) install_action(signal, wanted.as<Hash>());
  return system_result(0);
}

Value change_mask(int how, const Value& wanted, const Value& previous) {
  std::optional<sigset_t> signals;
  if (wanted.is_defined()) signals = unpack_set(wanted).fields;
  std::optional<Unpacked<sigset_t>> old;
  if (previous.is_defined()) old = unpack_set(previous, "oldsigset");
  Value result = system_result(::sigprocmask(how, signals ? &*signals : nullptr, old ? &old->fields : nullptr));
  if (old) old->write_back();
  deliver_signals();
  return result;
}

Value await_signal() {
  while (wait_for(std::span<const Interest>()) != Wake::Interrupted) continue;
  failed_with(EINTR);
  return {};
}

}  // namespace

void define_signals(Package& module) {
  define_sets();
  module.define("sigaction", [](const Value& signal, const Value& wanted, std::optional<Value> previous) {
    return exchange_action(signal, wanted, previous);
  });
  module.define("sigprocmask", [](int how, const Value& wanted, std::optional<Value> previous) {
    return change_mask(how, wanted, previous.value_or(Value()));
  });
  module.define("sigpending", [](const Value& set) { return change_set(set, ::sigpending); });
  module.define("sigsuspend", [](const Value& set) {
    const SignalMask mask(SIG_SETMASK, unpack_set(set).fields);
    return await_signal();
  });
  module.define("pause", [] { return await_signal(); });
}

}  // namespace skein::posix
