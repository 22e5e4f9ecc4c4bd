// This folder is recorded schedules, and following one.
//
// The policy that follows a recorded schedule.
#pragma once

#include <unordered_map>

#include "scheduler/core/policy.hpp"
#include "scheduler/replay/schedule.hpp"

namespace skein {

class Scheduler;

class Replay final : public RecordedPolicy, public InputJournal {
 public:
  Replay(Scheduler& scheduler, Schedule schedule, std::string path, std::uint64_t compiler)
      : scheduler_(scheduler),
        steps_(std::move(schedule.steps)),
        path_(std::move(path)),
        inputs_(std::move(schedule.inputs)),
        last_line_(schedule.last_line),
        has_same_ops_(schedule.settings.compiler == compiler) {}

  void add(Thread& ready) override;
  void remove(Thread& ready) override;
  Thread* pick() override;
  void ran(const Slice& slice) override;

  std::uint64_t next_event() const override;
  bool deliver_due(std::uint64_t ops) override;
  bool is_preemption_due(std::uint64_t ops) const override;
  std::uint64_t awaited_timer() const override;

  // Inputs are matched by their order, which only the same compiler is sure to keep.
  bool has_inputs() const { return has_same_ops_; }
  bool is_replay() const override { return true; }
  const Input* replay(std::string_view call) override;

 private:
  bool is_at(Schedule::Action action) const { return next_ < steps_.size() && steps_[next_].action == action; }
  void deliver_arrivals();
  void wake(std::uint64_t id, std::uint32_t choice);
  void check_exactly(const Schedule::Step& actual);
  void depart(const std::string& what_happened);
  void depart(std::size_t line, const std::string& recorded, const std::string& what_happened);

  Scheduler& scheduler_;
  const std::vector<Schedule::Step> steps_;
  const std::string path_;
  const std::vector<std::pair<Input, std::size_t>> inputs_;
  const std::size_t last_line_;
  const bool has_same_ops_;
  std::size_t next_ = 0, next_input_ = 0;
  std::int64_t ops_done_ = 0;  // Of that step, less those that the running slice has had.
  std::unordered_map<std::uint64_t, Thread*> ready_, waiting_;
};

}  // namespace skein
