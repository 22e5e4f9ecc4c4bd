// %SIG, `kill` and `alarm`. signal_handlers.cpp keeps the handlers and runs them.
#include <cctype>
#include <cmath>
#include <csignal>

#include "runtime/os/os.hpp"
#include "runtime/os/signal_names.hpp"
#include "runtime/os/signals.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/os/world.hpp"
#include "scheduler/core/thread.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/saved.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

// `local $SIG{__WARN__}`. The hooks are the thread's own, so only a chain that is set aside has to take one with it.
class SavedHook final : public Saved {
 public:
  explicit SavedHook(Value ThreadVariables::* hook) : hook_(hook), other_(std::move(thread_variables().*hook)) {}
  void restore() override { swap_with_chain(); }
  void swap_with_chain() override { other_.swap(thread_variables().*hook_); }
  Target target() const override { return {}; }
  Ref<Saved> copy(ChainCopy& /*chain*/) const override { return make<SavedHook>(*this); }

 private:
  Value ThreadVariables::* hook_;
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
      *hook = qualified_handler(value);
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
    const Ref<String> name = to_string(key);
    if (const Value* hook = hook_named(*name))
      return make<SavedHook>(hook == &thread_variables().die_hook ? &ThreadVariables::die_hook
                                                                  : &ThreadVariables::warn_hook);
    const int signal = signal_named(*name);
    return signal ? localize_signal_handler(signal) : nullptr;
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
    if (!signal) failed_with(EINVAL);
    else
      sent += send_signal_to_self(*signal, pid) || succeeded(world::kill(*signal < 0 ? -pid : pid, std::abs(*signal)));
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
  const double left = Thread::current().set_alarm(static_cast<double>(seconds));
  return left > 0 ? std::max(std::llround(left), 1LL) : 0;  // Zero would say that there was no alarm.
}

}  // namespace

void install_signals() {
  set_magic(machine().glob("SIG").hash(), make<SignalHash>());
  Package builtins = Package::builtins();
  builtins.define("kill", [](Values arguments) { return send_signal(arguments); });
  builtins.define("alarm", [](std::int64_t seconds) { return alarm_in(seconds); });
}

}  // namespace skein
