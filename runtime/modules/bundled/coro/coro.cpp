// Coro's variables, and those of its functions and methods that do not wait.
#include <algorithm>

#include "runtime/modules/bundled/coro/coroutine.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "scheduler/core/tenant.hpp"
#include "vm/builtins/scoped_native.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/saved.hpp"

namespace skein {
namespace {

constexpr double lowest_priority = -4, highest_priority = 3;

Value new_coro(Stash& package, Code& code, Values arguments) {
  const Ref<Hash> object = Hash::make();
  bless(*object, package);
  make<Coroutine>(*object, code, arguments);
  return Value::reference(*object);
}

// Sets the priority if there is an argument, and gives what it was.
template <class Rule>
void change_priority(Call& call, const Rule& rule) {
  const Ref<Coroutine> coroutine = invocant(call);
  const int old = coroutine->priority();
  if (call.size() > 1) {
    const double wanted = rule(old, static_cast<double>(to_int(call[1])));
    coroutine->set_priority(static_cast<int>(std::clamp(wanted, lowest_priority, highest_priority)));
  }
  call.give(old);
}

// Keeps a winder until the block that installed it is left.
class InstalledWinder final : public Saved {
 public:
  InstalledWinder(Coroutine& coroutine, Winder winder) : coroutine_(coroutine), winder_(std::move(winder)) {
    coroutine.winders.push_back(winder_);
  }
  void restore() override {
    if (!coroutine_->winders.empty()) coroutine_->winders.pop_back();
    if (winder_.side == Winder::Side::Leave) call(*winder_.block, {}, Want::Void);
  }

 private:
  const Ref<Coroutine> coroutine_;
  const Winder winder_;
};

template <Winder::Side side>
void install_winder(Call& call) {
  Frame* caller = current_frame();
  if (call.size() != 1 || !caller) binding::fail_usage(call, 1, 1);
  const Ref<Code> block = to_code(call[0]);
  if (side == Winder::Side::Enter) skein::call(*block, {}, Want::Void);
  save(*caller, make<InstalledWinder>(Coroutine::current(), Winder{side, block}));
}

// Modules may have kept things in %$Coro::current before Coro was loaded.
void define_variables() {
  const Value early = machine().glob("Coro::current").scalar().get();
  const Ref<Hash> main = early.is(Tag::HashRef) ? Ref<Hash>(early.as<Hash>()) : Hash::make();
  bless(*main, machine().stash("Coro"));
  main->slot("desc") = "[main::]";
  make<Coroutine>(*main, Tenant::current().main_thread());
  machine().glob("Coro::main").scalar().set(Value::reference(*main));
  define_special("Coro::current", [] { return Coroutine::current().object(); }, nullptr);
  Coroutine::current();
}

void define_functions(Package& coro) {
  coro.define("async", "&@", [](Code& code, Values arguments) {
    Value object = new_coro(machine().stash("Coro"), code, arguments);
    Coroutine::find(object)->ready();
    return object;
  });
  coro.define("current", "", [](Values /*class*/) { return Coroutine::current().object(); });
  coro.define("nready", "", [](Values /*class*/) { return Coroutine::count_readied(); });
  coro.define("_all", [] { return Coroutine::all_objects(); });
  coro.define("_send_errand",
              [](Call& call) { return invocant(call).send_errand(Value::reference(*to_code(call[1]))); });
  coro.define("_raise_on_return", [](Call& call) { invocant(call).exception = call[1]; });
  coro.define("_wind_always", [](Call& call) {
    std::vector<Winder>& winders = invocant(call).winders;
    winders.insert(winders.begin(), {{Winder::Side::Enter, to_code(call[1])}, {Winder::Side::Leave, to_code(call[2])}});
  });
  for (const auto& [name, install] : {std::pair{"on_enter", &install_winder<Winder::Side::Enter>},
                                      std::pair{"on_leave", &install_winder<Winder::Side::Leave>}})
    coro.define_native(name, install, Native::Arguments::Copied, Value::object(make<SavesInCallersBlock>())).prototype =
        String::make("&");
}

void define_methods(Package& coro) {
  coro.define("new", [](const Value& package, Code& code, Values arguments) {
    return new_coro(class_of(package), code, arguments);
  });
  coro.define("ready", [](Call& call) { return invocant(call).ready(); });
  coro.define("suspend", [](Call& call) { invocant(call).is_suspended = true; });
  coro.define("resume", [](Call& call) { invocant(call).is_suspended = false; });
  coro.define("is_new", [](Call& call) { return invocant(call).is_new(); });
  coro.define("is_ready", [](Call& call) { return invocant(call).is_ready(); });
  coro.define("is_running", [](Call& call) { return invocant(call).thread() == &Thread::current(); });
  coro.define("is_suspended", [](Call& call) { return invocant(call).is_suspended; });
  coro.define("is_zombie", [](Call& call) { return invocant(call).has_ended(); });
  coro.define("prio", [](Call& call) { change_priority(call, [](int /*old*/, double level) { return level; }); });
  coro.define("nice", [](Call& call) { change_priority(call, [](int old, double step) { return old - step; }); });
  coro.define("throw", [](Call& call) {
    Coroutine& coroutine = invocant(call);
    coroutine.exception = call[1];
    coroutine.ready();
  });
  coro.define("on_destroy", [](Call& call) {
    const Ref<Code> callback = to_code(call[1]);
    invocant(call).destroy_callbacks.push(Value::reference(*callback));
  });
}

}  // namespace

void boot_coro() {
  Package coro("Coro");
  define_functions(coro);
  define_methods(coro);
  define_coro_waits();
  define_variables();
}

}  // namespace skein
