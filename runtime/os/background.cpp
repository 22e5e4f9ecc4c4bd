// Each blocking job has a detached OS thread, which reports its end through an eventfd. A machine has only so many at
// once, and no idle ones, so there is nothing to stop at its end or to mend after a fork.
// An asio::thread_pool starts all its threads at once (800 us for 16, against 30 us for one), has none in a forked
// child, and makes the program's end wait for a look-up that cannot be cancelled.
#include "runtime/os/background.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <memory>
#include <system_error>
#include <vector>

#include "runtime/os/os_threads.hpp"
#include "scheduler/core/input_journal.hpp"
#include "scheduler/core/thread.hpp"
#include "scheduler/core/waiting.hpp"
#include "scheduler/reactor/private_descriptors.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

constexpr Awaited a_look_up{"io", "a name look-up", Awaited::Source::World};

// Shared by the two OS threads, since either may finish first.
struct Job {
  explicit Job(std::function<void()> what) : work(std::move(what)) {}
  ~Job() { close_private(event); }

  const std::function<void()> work;
  const int event = make_private(::eventfd(0, EFD_CLOEXEC));
  std::atomic<bool> is_done = false;
};

class JobPool final : public Object {
 public:
  void run(std::function<void()> work) {
    if (const pid_t process = ::getpid(); std::exchange(process_, process) != process) forget_jobs();
    Turn turn{*this};
    wait_for_room();
    const auto job = std::make_shared<Job>(std::move(work));
    if (!start(job)) return job->work();  // Out of descriptors or threads: all must wait.
    turn.job = job;
    ++awaited_;
    while (!job->is_done) {
      watch({job->event, Direction::Read});
      Thread::current().wait(a_look_up);
    }
  }

 private:
  // However a thread leaves, the next in line gets to look for room.
  struct Turn {
    ~Turn() {
      if (job) pool.let_go(std::move(job));
      if (!pool.line_.empty()) pool.line_.front().thread.wake(Wake::Ready);
    }
    JobPool& pool;
    std::shared_ptr<Job> job{};
  };

  static bool start(const std::shared_ptr<Job>& job) try {
    if (job->event < 0) return false;
    start_os_thread([job] {
      job->work();
      job->is_done = true;
      ::eventfd_write(job->event, 1);
    }).detach();
    return true;
  } catch (const std::system_error&) {
    return false;
  }

  // Nobody is there to pass on the place of an abandoned job, so those in line watch for its end themselves.
  void wait_for_room() {
    for (drop_finished(); awaited_ + abandoned_.size() >= most_background_jobs; drop_finished()) {
      for (const std::shared_ptr<Job>& job : abandoned_) watch({job->event, Direction::Read});
      Thread::current().wait_in(line_);
      Thread::current().wait(a_look_up);
    }
  }

  void let_go(std::shared_ptr<Job> job) {
    --awaited_;
    abandoned_.push_back(std::move(job));
    drop_finished();
  }

  void drop_finished() {
    std::erase_if(abandoned_, [](const std::shared_ptr<Job>& job) {
      const bool is_done = job->is_done;
      if (is_done) forget_descriptor(job->event);
      return is_done;
    });
  }

  // Their threads were the parent process's.
  void forget_jobs() {
    awaited_ = 0;
    abandoned_.clear();
  }

  std::size_t awaited_ = 0;                      // Jobs that a green thread is waiting for.
  std::vector<std::shared_ptr<Job>> abandoned_;  // Their green threads have been unwound, but they still take a place.
  WaitQueue line_;
  pid_t process_ = ::getpid();
};

}  // namespace

void run_in_background(std::function<void()> job) {
  if (active_journal) return job();  // When it would end cannot be replayed.
  machine().state<JobPool>().run(std::move(job));
}

}  // namespace skein
