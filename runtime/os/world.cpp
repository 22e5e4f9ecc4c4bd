#include "runtime/os/world.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <cstring>
#include <span>
#include <unordered_map>
#include <vector>

#include "scheduler/core/input_journal.hpp"

namespace skein::world {
namespace {

using Input = InputJournal::Input;
using Bytes = std::span<char>;

constexpr int patience_in_milliseconds = 2000;  // With a child that is run again.

bool is_replay() { return active_journal && active_journal->is_replay(); }

template <class Filled>
Bytes bytes_of(Filled* filled, std::size_t count = 1) {
  return {reinterpret_cast<char*>(filled), filled ? count * sizeof(Filled) : 0};
}

// For a call that fills in all of `room` or, with Extent::Result, as many bytes as it gives.
enum class Extent : std::uint8_t { Whole, Result };
template <class Action>
std::int64_t pass(const char* call, const Action& perform, Bytes room = {}, Extent extent = Extent::Whole) {
  if (!active_journal) [[likely]]
    return perform();
  if (const Input* known = active_journal->replay(call)) {
    std::copy_n(known->bytes.begin(), std::min(known->bytes.size(), room.size()), room.begin());
    errno = known->error;
    return extent == Extent::Result ? std::min(known->result, std::ssize(room)) : known->result;
  }
  Input input{call, perform(), errno};
  const std::size_t size = extent == Extent::Result ? static_cast<std::size_t>(input.result) : room.size();
  if (input.result >= 0)
    input.bytes.assign(room.begin(), room.begin() + static_cast<std::ptrdiff_t>(std::min(size, room.size())));
  if (active_journal) active_journal->record(input);
  errno = input.error;
  return input.result;
}

// For a call that has filled in an address or an option, and its size.
int pass_with_size(int result, void* filled, socklen_t* size, socklen_t room) {
  if (active_journal && result >= 0 && size)
    *size = static_cast<socklen_t>(
        pass("filled", [&] { return *size; }, {static_cast<char*>(filled), room}, Extent::Result));
  return result;
}
template <class Action>
int query(const char* call, void* filled, socklen_t* size, const Action& perform) {
  const socklen_t room = size ? *size : 0;
  return pass_with_size(static_cast<int>(pass(call, perform)), filled, size, room);
}

bool is_ready(int descriptor, short events, int milliseconds) {
  pollfd request{descriptor, events, 0};
  return ::poll(&request, 1, milliseconds) == 1 && request.revents == events;
}

// The real input is thrown away, so that a file's position moves on and a child is not left with a full pipe.
template <class Action>
ssize_t take(int descriptor, const iovec& into, const Action& perform) {
  const ssize_t count = pass("read", perform, {static_cast<char*>(into.iov_base), into.iov_len}, Extent::Result);
  if (!is_replay() || count <= 0 || ::isatty(descriptor) || !is_ready(descriptor, POLLIN, 0)) return count;
  std::vector<char> unused(count);
  std::ignore = ::read(descriptor, unused.data(), unused.size());
  return count;
}

template <class Action>
ssize_t give(int descriptor, const void* bytes, std::size_t size, const Action& perform) {
  const ssize_t count = std::min(pass("write", perform), static_cast<std::int64_t>(size));
  if (!is_replay() || count <= 0) return count;
  const int patience = descriptor <= STDERR_FILENO ? -1 : patience_in_milliseconds;
  for (ssize_t done = 0, step = 0; step >= 0 && done < count && is_ready(descriptor, POLLOUT, patience); done += step)
    step = ::write(descriptor, static_cast<const char*>(bytes) + done, std::min<std::size_t>(count - done, PIPE_BUF));
  return count;
}

// Gives a descriptor the number that was recorded for it, if that is free.
int renumbered(int descriptor, int recorded) {
  if (descriptor == recorded || descriptor < 0) return descriptor;
  const int copy = ::fcntl(descriptor, F_DUPFD_CLOEXEC, recorded);
  ::close(descriptor);
  return copy;
}

std::unordered_map<pid_t, pid_t>& real_ids() {
  static std::unordered_map<pid_t, pid_t> by_recorded_id;
  return by_recorded_id;
}

void await_real_child(pid_t recorded) {
  constexpr useconds_t millisecond = 1000;
  const auto real = real_ids().extract(recorded);
  for (int waited = 0; real && waited < patience_in_milliseconds && ::waitpid(real.mapped(), nullptr, WNOHANG) == 0;
       ++waited)
    ::usleep(millisecond);
}

}  // namespace

// A file that was only read need not be there any more.
int open(const char* path, int flags, mode_t mode) {
  const auto recorded = static_cast<int>(pass("open", [&] { return ::open(path, flags, mode); }));
  if (!is_replay() || recorded < 0) return recorded;
  const int real = ::open(path, flags, mode);
  return renumbered(real < 0 && (flags & O_ACCMODE) == O_RDONLY ? ::open("/dev/null", O_RDONLY | O_CLOEXEC) : real,
                    recorded);
}

int stat(const char* path, struct stat* status) {
  return static_cast<int>(pass("stat", [&] { return ::stat(path, status); }, bytes_of(status)));
}
int lstat(const char* path, struct stat* status) {
  return static_cast<int>(pass("stat", [&] { return ::lstat(path, status); }, bytes_of(status)));
}
int fstat(int descriptor, struct stat* status) {
  return static_cast<int>(pass("stat", [&] { return ::fstat(descriptor, status); }, bytes_of(status)));
}
int isatty(int descriptor) {
  return pass("isatty", [&] { return ::isatty(descriptor) - 1; }) == 0;
}

off_t lseek(int descriptor, off_t offset, int whence) {
  if (is_replay()) ::lseek(descriptor, offset, whence);
  return pass("seek", [&] { return ::lseek(descriptor, offset, whence); });
}

int poll(pollfd* requests, nfds_t count, int milliseconds) {
  return static_cast<int>(
      pass("poll", [&] { return ::poll(requests, count, milliseconds); }, bytes_of(requests, count)));
}

ssize_t read(int descriptor, void* into, std::size_t size) {
  return take(descriptor, {into, size}, [&] { return ::read(descriptor, into, size); });
}
ssize_t preadv2(int descriptor, const iovec* piece, int one, off_t offset, int flags) {
  return take(descriptor, *piece, [&] { return ::preadv2(descriptor, piece, one, offset, flags); });
}
ssize_t vmsplice(int descriptor, const iovec* piece, std::size_t one, unsigned flags) {
  return take(descriptor, *piece, [&] { return ::vmsplice(descriptor, piece, one, flags); });
}
ssize_t write(int descriptor, const void* bytes, std::size_t size) {
  return give(descriptor, bytes, size, [&] { return ::write(descriptor, bytes, size); });
}
ssize_t pwritev2(int descriptor, const iovec* piece, int one, off_t offset, int flags) {
  return give(descriptor, piece->iov_base, piece->iov_len,
              [&] { return ::pwritev2(descriptor, piece, one, offset, flags); });
}

int bind(int socket, const sockaddr* address, socklen_t size) {
  return static_cast<int>(pass("bind", [&] { return ::bind(socket, address, size); }));
}
int listen(int socket, int backlog) {
  return static_cast<int>(pass("listen", [&] { return ::listen(socket, backlog); }));
}
int connect(int socket, const sockaddr* address, socklen_t size) {
  return static_cast<int>(pass("connect", [&] { return ::connect(socket, address, size); }));
}
int shutdown(int socket, int how) {
  return static_cast<int>(pass("shutdown", [&] { return ::shutdown(socket, how); }));
}

// An unconnected socket stands for the connection.
int accept4(int listener, sockaddr* peer, socklen_t* size, int flags) {
  const int recorded = query("accept", peer, size, [&] { return ::accept4(listener, peer, size, flags); });
  return is_replay() && recorded >= 0 ? renumbered(::socket(AF_INET, SOCK_STREAM | flags, 0), recorded) : recorded;
}
int getsockname(int socket, sockaddr* address, socklen_t* size) {
  return query("getsockname", address, size, [&] { return ::getsockname(socket, address, size); });
}
int getpeername(int socket, sockaddr* address, socklen_t* size) {
  return query("getpeername", address, size, [&] { return ::getpeername(socket, address, size); });
}
int getsockopt(int socket, int level, int name, void* value, socklen_t* size) {
  return query("getsockopt", value, size, [&] { return ::getsockopt(socket, level, name, value, size); });
}

ssize_t recv(int socket, void* into, std::size_t size, int flags) {
  return pass(
      "recv", [&] { return ::recv(socket, into, size, flags); }, {static_cast<char*>(into), size}, Extent::Result);
}
ssize_t recvfrom(int socket, void* into, std::size_t size, int flags, sockaddr* peer, socklen_t* peer_size) {
  const socklen_t room = peer_size ? *peer_size : 0;
  const ssize_t count = pass(
      "recv", [&] { return ::recvfrom(socket, into, size, flags, peer, peer_size); }, {static_cast<char*>(into), size},
      Extent::Result);
  if (count >= 0) pass_with_size(0, peer, peer_size, room);
  return count;
}
ssize_t send(int socket, const void* bytes, std::size_t size, int flags) {
  return world::sendto(socket, bytes, size, flags, nullptr, 0);
}
ssize_t sendto(int socket, const void* bytes, std::size_t size, int flags, const sockaddr* peer, socklen_t peer_size) {
  const auto perform = [&] { return ::sendto(socket, bytes, size, flags, peer, peer_size); };
  if (socket == STDOUT_FILENO || socket == STDERR_FILENO) return give(socket, bytes, size, perform);
  return std::min(pass("send", perform), static_cast<std::int64_t>(size));
}

int clock_gettime(clockid_t clock, timespec* time) {
  return static_cast<int>(pass("time", [&] { return ::clock_gettime(clock, time); }, bytes_of(time)));
}
std::time_t time() {
  return pass("seconds", [] { return std::time(nullptr); });
}
clock_t times(tms* used) {
  return pass("times", [&] { return ::times(used); }, bytes_of(used));
}

pid_t getpid() { return static_cast<pid_t>(pass("getpid", ::getpid)); }

pid_t known_id_of(pid_t new_child) {
  if (new_child <= 0) return new_child;
  const auto known = static_cast<pid_t>(pass("child", [&] { return new_child; }));
  if (is_replay()) real_ids()[known] = new_child;
  return known;
}

pid_t real_id_of(pid_t child) { return is_replay() && real_ids().contains(child) ? real_ids()[child] : child; }

pid_t waitpid(pid_t selector, int* status, int flags) {
  const auto pid =
      static_cast<pid_t>(pass("waitpid", [&] { return ::waitpid(selector, status, flags); }, bytes_of(status)));
  if (is_replay() && pid > 0 && status && (WIFEXITED(*status) || WIFSIGNALED(*status))) await_real_child(pid);
  return pid;
}

int waitid(idtype_t kind, id_t id, siginfo_t* change, int flags) {
  return static_cast<int>(pass("waitid", [&] { return ::waitid(kind, id, change, flags); }, bytes_of(change)));
}

int kill(pid_t pid, int signal) {
  if (is_replay() && real_ids().contains(pid)) ::kill(real_ids()[pid], signal);
  return static_cast<int>(pass("kill", [&] { return ::kill(pid, signal); }));
}

void stop_recording_inputs() { active_journal = nullptr; }

}  // namespace skein::world
