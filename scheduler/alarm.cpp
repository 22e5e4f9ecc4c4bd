// A thread's own `alarm`: a timer that sends SIGALRM to that thread alone.
#include <csignal>

#include "scheduler/scheduler.hpp"
#include "scheduler/tenant.hpp"

namespace skein {
namespace {

class Alarm final : public Timer {
 public:
  Alarm(Thread& thread, double seconds, double interval) : thread_(thread), interval_(interval) { start(seconds); }

  double cancel() {
    if (due_ == never) return 0;
    --thread_.details().timers;
    return std::max(due_ - thread_.tenant.scheduler.now(), 1e-6);
  }

 private:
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

}  // namespace

double Thread::set_alarm(double seconds, double interval) {
  ThreadDetails& own = details();
  const double left = own.alarm ? static_cast<Alarm&>(*own.alarm).cancel() : 0;
  if (own.alarm) own.signals &= ~signal_bit(SIGALRM);  // It came too late to interrupt anything.
  own.alarm = nullptr;
  if (seconds > 0) own.alarm = make<Alarm>(*this, seconds, interval);
  return left;
}

}  // namespace skein
