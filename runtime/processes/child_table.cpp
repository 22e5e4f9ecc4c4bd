#include "runtime/processes/child_table.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "runtime/os/os_threads.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {
namespace {

bool owns_process() { return Tenant::current().scheduler.has_sole_owner(); }

bool is_child(idtype_t kind, int pid) {
  siginfo_t ignored{};
  return ::waitid(kind, pid, &ignored, WEXITED | WNOHANG | WNOWAIT) == 0;
}

// An OS thread needs neither a timer nor a descriptor, and goes on waiting when the runtime has gone.
void reap_in_background(int pid) try {
  if (::waitpid(pid, nullptr, WNOHANG) == 0) start_os_thread([pid] { ::waitpid(pid, nullptr, 0); }).detach();
} catch (const std::system_error&) {}  // NOLINT(bugprone-empty-catch): `drop_reaped` will come to it.

}  // namespace

ChildTable::ChildTable() {
  if (owns_process() && is_child(P_ALL, 0)) add_inherited();
}

// A process that ends leaves its children to init. One that goes on has to reap them.
ChildTable::~ChildTable() {
  if (!is_process_shared_) return;
  for (const auto& [pid, taker] : takers_) reap_in_background(pid);
}

// A process keeps its children across exec, and no system call lists them.
void ChildTable::add_inherited() {
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; entry != end; entry.increment(error)) {
    const auto pid = static_cast<int>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
    if (pid > 0 && is_child(P_PID, pid)) takers_.emplace(pid, anybody);
  }
}

void ChildTable::add(int pid, std::uint64_t taker) {
  is_process_shared_ = !owns_process();
  takers_[pid] = taker;
  drop_reaped();
}

void ChildTable::disown(int pid) {
  remove(pid);
  drop_reaped();
  disowned_.push_back(pid);
  reap_in_background(pid);
}

void ChildTable::clear() {
  takers_.clear();
  disowned_.clear();
}

void ChildTable::drop_reaped() {
  std::erase_if(disowned_, [&](int pid) { return takers_.contains(pid) || ::waitpid(pid, nullptr, WNOHANG) != 0; });
}

bool ChildTable::has_changed_child() const {
  return std::ranges::any_of(takers_, [](const auto& child) {
    siginfo_t change{};
    return ::waitid(P_PID, child.first, &change, WEXITED | WSTOPPED | WCONTINUED | WNOHANG | WNOWAIT) == 0 &&
           change.si_pid;
  });
}

std::vector<int> ChildTable::available() {
  std::vector<int> pids;
  for (const auto& [pid, taker] : takers_)
    if (taker == anybody || taker == Thread::current().id) pids.push_back(pid);
  return pids;
}

bool ChildTable::withholds_nothing() {
  drop_reaped();
  return owns_process() && disowned_.empty() && available().size() == takers_.size();
}

}  // namespace skein
