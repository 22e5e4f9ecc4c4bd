// A lock coming free is no event, so it is tried for on a timer.
//
// The kernel gives record locks to a process, so they would not keep apart the programs that share one. Each of those
// opens the file once more, and takes the locks of all its handles on that open file description.
#include "runtime/io/file_locks.hpp"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <map>

#include "runtime/io/blocking_limit.hpp"
#include "runtime/io/descriptor.hpp"
#include "runtime/io/state.hpp"
#include "runtime/os/signal_actions.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "scheduler/reactor/private_descriptors.hpp"

namespace skein {
namespace {

class LockHolders final : public Object {
 public:
  ~LockHolders() override {
    for (const auto& [file, holder] : by_file_) release(holder);
  }

  // Gives -1, with errno set, if there can be none.
  int holder_for(int descriptor) {
    const std::optional<File> file = file_of(descriptor);
    if (!file) return -1;
    if (const auto found = by_file_.find(*file); found != by_file_.end()) return found->second;
    const std::string path = "/proc/self/fd/" + std::to_string(descriptor);
    int holder = ::open(path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (holder < 0) holder = ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    return holder < 0 ? -1 : by_file_[*file] = make_private(holder);
  }

  void release_file_of(int descriptor) {
    const std::optional<File> file = by_file_.empty() ? std::nullopt : file_of(descriptor);
    if (const auto entry = file ? by_file_.extract(*file) : decltype(by_file_)::node_type()) release(entry.mapped());
  }

  void forget() {
    for (const auto& [file, holder] : std::exchange(by_file_, {})) close_private(holder);
  }

  // Settled at the first lock, since locks of the two kinds would exclude each other.
  bool are_needed() {
    if (!are_needed_) are_needed_ = !Tenant::current().scheduler.has_sole_owner();
    return *are_needed_;
  }

 private:
  using File = std::pair<dev_t, ino_t>;

  static std::optional<File> file_of(int descriptor) {
    struct stat status;
    return ::fstat(descriptor, &status) == 0 ? std::optional(File{status.st_dev, status.st_ino}) : std::nullopt;
  }

  // Closing is not enough if another program's child has a copy. Nor may that child unlock it.
  void release(int holder) const {
    struct flock all{};
    all.l_type = F_UNLCK;
    if (process_ == ::getpid()) ::fcntl(holder, F_OFD_SETLK, &all);
    close_private(holder);
  }

  std::map<File, int> by_file_;
  std::optional<bool> are_needed_;
  const pid_t process_ = ::getpid();
};

LockHolders& holders() { return machine().state<LockHolders>(); }

bool is_busy(int error) { return error == EAGAIN || error == EACCES || error == EINTR; }

template <class TryLock>
bool wait_for_lock(TryLock try_lock) {
  int error = 0;
  const bool is_over = retry_until([&] {
    error = try_lock() < 0 ? errno : 0;
    return !is_busy(error);
  });
  return is_over && (error == 0 || failed_with(error));
}

// The kernel sees a deadlock only among processes that are all inside F_SETLKW. So a waiter goes in there for the
// first moments of each period of the system's clock, when those of other processes do too.
bool wait_for_process_lock(FileHandle& file, struct flock& range) {
  constexpr double period = 0.1, visit = 0.003, longest_pause = 0.02;
  for (double pause = 0.001;; pause = std::min(2 * pause, longest_pause)) {
    const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
    const double phase = std::fmod(now.count(), period);
    {
      std::optional<BlockingLimit> limit;
      if (phase < visit) limit.emplace(visit);
      if (::fcntl(file.descriptor_number(), limit && limit->is_in_force() ? F_SETLKW : F_SETLK, &range) == 0)
        return true;
    }
    if (!is_busy(errno)) return failed_with(errno);
    if (wait_for({}, std::min(pause, period - phase)) == Wake::Interrupted && !restarts_interrupted_call())
      return failed_with(EINTR);
  }
}

// As fcntl(2) with F_GETLK or F_SETLK, but for this program rather than its process.
int control_program_lock(int descriptor, int command, struct flock& range) {
  const int access = ::fcntl(descriptor, F_GETFL) & O_ACCMODE;
  if (command == F_SETLK &&
      ((range.l_type == F_WRLCK && access == O_RDONLY) || (range.l_type == F_RDLCK && access == O_WRONLY))) {
    errno = EBADF;
    return -1;
  }
  const int holder = holders().holder_for(descriptor);
  if (holder < 0) return -1;
  struct flock request = range;
  request.l_pid = 0;
  if (request.l_whence == SEEK_CUR) {
    request.l_whence = SEEK_SET;
    if (__builtin_add_overflow(request.l_start, ::lseek(descriptor, 0, SEEK_CUR), &request.l_start))
      request.l_start = -1;
  }
  const int result = ::fcntl(holder, command == F_GETLK ? F_OFD_GETLK : F_OFD_SETLK, &request);
  if (result == 0 && command == F_GETLK) range = request;
  return result;
}

}  // namespace

bool lock_whole_file(FileHandle& file, int operation) {
  const auto try_lock = [&] { return ::flock(file.descriptor_number(), operation | LOCK_NB); };
  return operation & LOCK_NB ? succeeded(try_lock()) : wait_for_lock(try_lock);
}

bool is_record_lock_command(int command) {
  return command == F_GETLK || command == F_SETLK || command == F_SETLKW || command == F_OFD_SETLKW;
}

bool control_record_lock(FileHandle& file, int command, struct flock& range) {
  if (command == F_OFD_SETLKW)
    return wait_for_lock([&] { return ::fcntl(file.descriptor_number(), F_OFD_SETLK, &range); });
  if (!holders().are_needed()) {
    return command == F_SETLKW ? wait_for_process_lock(file, range)
                               : succeeded(::fcntl(file.descriptor_number(), command, &range));
  }
  if (command != F_SETLKW) return succeeded(control_program_lock(file.descriptor_number(), command, range));
  return wait_for_lock([&] { return control_program_lock(file.descriptor_number(), F_SETLK, range); });
}

void release_record_locks(int descriptor) { holders().release_file_of(descriptor); }

void forget_record_locks() { holders().forget(); }

}  // namespace skein
