// Skein::Event.
#include "runtime/modules/skein/objects.hpp"
#include "scheduler/sync/event.hpp"

namespace skein {
namespace {

constexpr Awaited an_event{"event", "an event"};

void wait(Call& call) {
  auto& event = self<Event>(call);
  Thread& thread = Thread::current();
  if (thread.take_wake() == Wake::Ready || event.is_set()) return call.give(true);
  thread.wait_in(event.waiters);
  thread.park(call, an_event);
}

}  // namespace

void define_events() {
  Package events("Skein::Event");
  events.define("new", [](const Value& invocant) { return new_object(make<Event>(), invocant); });
  events.define_native("wait", wait);
  events.define("set", [](Call& call) { self<Event>(call).set(); });
  events.define("clear", [](Call& call) { self<Event>(call).clear(); });
  events.define("is_set", [](Call& call) { return self<Event>(call).is_set(); });
}

}  // namespace skein
