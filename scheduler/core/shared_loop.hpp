// One event loop that is written in Perl or C, such as AnyEvent's, as several threads share it.
//
// One thread at a time drives it, a turn at a time. Others may stand by, to take over when it stops, or when it blocks
// in a callback. A thread that gives the loop something new to do rouses it: its poll then seems to have timed out.
#pragma once

#include "scheduler/core/thread.hpp"
#include "vm/exec/enclosure.hpp"

namespace skein {

class SharedLoop final : public Object {
 public:
  class Turn;
  static constexpr std::uint32_t roused = ~std::uint32_t{0};  // The Thread::choice of one whose poll was cut short.
  static constexpr Awaited work{"event", "an event loop that has nothing to watch"};

  bool is_driven_by_another() const { return driver_ && driver_ != &Thread::current(); }
  void rouse();
  void offer_to_next();  // For a thread that was woken to take over, and has no need to.
  // For one that blocks in a turn. True if it should not, having been roused already.
  bool note_wait(Thread& thread, const Awaited& awaited);

  std::vector<std::string> polling_packages;  // A wait that one of these calls is the loop's own.
  WaitQueue standing_by;                      // The first is woken when nobody drives.
  WaitQueue onlookers;                        // All are.

 private:
  void give_up(const Thread& thread);

  const Thread* driver_ = nullptr;
  WaitQueue pollers_;
  int polls_to_cut_short_ = 0;
};

class SharedLoop::Turn final : public Enclosure {
 public:
  explicit Turn(SharedLoop& loop) : loop_(loop) {}

 private:
  void attach() override;
  void detach() override;

  const Ref<SharedLoop> loop_;
  SharedLoop* outer_ = nullptr;
};

}  // namespace skein
