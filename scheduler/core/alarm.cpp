// A thread's own `alarm`: a timer that sends SIGALRM to that thread alone.
#include <sys/time.h>

#include <algorithm>
#include <cmath>
#include <csignal>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {
namespace {

class Alarm final : public Timer {
 public:
  Alarm(Thread& thread, double seconds, double interval) : thread_(thread), interval_(interval) { start(seconds); }

  double seconds_left() const { return due_ == never ? 0 : std::max(due_ - thread_.tenant.scheduler.now(), 1e-6); }

 private:
  void dispose() override {
    if (due_ != never && !heap().is_tearing_down()) --thread_.details().timers;
    delete this;
  }
  void start(double seconds) {
    due_ = thread_.tenant.scheduler.now() + seconds;
    thread_.tenant.scheduler.timers().start(*this, due_);
    ++thread_.details().timers;
  }
  void expire() override {
    due_ = never;
    --thread_.details().timers;
    if (interval_ > 0) start(interval_);
    thread_.send_signal(SIGALRM);
  }

  Thread& thread_;
  const double interval_;
  double due_ = never;
};

double set_process_alarm(double seconds, double interval) {
  const auto to_timeval = [](double time) {
    constexpr double longest = 0x1p32;
    const std::int64_t microseconds = std::llround(std::min(time, longest) * 1e6);
    return timeval{microseconds / 1'000'000, microseconds % 1'000'000};
  };
  const itimerval wanted{to_timeval(interval), to_timeval(seconds)};
  itimerval previous{};
  ::setitimer(ITIMER_REAL, &wanted, &previous);
  return static_cast<double>(previous.it_value.tv_sec) + static_cast<double>(previous.it_value.tv_usec) / 1e6;
}

}  // namespace

// The process's own timer survives `exec` and obeys the signal mask, so the main thread uses that where it can.
double Thread::set_alarm(double seconds, double interval) {
  ThreadDetails& own = details();
  own.alarms_set += seconds > 0;
  if (seconds > 0) heap().rivals = Heap::Rivals::Threads;
  if (this == &tenant.main_thread() && tenant.scheduler.has_sole_owner() && !tenant.scheduler.has_virtual_time())
    return set_process_alarm(seconds, interval);
  const double left = own.alarm ? static_cast<Alarm&>(*own.alarm).seconds_left() : 0;
  if (own.alarm) own.signals &= ~signal_bit(SIGALRM);  // It came too late to interrupt anything.
  own.alarm = nullptr;
  if (seconds > 0) own.alarm = make<Alarm>(*this, seconds, interval);
  return left;
}

}  // namespace skein
