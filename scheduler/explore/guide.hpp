// The policy of one run of an exploration. It follows a Plan, or else a random policy, and logs how that deviates. It
// also ends a run that would go on for ever.
#pragma once

#include <list>
#include <random>
#include <unordered_map>

#include "scheduler/core/policy.hpp"
#include "scheduler/explore/plan.hpp"

namespace skein {

class Scheduler;

class Guide final : public Policy {
 public:
  static constexpr std::uint64_t usual_most_ops = 100'000'000;

  // The log may be null.
  Guide(Scheduler& scheduler, const Plan& plan, RunLog* log);
  // Leaves the choices to PCT. At one of its chances, of which it expects so many, it may make a timer expire early.
  void leave_to_chance(std::uint64_t expected_choices, std::uint64_t expected_timer_choices, std::uint64_t seed);

  // For a RunLoop to call before each op, and then for what the op may share with other threads.
  void before_op();
  void note_access(std::uintptr_t object, bool writes, const void* op);

  void add(Thread& ready) override;
  void remove(Thread& ready) override;
  Thread* pick() override;
  void ran(const Slice& slice) override;
  double slice(Thread& picked, double quantum) override;
  bool ends_lone_slice(std::uint64_t ops) override;

 private:
  struct Progress {
    std::uint32_t steps = 0;
    std::list<Deviation> plan;
  };

  bool is_timer_near() const;
  Thread* find_ready(std::uint32_t id) const;
  std::optional<std::uint32_t> planned_target();
  std::uint32_t random_target();
  Thread* expire_timer(Thread& usual);
  void log(RunLog::Event::Kind kind, const Deviation& deviation, std::uintptr_t object = 0);
  void log_options(Deviation option, const Thread* usual);
  void tell(const Deviation& taken, const Thread& next);
  void check_bounds(const Slice& slice);

  Scheduler& scheduler_;
  RunLog* const log_;
  const std::uint64_t most_ops_;
  std::unique_ptr<Policy> random_;  // Null while following a plan.
  std::uint64_t choices_ = 0, timer_choices_ = 0, early_timer_choice_ = 0;
  double time_skipped_ = 0;

  std::list<Thread*> ready_;
  std::unordered_map<std::uint32_t, Progress> progress_;
  std::uint32_t last_ = 0;  // The thread that runs, or ran last.
  Slice::End last_end_ = Slice::End::Finished;
  std::string last_place_;  // If it has blocked.
  std::uint64_t ops_ = 0, ops_in_turn_ = 0, beats_ = 0;

  std::optional<std::uint32_t> step_;  // The last at which it could be preempted, until that is logged.
  std::vector<std::pair<const void*, std::uintptr_t>> reads_;  // Since its last write in this slice.
};

}  // namespace skein
