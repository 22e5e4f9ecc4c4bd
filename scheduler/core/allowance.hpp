// The processor time and the ops that a thread, and all that it starts, may use between them.
//
// When either is spent they are cancelled. Those that are still cleaning up after the grace are cut off: a cancellation
// then begins in place of each of their ops, so they unwind with no more Perl run.
#pragma once

#include <functional>

#include "scheduler/core/thread.hpp"
#include "vm/exec/run_loop.hpp"

namespace skein {

double processor_time();  // That the OS thread has had, in seconds.

class Allowance final : public Timer {
 public:
  enum class Resource : std::uint8_t { None, Time, Ops };

  // Zero is no limit.
  Allowance(Tenant& tenant, double seconds, std::uint64_t ops, double grace_seconds);

  void cover(Thread& thread);
  Resource spent() const { return spent_; }
  std::function<void()> on_spent;  // Called in the thread that was running. It runs no Perl. May be empty.

  // For the scheduler, while one of its threads runs. `check` is true if that has been interrupted.
  void begin_slice(RunLoop& counting_loop);
  void end_slice();
  bool check();

 private:
  void expire() override;
  void spend(Resource resource);
  void settle_time();
  void count_ops();
  template <class Action>
  void for_each_thread(const Action& action);

  Tenant& tenant_;
  double seconds_left_;
  std::uint64_t ops_left_;
  const double grace_seconds_;
  Resource spent_ = Resource::None;
  bool is_cut_off_ = false;

  // Of the slice that is running.
  RunLoop* counting_loop_ = nullptr;
  double processor_time_read_ = 0;
  double earliest_end_ = 0;  // On the scheduler's clock, which is far quicker to read.
  std::uint64_t ops_before_ = 0;
};

}  // namespace skein
