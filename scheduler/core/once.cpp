#include "scheduler/core/once.hpp"

#include <algorithm>

namespace skein {
namespace {

constexpr Awaited a_file{"lock", "a file that another thread is loading"};
constexpr Awaited a_variable{"lock", "a state variable that another thread is initialising"};

}  // namespace

struct OnceTable::Job final : Object {
  Job(OnceTable& all, Value what) : table(all), subject(std::move(what)) {}
  bool is_for(const Value& wanted) const {
    if (subject.is_string() != wanted.is_string()) return false;
    return subject.is_string() ? subject.as_string().view() == wanted.as_string().view()
                               : &subject.referent() == &wanted.referent();
  }
  void dispose() override {
    std::erase(table.jobs_, this);
    wake_all(waiters, Wake::Ready);
    // A cancellation may have been waiting for the file.
    if (subject.is_string() && owner->is_interrupted()) machine().request_async_check();
    delete this;
  }

  OnceTable& table;
  const Value subject;
  const Ref<Thread> owner = Thread::current();
  WaitQueue waiters;
};

Ref<Object> OnceTable::begin(const Value& subject) {
  const Ref<Job> job = make<Job>(*this, subject);
  jobs_.push_back(job.get());
  return job;
}

bool OnceTable::would_wait_for_itself(const Job& wanted, const Thread& thread) const {
  for (const Thread* owner = wanted.owner.get(); owner != &thread;) {
    const auto awaited = std::ranges::find_if(jobs_, [&](const Job* job) {
      return job != &wanted &&
             std::ranges::any_of(job->waiters, [&](const Waiter& waiter) { return &waiter.thread == owner; });
    });
    if (awaited == jobs_.end()) return false;
    owner = (*awaited)->owner.get();
  }
  return true;
}

// After a fork, a job's owner may have vanished. Its file stays as it is, and its variable is initialised afresh.
bool OnceTable::await(const Value& subject) {
  for (;;) {
    const auto job =
        std::ranges::find_if(jobs_, [&](const Job* any) { return any->is_for(subject) && any->owner->is_live(); });
    if (job == jobs_.end()) return true;
    Thread& thread = Thread::current();
    if (would_wait_for_itself(**job, thread)) return false;
    thread.wait_in((*job)->waiters);
    if (thread.wait(subject.is_string() ? a_file : a_variable) == Wake::Closed) return false;
  }
}

bool OnceTable::release_waiters() {
  const auto job =
      std::ranges::find_if(jobs_, [](const Job* any) { return any->subject.is_string() && !any->waiters.empty(); });
  if (job == jobs_.end()) return false;
  wake_all((*job)->waiters, Wake::Closed);
  return true;
}

}  // namespace skein
