// The policy that follows a recorded schedule. It also says when threads are preempted and when timers expire.
#pragma once

#include <unordered_map>

#include "scheduler/policy.hpp"
#include "scheduler/schedule.hpp"

namespace skein {

class Scheduler;

class Replay final : public Policy {
 public:
  Replay(Scheduler& scheduler, Schedule schedule, std::string path)
      : scheduler_(scheduler), steps_(std::move(schedule.steps)), path_(std::move(path)) {}

  void add(Thread& ready) override;
  void remove(Thread& ready) override;
  Thread* pick() override;
  void ran(const Slice& slice) override;

  // For the running thread, by the ops that its slice has had so far.
  std::uint64_t next_event() const;    // The count at which one of the next two has something to do.
  bool expire_due(std::uint64_t ops);  // True if any timers were.
  bool is_preemption_due(std::uint64_t ops) const;

  // While the next thread is waiting for the world: the label of its own timer, which may expire when its time comes.
  std::uint64_t awaited_timer() const;

 private:
  bool is_at(Schedule::Action action) const { return next_ < steps_.size() && steps_[next_].action == action; }
  void expire_timers();
  void depart(const std::string& what_happened);

  Scheduler& scheduler_;
  const std::vector<Schedule::Step> steps_;
  const std::string path_;
  std::size_t next_ = 0;
  std::int64_t ops_done_ = 0;  // Of that step, less those that the running slice has had.
  std::unordered_map<std::uint64_t, Thread*> ready_, waiting_;
};

}  // namespace skein
