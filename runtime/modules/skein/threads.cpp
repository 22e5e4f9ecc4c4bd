// spawn, yield and Skein::Thread.
#include <algorithm>
#include <climits>

#include "runtime/modules/skein/objects.hpp"
#include "runtime/modules/skein/perl_policy.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "vm/exec/host_call.hpp"

namespace skein {
namespace {

constexpr Awaited a_thread{"thread", "another thread to end"};

struct ThreadClass : Object {
  Stash& package = machine().stash("Skein::Thread");
};

void spawn(Call& call) {
  if (call.size() == 0) binding::fail_usage(call, 1, binding::unlimited);
  const Ref<Thread> thread = Thread::current().spawn_child(
      pending_call(*code_argument(call[0], "spawn"), Want::List, call.arguments.subspan(1)));
  if (call.want != Want::Void) call.give(thread_object(*thread));
}

void join(Call& call) {
  auto& joined = self<Thread>(call);
  Thread& thread = Thread::current();
  thread.take_wake();
  if (&joined == &thread) fail("A thread cannot join itself");
  if (joined.is_live()) {
    thread.wait_in(joined.joiners);
    return thread.park(call, a_thread);
  }
  const Values outcome = joined.outcome();
  if (joined.state() == Thread::State::Failed) raise(outcome[0]);
  if (joined.state() == Thread::State::Cancelled) raise(error_object("Skein::Cancelled", "Thread was cancelled"));
  if (outcome.size() == 1) return call.give(outcome[0]);
  for (const Value& value : outcome) call.results.push(value);
}

void state(Call& call) {
  constexpr std::array names{"ready", "running", "blocked", "done", "failed", "cancelled"};
  call.give(names[static_cast<std::size_t>(self<Thread>(call).state())]);
}

// Reads with no argument; with one, sets and gives the thread.
template <class Get, class Set>
void property(Call& call, const Get& get, const Set& set) {
  auto& thread = self<Thread>(call, 0, 1);
  if (call.size() == 1) return call.give(get(thread));
  set(thread, call[1]);
  call.give(call[0]);
}

void name(Call& call) {
  property(
      call, [](Thread& thread) { return thread.details().name; },
      [](Thread& thread, const Value& text) { thread.details().name = text.is_defined() ? to_string(text) : text; });
}

void priority(Call& call) {
  property(
      call, [](Thread& thread) { return thread.priority(); },
      [](Thread& thread, const Value& level) {
        if (!looks_like_number(level)) fail("A thread's priority must be a number");
        thread.set_priority(static_cast<int>(std::clamp<std::int64_t>(to_int(level), INT_MIN, INT_MAX)));
      });
}

void weight(Call& call) {
  property(
      call, [](Thread& thread) { return thread.weight(); },
      [](Thread& thread, const Value& share) {
        const double number = looks_like_number(share) ? to_double(share) : 0;
        if (!(number > 0 && number < never)) fail("A thread's weight must be a positive number");
        thread.set_weight(number);
      });
}

void deadline(Call& call) {
  const double now = Tenant::current().scheduler.now();
  property(
      call, [&](Thread& thread) { return thread.deadline() == never ? Value() : Value(thread.deadline() - now); },
      [&](Thread& thread, const Value& seconds) {
        thread.set_deadline(seconds.is_defined() ? now + seconds_argument(seconds, "deadline") : never);
      });
}

void daemon(Call& call) {
  property(
      call, [](Thread& thread) { return thread.is_daemon(); },
      [](Thread& thread, const Value& flag) { thread.set_daemon(truth(flag)); });
}

}  // namespace

Value thread_object(Thread& thread) {
  if (thread.handle) return Value::reference(*thread.handle);
  Ref<Scalar> handle = wrap(thread, machine().state<ThreadClass>().package);
  if (thread.is_live()) thread.handle = handle;
  return Value::reference(*handle);
}

void define_threads() {
  Tenant::current().watch_for_cpu_time();
  Package skein("Skein");
  skein.define_native("spawn", spawn).prototype = String::make("&@");
  skein.define("yield", "", [](Call& call) { call.pause(); });

  Package threads("Skein::Thread");
  threads.define_native("join", join);
  threads.define_native("state", state);
  threads.define_native("name", name);
  threads.define_native("priority", priority);
  threads.define_native("weight", weight);
  threads.define_native("deadline", deadline);
  threads.define_native("daemon", daemon);
  threads.define("cancel", [](Call& call) { self<Thread>(call).cancel(); });
  threads.define("id", [](Call& call) { return self<Thread>(call).id; });
  threads.define("waits_for", [](Call& call) {
    const Awaited* awaited = awaited_as_told(self<Thread>(call));
    return awaited ? Value(awaited->kind) : Value();
  });
  threads.define("cpu_time", [](Call& call) { return Tenant::current().scheduler.cpu_time_of(self<Thread>(call)); });
  threads.define("backtrace", [](Call& call) {
    return String::from_utf8(backtrace(self<Thread>(call).interpreter->continuation()));
  });
  threads.define("current", [](Values /*class*/) { return thread_object(Thread::current()); });
  threads.define("list", [](Values /*class*/) {
    List live;
    for (Thread& thread : Tenant::current().live_threads()) live.push(thread_object(thread));
    return live;
  });
}

}  // namespace skein
