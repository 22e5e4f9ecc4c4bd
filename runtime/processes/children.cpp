// Waiting for child processes, and $?. A thread waits on pidfds.
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <mutex>

#include "runtime/io/io.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/process.hpp"
#include "runtime/os/signals.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/os/world.hpp"
#include "runtime/processes/child_table.hpp"
#include "scheduler/core/thread.hpp"
#include "scheduler/reactor/private_descriptors.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

constexpr std::size_t most_watched = 32;  // Each takes a descriptor.
constexpr double polling_interval = 0.01;

constexpr Awaited a_child{"child", "a child process", Awaited::Source::World};

struct NativeStatus : Object {
  int status = 0;  // ${^CHILD_ERROR_NATIVE}
};

int& native_status() { return thread_state().own<NativeStatus>().status; }
ChildTable& children() { return machine().state<ChildTable>(); }

// What waitpid(2) gives.
struct Change {
  int pid;
  int status;
};

Change check_child(int selector, int flags) {
  Change change{0, -1};
  change.pid = world::waitpid(selector, &change.status, flags | WNOHANG);
  if (!succeeded(change.pid) && errno == ECHILD) children().remove(selector);
  if (change.pid > 0 && (WIFEXITED(change.status) || WIFSIGNALED(change.status))) children().remove(change.pid);
  return change;
}

// The children that waitpid's first argument stands for.
std::vector<int> selected_children(int selector) {
  if (selector > 0) return {selector};
  std::vector<int> pids = children().available();
  if (selector == -1) return pids;
  const int group = selector == 0 ? ::getpgrp() : -selector;
  std::erase_if(pids, [&](int pid) { return ::getpgid(pid) != group; });
  return pids;
}

// Saves asking after every child: the kernel can say which one has changed, without reaping it.
void move_likeliest_to_front(std::vector<int>& pids) {
  siginfo_t ended{};
  if (pids.size() < 2 || world::waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) != 0) return;
  if (const auto found = std::find(pids.begin(), pids.end(), ended.si_pid); found != pids.end())
    std::iter_swap(pids.begin(), found);
}

Change check_children(int selector, int flags) {
  // The kernel also knows of the orphans that the first process of a container adopts. Workers' children are their own.
  if (selector <= 0 && children().withholds_nothing())
    if (const Change change = check_child(selector, flags | __WNOTHREAD); change.pid >= 0) return change;
  std::vector<int> pids = selected_children(selector);
  move_likeliest_to_front(pids);
  Change outcome{-1, -1};
  if (pids.empty()) failed_with(ECHILD);
  for (const int pid : pids) {
    const Change change = check_child(pid, flags);
    if (change.pid > 0) return change;
    if (change.pid == 0) outcome.pid = 0;
  }
  return outcome;
}

// A pidfd reports only the end of the one child. Stops, and children that are started meanwhile, are found by polling.
void wait_for_change(int selector, int flags) {
  std::vector<ScopedDescriptor> watched;
  std::vector<Interest> interests;
  for (const int pid : selected_children(selector)) {
    ScopedDescriptor descriptor(make_private(static_cast<int>(::syscall(SYS_pidfd_open, world::real_id_of(pid), 0))));
    if (!descriptor) break;
    interests.push_back({descriptor.number(), Direction::Read});
    watched.push_back(std::move(descriptor));
    if (watched.size() == most_watched) break;
  }
  const bool sees_everything = selector > 0 && flags == 0 && !watched.empty();
  wait_for(interests, sees_everything ? std::nullopt : std::optional(polling_interval), a_child);
}

Change await_change(int selector, int flags) {
  if (flags & WNOHANG) give_way_if_due();
  for (;;) {
    const Change change = check_children(selector, flags);
    if (change.pid != 0 || (flags & WNOHANG)) return change;
    wait_for_change(selector, flags);
  }
}

void assign_child_status(const Value& value) {
  const std::int64_t status = value.is_defined() ? to_int(value) : 0;
  thread_variables().child_status = status == -1 ? -1 : status & 0xFFFF;
}

bool is_child_signal_ignored() {
  struct sigaction action{};
  return ::sigaction(SIGCHLD, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
}

// While SIGCHLD is ignored no status can be had, so a program does not inherit that from whatever started it.
void restore_child_signal() {
  if (is_child_signal_ignored()) std::signal(SIGCHLD, SIG_DFL);
}

}  // namespace

// The table is made first, while any children that there are must be inherited ones.
void prepare_for_child() { children(); }

void adopt_child(int pid) { children().add(pid, ChildTable::anybody); }
void claim_child(int pid) { children().add(pid, ChildTable::nobody); }
void reserve_child(int pid) { children().add(pid, Thread::current().id); }
void disown_child(int pid) { children().disown(pid); }

bool has_changed_child() { return children().has_changed_child(); }

int wait_for_process(int pid) {
  // If a handler dies out of the wait, the child is the program's to reap, as in perl.
  struct Claim {
    int pid;
    ~Claim() {
      if (!pid) return;
      if (thread_variables().unwind.reason == PendingUnwind::Reason::Failure) adopt_child(pid);
      else disown_child(pid);
    }
  } claim{pid};
  claim_child(pid);
  const int status = await_change(pid, 0).status;
  claim.pid = 0;
  return status;
}

int reap_child(int pid, int flags) {
  const Change change = await_change(pid, flags);
  set_child_status(change.status);
  return change.pid;
}

void set_child_status(int status) {
  native_status() = status;
  const bool has_ended = status != -1 && (WIFEXITED(status) || WIFSIGNALED(status));
  thread_variables().child_status = status == -1 || has_ended ? status : 0;
}

int fork_program() {
  prepare_for_child();
  flush_all_handles();
  const int pid = world::known_id_of(fork_process());
  if (!succeeded(pid)) return -1;
  if (pid > 0) {
    // The kernel would do this, if the whole process ignored the signal.
    const bool is_unwanted = ignores_signal(SIGCHLD) && !is_guest() && !is_child_signal_ignored();
    is_unwanted ? disown_child(pid) : adopt_child(pid);
    return pid;
  }
  children().clear();
  leave_files_to_parent();
  return 0;
}

void install_children() {
  static std::once_flag at_start;
  if (!is_guest()) std::call_once(at_start, restore_child_signal);
  define_special("?", [] { return Value(thread_variables().child_status); }, assign_child_status, OnLocal::Undefine);
  define_special("\003HILD_ERROR_NATIVE", [] { return Value(native_status()); }, nullptr);

  Package builtins = Package::builtins();
  builtins.define("wait", [] { return reap_child(-1, 0); });
  builtins.define("waitpid", [](int pid, int flags) { return reap_child(pid, flags); });
  builtins.define("fork", [] {
    const int pid = fork_program();
    return pid < 0 ? Value() : Value(pid);
  });
}

}  // namespace skein
