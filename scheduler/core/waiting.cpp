#include "scheduler/core/waiting.hpp"

#include "scheduler/core/reactor.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/shared_loop.hpp"
#include "scheduler/core/tenant.hpp"
#include "vm/exec/native.hpp"

namespace skein {
namespace {

constexpr Awaited a_descriptor{"io", "a handle", Awaited::Source::World};
constexpr Awaited a_time{"timer", "the end of a sleep", Awaited::Source::World};

Scheduler& scheduler() { return Tenant::current().scheduler; }

}  // namespace

bool can_be_watched(int descriptor) {
  const std::bitset<3>& own_streams = Tenant::current().own_streams;
  return static_cast<std::size_t>(descriptor) >= own_streams.size() || !own_streams[descriptor];
}

void watch(Interest interest) {
  constexpr double retry_interval = 0.001;
  WaitQueue* const queue = can_be_watched(interest.descriptor) ? scheduler().reactor().queue_for(interest) : nullptr;
  if (queue) Thread::current().wait_in(*queue);
  else Thread::current().wake_at(scheduler().now() + retry_interval);
}

void park_until_ready(Call& call, Interest interest) {
  watch(interest);
  Thread::current().park(call, a_descriptor);
}

Wake take_wake() { return Thread::current().take_wake(); }

Wake wait_for(std::span<const Interest> interests, std::optional<double> seconds) {
  return wait_for(interests, seconds, interests.empty() ? a_time : a_descriptor);
}

Wake wait_for(std::span<const Interest> interests, std::optional<double> seconds, const Awaited& awaited) {
  Thread& thread = Thread::current();
  const double deadline = seconds ? scheduler_time() + *seconds : never;
  if (seconds) thread.wake_at(deadline);
  for (const Interest& interest : interests) watch(interest);
  thread.choice = 0;
  const Wake wake = thread.wait(awaited);
  if (wake == Wake::Ready && thread.choice == SharedLoop::roused) return Wake::TimedOut;
  return wake == Wake::TimedOut && scheduler_time() < deadline ? Wake::Ready : wake;
}

void give_way_if_due() {
  constexpr std::size_t work_of_a_system_call = 64;
  charge(work_of_a_system_call);
  if (scheduler().has_had_its_turn()) machine().host.suspend();
}

std::optional<double> sleep_and_retry(Call& call, std::optional<double> seconds) {
  Thread& thread = Thread::current();
  if (thread.take_wake() != Wake::None) return scheduler_time() - thread.mail.as_num();
  thread.mail = scheduler_time();
  if (seconds) thread.wake_at(thread.mail.as_num() + (*seconds > 0 ? *seconds : 0));
  thread.park(call, a_time);
  return std::nullopt;
}

double scheduler_time() {
  if (!active_journal) return scheduler().now();
  return std::bit_cast<double>(
      active_journal->pass("clock", [] { return std::bit_cast<std::int64_t>(scheduler().now()); }));
}

bool is_time_virtual() { return scheduler().has_virtual_time(); }

void forget_descriptor(int descriptor) {
  if (Reactor* reactor = scheduler().reactor_if_any(); reactor && can_be_watched(descriptor))
    reactor->forget(descriptor);
}

bool is_guest() { return scheduler().is_guest(); }

// The signals that were waiting for their handlers are the parent's.
int fork_process() {
  const int pid = scheduler().fork();
  if (pid == 0 && Thread::current().details_if_any()) Thread::current().details().signals = 0;
  return pid;
}

void deliver_signals() {
  scheduler().poll_within_op();
  Thread::current().attend_to_interruptions();
}

}  // namespace skein
