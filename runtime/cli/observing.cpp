#include "runtime/cli/observing.hpp"

#include <csignal>
#include <cstdio>

#include "runtime/inspect/inspector.hpp"
#include "scheduler/core/fatal_signals.hpp"
#include "scheduler/core/tenant.hpp"
#include "scheduler/observers/thread_dump.hpp"

namespace skein {
namespace {

void tell_run_loops(Scheduler& scheduler, void (RunLoop::*event)()) {
  for (Tenant* tenant : scheduler.tenants())
    if (RunLoop* loop = tenant->machine().run_loop) (loop->*event)();
}

class ProfileSaver final : public Chore {
 public:
  explicit ProfileSaver(Scheduler& scheduler) : scheduler_(scheduler) {}

 private:
  double attend() override {
    constexpr double interval = 0.5;
    if (!is_stopped_) tell_run_loops(scheduler_, &RunLoop::flush);
    return is_stopped_ ? never : interval;
  }
  void stop() override { is_stopped_ = true; }

  Scheduler& scheduler_;
  bool is_stopped_ = false;
};

}  // namespace

void open_to_view(Scheduler& scheduler, const Switches& switches) {
  const SchedulingSwitches& scheduling = switches.scheduling;
  if (const std::string fault = switches.inspects ? inspect::listen(scheduler) : ""; !fault.empty())
    throw UsageError{"Can't listen for --attach: " + fault, 2};
  if (!switches.folded_stacks_path.empty()) scheduler.add_chore(std::make_unique<ProfileSaver>(scheduler));

  fatal_signals::set_last_word([&scheduler](int signal) {
    if (signal == SIGQUIT) std::fputs(dump_threads(scheduler).c_str(), stderr);
    scheduler.finish_observing();
    tell_run_loops(scheduler, &RunLoop::finish);
  });
  fatal_signals::watch(SIGQUIT);
  if (switches.inspects || switches.run_loop == "profile" || scheduling.shows_statistics ||
      !scheduling.trace_path.empty() || !scheduling.record_path.empty())
    for (const int signal : {SIGHUP, SIGINT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2}) fatal_signals::watch(signal);
}

}  // namespace skein
