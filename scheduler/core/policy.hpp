// Who runs next. A policy sees only that a thread is ready, is asked to pick one, and hears how long that one ran.
// Each is one short file in policies/, and a row in by_name.cpp there.
#pragma once

#include <memory>
#include <string>

#include "scheduler/core/slice.hpp"

namespace skein {

class Policy {
 public:
  virtual ~Policy() = default;

  virtual void add(Thread& ready) = 0;
  virtual void remove(Thread& ready) = 0;
  // Takes the thread that is to run out of those that are ready. Null if there is none.
  virtual Thread* pick() = 0;
  // Called before the thread is added again.
  virtual void ran(const Slice& /*slice*/) {}
  // One that has no use for `ran` saves two readings of the clock at each switch by saying so.
  virtual bool hears_of_slices() const { return true; }

  // The rest matter only under preemption.
  // How long the thread that was picked may run. The usual `quantum` is in the same unit: seconds or ops.
  virtual double slice(Thread& /*picked*/, double quantum) { return quantum; }
  // Whether a thread that has become ready ends the running slice now.
  virtual bool preempts(Thread& /*woken*/, Thread& /*running*/) { return false; }
  // Whether a slice that has had its time, and so many ops, ends even though no other thread is ready.
  virtual bool ends_lone_slice(std::uint64_t /*ops*/) { return false; }
};

// Null if there is none of that name.
std::unique_ptr<Policy> make_policy(std::string_view name, std::uint64_t seed);
std::string policy_names();

std::unique_ptr<Policy> make_fifo_policy();
std::unique_ptr<Policy> make_priority_policy();
std::unique_ptr<Policy> make_fair_policy();
std::unique_ptr<Policy> make_edf_policy();
std::unique_ptr<Policy> make_mlfq_policy();
std::unique_ptr<Policy> make_stride_policy();
std::unique_ptr<Policy> make_eevdf_policy();
std::unique_ptr<Policy> make_lottery_policy(std::uint64_t seed);
std::unique_ptr<Policy> make_random_policy(std::uint64_t seed);
// For --explore. It spreads its changes over `expected_choices`, and counts those that it makes in `choices`.
std::unique_ptr<Policy> make_pct_policy(std::uint64_t seed, std::uint64_t expected_choices, std::uint64_t& choices);

// A policy that follows a recording, and so also says when threads are preempted and what arrives when.
class RecordedPolicy : public Policy {
 public:
  // For the running thread, by the ops that its slice has had so far.
  virtual std::uint64_t next_event() const = 0;     // The count at which one of the next two has something to do.
  virtual bool deliver_due(std::uint64_t ops) = 0;  // True if anything has arrived.
  virtual bool is_preemption_due(std::uint64_t ops) const = 0;

  // While the next thread is waiting for the world: the label of its own timer, which may expire when its time comes.
  virtual std::uint64_t awaited_timer() const = 0;
};

}  // namespace skein
