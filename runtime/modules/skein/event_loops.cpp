// The natives of Skein::Loop, on which the adapters in runtime/lib/Skein/Loop are written.
#include "runtime/modules/skein/event_loops.hpp"

#include "runtime/modules/registry.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "scheduler/core/shared_loop.hpp"
#include "scheduler/core/tenant.hpp"
#include "scheduler/sync/event.hpp"
#include "vm/object/hash.hpp"

namespace skein {
namespace {

struct Adapter {
  std::string_view file;
  std::string_view package;  // Its `adapt` is called with the file.
};
constexpr Adapter adapters[] = {
    {"EV.pm", "Skein::Loop::EV"},
    {"AnyEvent.pm", "Skein::Loop::AnyEvent"},
    {"Future.pm", "Skein::Loop::Future"},
    {"IO/Async/Loop.pm", "Skein::Loop::IOAsync"},
    {"Mojo/Reactor/Poll.pm", "Skein::Loop::Mojo"},
    {"Mojo/Reactor/EV.pm", "Skein::Loop::Mojo"},
    {"Mojo/Promise.pm", "Skein::Loop::Mojo"},
    {"Mojo/UserAgent.pm", "Skein::Loop::Mojo"},
};

constexpr Awaited another_driver{"event", "an event loop that another thread runs"};

bool is_loaded(std::string_view file) {
  const Value* entry = machine().glob("INC").hash().find(file);
  return entry && peek(*entry).is_defined();
}

// (loop, seconds or undef, code, arguments...)
void turn(Call& call) {
  auto& loop = self<SharedLoop>(call, 2, binding::unlimited);
  Thread& thread = Thread::current();
  if (thread.take_wake() != Wake::None) return;
  if (!loop.is_driven_by_another())
    return make<SharedLoop::Turn>(loop)->enclose(call, *code_argument(call[2], "turn"), call.arguments.subspan(3));
  if (call[1].is_defined()) thread.wake_at(scheduler_time() + to_double(call[1]));
  thread.wait_in(loop.onlookers);
  thread.park(call, another_driver);
}

// (loop, event, code)
void turn_unless(Call& call) {
  auto& loop = self<SharedLoop>(call, 2, 2);
  auto* event = unwrap<Event>(call[1]);
  if (!event) fail("turn_unless needs a Skein::Event");
  Thread& thread = Thread::current();
  thread.take_wake();
  if (event->is_set()) return loop.offer_to_next();
  if (!loop.is_driven_by_another()) return make<SharedLoop::Turn>(loop)->enclose(call, *code_argument(call[2], "turn"));
  thread.wait_in(loop.standing_by);
  thread.wait_in(event->waiters);
  thread.park(call, another_driver);
}

void doze(Call& call) {
  if (Thread::current().take_wake() == Wake::None) Thread::current().park(call, SharedLoop::work);
}

}  // namespace

void adapt_event_loops(std::string_view loaded_file) {
  constexpr std::string_view threads = "Skein.pm";
  for (const Adapter& adapter : adapters) {
    if (loaded_file == threads ? !is_loaded(adapter.file) : loaded_file != adapter.file || !is_loaded(threads))
      continue;
    require_module(adapter.package);
    call_method("adapt", {Value(adapter.package), Value(adapter.file)});
  }
}

void boot_event_loop() {
  Package loops("Skein::Loop");
  loops.define("new", [](const Value& invocant, Values packages) {
    const Ref<SharedLoop> loop = make<SharedLoop>();
    for (const Value& name : packages) loop->polling_packages.push_back(to_utf8(name));
    return new_object(loop, invocant);
  });
  loops.define_native("turn", turn);
  loops.define_native("turn_unless", turn_unless);
  loops.define_native("doze", doze);
  loops.define("rouse", [](Call& call) { self<SharedLoop>(call).rouse(); });
  loops.define("is_driven_by_another", [](Call& call) { return self<SharedLoop>(call).is_driven_by_another(); });
  loops.define("is_only_thread", [] {
    const auto& threads = Tenant::current().live_threads();
    return &threads.front() == &threads.back();
  });
}

}  // namespace skein
