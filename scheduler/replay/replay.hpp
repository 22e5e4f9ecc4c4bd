// This folder is recorded schedules, and following one.
//
// The policy that follows a recorded schedule.
#pragma once

#include <unordered_map>

#include "scheduler/core/policy.hpp"
#include "scheduler/replay/schedule.hpp"

namespace skein {

class Scheduler;

class Replay final : public RecordedPolicy {
 public:
  Replay(Scheduler& scheduler, Schedule schedule, std::string path, std::uint64_t compiler)
      : scheduler_(scheduler),
        steps_(std::move(schedule.steps)),
        path_(std::move(path)),
        header_lines_(schedule.header_lines),
        has_same_ops_(schedule.settings.compiler == compiler) {}

  void add(Thread& ready) override;
  void remove(Thread& ready) override;
  Thread* pick() override;
  void ran(const Slice& slice) override;

  std::uint64_t next_event() const override;
  bool expire_due(std::uint64_t ops) override;
  bool is_preemption_due(std::uint64_t ops) const override;
  std::uint64_t awaited_timer() const override;

 private:
  bool is_at(Schedule::Action action) const { return next_ < steps_.size() && steps_[next_].action == action; }
  void expire_timers();
  void depart(const std::string& what_happened);

  Scheduler& scheduler_;
  const std::vector<Schedule::Step> steps_;
  const std::string path_;
  const std::size_t header_lines_;
  const bool has_same_ops_;
  std::size_t next_ = 0;
  std::int64_t ops_done_ = 0;  // Of that step, less those that the running slice has had.
  std::unordered_map<std::uint64_t, Thread*> ready_, waiting_;
};

}  // namespace skein
