// The functions and methods at which Coro switches threads, and its timers.
#include <poll.h>

#include <algorithm>
#include <climits>

#include "runtime/modules/bundled/coro/coroutine.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "runtime/os/world.hpp"
#include "scheduler/core/reactor.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {
namespace {

using Arrival = Coroutine::Arrival;

constexpr Awaited a_ready{"thread", "another thread to make it ready"};
constexpr Awaited a_coro{"thread", "another thread to end"};
constexpr Awaited a_cleanup{"thread", "a cancelled thread to unwind"};
constexpr Awaited an_event{"io", "a handle or a time", Awaited::Source::World};

Scheduler& scheduler() { return Tenant::current().scheduler; }

// Sleeps until it is readied. `prepare` is called once, before that.
template <class Prepare>
void schedule_after(Call& call, const Prepare& prepare) {
  const Ref<Coroutine> running = Coroutine::current();
  const Arrival arrival = running->arrive(call);
  if (arrival == Arrival::First) prepare(*running);
  if (arrival == Arrival::First || arrival == Arrival::Woken) running->sleep(call, a_ready);
}

bool has_rival(const Thread& running) {
  scheduler().poll();
  return std::ranges::any_of(running.tenant.live_threads(), [&](const Thread& other) {
    return other.state() == Thread::State::Ready && other.priority() >= running.priority();
  });
}

// Winders run only if there is a switch.
void cede(Call& call) {
  const Ref<Coroutine> running = Coroutine::current();
  if (running->arrive(call) != Arrival::First) return;
  if (running->winders.empty() || running->exception.is_defined() || has_rival(Thread::current()))
    running->give_way(call);
}

void cede_notself(Call& call) {
  const Ref<Coroutine> running = Coroutine::current();
  if (running->arrive(call) != Arrival::First) return;
  if (Coroutine* other = Coroutine::first_readied()) other->run_next();
  running->give_way(call);
}

void hand_over_to(Coroutine& other) {
  other.ready();
  other.run_next();
}

void cede_to(Call& call) {
  schedule_after(call, [&](Coroutine& running) {
    hand_over_to(invocant(call));
    running.ready();
  });
}

void join(Call& call) {
  const Ref<Coroutine> running = Coroutine::current();
  const Arrival arrival = running->arrive(call);
  if (arrival == Arrival::Held) return;
  const Ref<Coroutine> joined = invocant(call);
  if (joined->has_ended()) {
    for (const Value& value : joined->status()) call.results.push(value);
    return;
  }
  if (arrival == Arrival::First) joined->joiners.push(running->object());
  running->sleep(call, a_coro);
}

// The target unwinds before this returns, and nothing else runs meanwhile unless its cleanup waits.
void cancel_now(Call& call, Coroutine& target, Values status) {
  const Ref<Coroutine> held = target;
  Thread& thread = Thread::current();
  if (target.thread() == &thread) {
    if (!thread.is_woken()) target.cancel(status);
    target.arrive(call);  // The main thread stops here.
    return;
  }
  if (thread.is_woken()) thread.set_priority(static_cast<int>(to_int(thread.mail)));
  if (thread.take_wake() == Wake::None && !target.cancel(status)) return;
  if (target.has_ended()) return;
  target.run_next();
  thread.mail = thread.priority();
  thread.set_priority(urgent_priority);
  thread.wait_in(target.thread()->joiners);
  thread.park(call, a_cleanup);
}

void safe_cancel(Call& call) {
  const Ref<Coroutine> target = invocant(call);
  if (target->thread() == &Thread::current()) cancel_now(call, *target, call.arguments.subspan(1));
  else target->cancel(call.arguments.subspan(1));
  call.give(true);
}

void destroy(Call& call) {
  Coroutine* target = Coroutine::find(call[0]);
  if (target && target->thread() != &Thread::current()) cancel_now(call, *target, {});
}

double deadline_after(const Value& seconds) {
  if (!seconds.is_defined()) return never;
  const double delay = to_double(seconds);
  return scheduler().now() + (delay > 0 ? delay : 0);
}

std::vector<Interest> interests_in(Values pairs) {
  std::vector<Interest> interests;
  for (std::size_t index = 0; index + 1 < pairs.size(); index += 2) {
    const std::int64_t descriptor = looks_like_number(pairs[index]) ? to_int(pairs[index]) : -1;
    if (descriptor < 0 || descriptor > INT_MAX) fail("Coro can wait only for a handle that has a file descriptor");
    const std::string way = to_utf8(pairs[index + 1]);
    interests.push_back({static_cast<int>(descriptor), way == "read"    ? Direction::Read
                                                       : way == "write" ? Direction::Write
                                                                        : Direction::Urgent});
  }
  return interests;
}

bool is_any_ready(const std::vector<Interest>& interests) {
  constexpr std::array<short, 3> events{POLLIN, POLLOUT, POLLPRI};
  std::vector<pollfd> watched;
  for (const Interest& interest : interests)
    watched.push_back({interest.descriptor, events[static_cast<std::size_t>(interest.direction)], 0});
  return !watched.empty() && world::poll(watched.data(), watched.size(), 0) > 0;
}

// _await($seconds, $descriptor => 'read', ...) gives whether a descriptor is ready. Others always get a turn.
void await(Call& call) {
  const Ref<Coroutine> running = Coroutine::current();
  Thread& thread = Thread::current();
  const Arrival arrival = running->arrive(call);
  if (arrival == Arrival::Held) return;
  const double deadline = arrival == Arrival::First ? deadline_after(call[0]) : to_double(thread.mail);
  const std::vector<Interest> interests = interests_in(call.arguments.subspan(std::min<std::size_t>(call.size(), 1)));
  const bool is_ready = is_any_ready(interests);
  if (arrival != Arrival::First && (is_ready || scheduler().now() >= deadline)) return call.give(is_ready ? 1 : 0);
  if (is_ready) running->ready();
  running->depart();
  thread.mail = deadline;
  if (deadline != never) thread.wake_at(deadline);
  for (const Interest& interest : interests)
    if (WaitQueue* queue = is_ready ? nullptr : scheduler().reactor().queue_for(interest)) thread.wait_in(*queue);
  running->park(call, an_event);
}

// Readies a thread when its time comes. Until then that thread is not stuck.
class Timeout final : public Timer {
 public:
  explicit Timeout(double deadline) {
    ++thread_->details().timers;
    scheduler().timers().start(*this, deadline);
  }
  bool has_expired() const { return has_expired_; }

