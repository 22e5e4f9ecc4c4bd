// A detached OS thread for each blocking job. It reports its end through an eventfd.
#include "runtime/os/background.hpp"

#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <memory>

#include "scheduler/waiting.hpp"

namespace skein {
namespace {

// Shared by the two threads, since either may finish first.
struct Task {
  explicit Task(std::function<void()> work) : job(std::move(work)) {}
  ~Task() {
    if (event >= 0) ::close(event);
  }

  const std::function<void()> job;
  const int event = ::eventfd(0, EFD_CLOEXEC);
  std::atomic<bool> is_done = false;
};

void* run_task(void* handed_over) {
  const std::unique_ptr<std::shared_ptr<Task>> share(static_cast<std::shared_ptr<Task>*>(handed_over));
  Task& task = **share;
  task.job();
  task.is_done = true;
  ::eventfd_write(task.event, 1);
  return nullptr;
}

// The new thread blocks every signal, so that they all go on reaching the one that runs Perl.
bool start_thread(const std::shared_ptr<Task>& task) {
  sigset_t all, previous;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &previous);
  auto* share = new std::shared_ptr<Task>(task);
  pthread_t thread;
  const bool has_started = ::pthread_create(&thread, nullptr, run_task, share) == 0;
  ::pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  if (has_started) ::pthread_detach(thread);
  else delete share;
  return has_started;
}

}  // namespace

void run_in_background(std::function<void()> job) {
  const auto task = std::make_shared<Task>(std::move(job));
  if (task->event < 0 || !start_thread(task)) return task->job();  // Out of descriptors or threads: all must wait.
  struct Watch {
    int descriptor;
    ~Watch() { forget_descriptor(descriptor); }
  } const watch{task->event};
  while (!task->is_done) wait_for({watch.descriptor, Direction::Read});
}

}  // namespace skein