 private:
  void expire() override {
    const Machine::Activation active(thread_->tenant.machine());
    has_expired_ = true;
    --thread_->details().timers;
    coroutine_->ready();
  }
  void dispose() override {
    if (!has_expired_) --thread_->details().timers;
    delete this;
  }

  const Ref<Coroutine> coroutine_ = Coroutine::current();
  const Ref<Thread> thread_ = Thread::current();
  bool has_expired_ = false;
};

}  // namespace

void define_coro_waits() {
  Package coro("Coro");
  coro.define("schedule", [](Call& call) { schedule_after(call, [](Coroutine& /*running*/) {}); });
  coro.define("schedule_to",
              [](Call& call) { schedule_after(call, [&](Coroutine& /*running*/) { hand_over_to(invocant(call)); }); });
  coro.define_native("cede", cede);
  coro.define_native("cede_notself", cede_notself);
  coro.define_native("cede_to", cede_to);
  coro.define_native("join", join);
  coro.define("terminate", [](Call& call) { cancel_now(call, Coroutine::current(), call.arguments); });
  coro.define("cancel", [](Call& call) {
    Coroutine& target = invocant(call);
    cancel_now(call, target, call.arguments.subspan(1));
  });
  coro.define_native("safe_cancel", safe_cancel);
  coro.define_native("DESTROY", destroy);
  coro.define_native("_await", await);

  Package timeouts("Coro::Timer::Timeout");
  timeouts.define("new", [](const Value& package, const Value& seconds) {
    return new_object(make<Timeout>(deadline_after(seconds)), package);
  });
  timeouts.define("has_expired", [](Call& call) { return self<Timeout>(call, 0, 2).has_expired(); });
}

}  // namespace skein
