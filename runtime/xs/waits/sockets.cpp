// Blocking calls on sockets and pipes, and name look-ups.
#include <fcntl.h>
#include <netdb.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

#include "runtime/os/background.hpp"
#include "runtime/xs/turns.hpp"
#include "runtime/xs/waits/parking.hpp"
#include "runtime/xs/waits/redirection.hpp"

namespace skein::xs {
namespace {

bool is_blocking(int descriptor) { return !(::fcntl(descriptor, F_GETFL) & O_NONBLOCK); }

// False, with errno set, if a signal or the socket's own timeout has ended the wait.
bool await(Activation& call, int descriptor, short event) {
  timeval limit{};
  socklen_t size = sizeof limit;
  ::getsockopt(descriptor, SOL_SOCKET, event == POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO, &limit, &size);
  const double seconds = static_cast<double>(limit.tv_sec) + static_cast<double>(limit.tv_usec) / 1e6;
  pollfd wanted{descriptor, event, 0};
  const int ready = poll_parked(call, {&wanted, 1}, seconds > 0 ? deadline_in(seconds) : std::nullopt);
  if (ready == 0) errno = EAGAIN;
  return ready > 0;
}

// Before a call that takes whatever input there is.
bool has_input(int descriptor) {
  Activation* call = parkable_call();
  pollfd wanted{descriptor, POLLIN, 0};
  return !call || descriptor < 0 || ::poll(&wanted, 1, 0) != 0 || !is_blocking(descriptor) ||
         await(*call, descriptor, POLLIN);
}

// Repeats `step`, which does not wait, until it has dealt with all the parts, or with some if `is_whole` is false.
template <class Step>
ssize_t transfer(Activation& call, int descriptor, short event, std::span<iovec> given, bool is_whole,
                 const Step& step) {
  std::vector<iovec> copy;
  std::span<iovec> parts = given;
  for (ssize_t done = 0;;) {
    ssize_t count = step(parts, done > 0);
    if (count < 0 && errno == EAGAIN) {
      if (!is_blocking(descriptor)) errno = EAGAIN;
      else if (await(call, descriptor, event)) continue;
    }
    if (count <= 0) return done > 0 ? done : count;
    done += count;
    for (; !parts.empty() && std::cmp_greater_equal(count, parts[0].iov_len); parts = parts.subspan(1))
      count -= static_cast<ssize_t>(parts[0].iov_len);
    if (parts.empty() || !is_whole) return done;
    parts = copy = std::vector(parts.begin(), parts.end());
    parts[0] = {static_cast<char*>(parts[0].iov_base) + count, parts[0].iov_len - count};
  }
}

ssize_t receive_message(int socket, msghdr* message, int flags) {
  Activation* call = flags & MSG_DONTWAIT ? nullptr : parkable_call();
  if (!call) return ::recvmsg(socket, message, flags);
  const bool is_whole = flags & MSG_WAITALL && !(flags & MSG_PEEK);
  return transfer(*call, socket, POLLIN, {message->msg_iov, message->msg_iovlen}, is_whole,
                  [&](std::span<iovec> parts, bool is_rest) {
                    msghdr rest{nullptr, 0, parts.data(), parts.size(), nullptr, 0, 0};
                    return ::recvmsg(socket, is_rest ? &rest : message, flags | MSG_DONTWAIT);
                  });
}

// It may be Skein that has shut the socket down.
ssize_t send_message(int socket, const msghdr* message, int flags) {
  Activation* call = flags & MSG_DONTWAIT ? nullptr : parkable_call();
  if (!call) return ::sendmsg(socket, message, flags);
  return transfer(*call, socket, POLLOUT, {message->msg_iov, message->msg_iovlen}, true,
                  [&](std::span<iovec> parts, bool is_rest) {
                    const msghdr rest{nullptr, 0, parts.data(), parts.size(), nullptr, 0, 0};
                    return ::sendmsg(socket, is_rest ? &rest : message,
                                     flags | MSG_DONTWAIT | (call->has_deferred_unwind() ? MSG_NOSIGNAL : 0));
                  });
}

ssize_t recvfrom(int socket, void* into, std::size_t size, int flags, sockaddr* sender, socklen_t* sender_size) {
  iovec part{into, size};
  msghdr message{sender, sender ? *sender_size : 0, &part, 1, nullptr, 0, 0};
  const ssize_t count = receive_message(socket, &message, flags);
  if (count >= 0 && sender) *sender_size = message.msg_namelen;
  return count;
}

ssize_t sendto(int socket, const void* bytes, std::size_t size, int flags, const sockaddr* peer, socklen_t peer_size) {
  iovec part{const_cast<void*>(bytes), size};
  const msghdr message{const_cast<sockaddr*>(peer), peer_size, &part, 1, nullptr, 0, 0};
  return send_message(socket, &message, flags);
}

ssize_t recv(int socket, void* into, std::size_t size, int flags) {
  return xs::recvfrom(socket, into, size, flags, nullptr, nullptr);
}
ssize_t send(int socket, const void* bytes, std::size_t size, int flags) {
  return xs::sendto(socket, bytes, size, flags, nullptr, 0);
}
ssize_t read(int descriptor, void* into, std::size_t size) {
  return size == 0 || has_input(descriptor) ? ::read(descriptor, into, size) : -1;
}
ssize_t readv(int descriptor, const iovec* parts, int count) {
  return has_input(descriptor) ? ::readv(descriptor, parts, count) : -1;
}

// What _FORTIFY_SOURCE makes of them.
ssize_t checked_read(int descriptor, void* into, std::size_t size, std::size_t room) {
  if (size > room) std::abort();
  return read(descriptor, into, size);
}

ssize_t checked_recv(int socket, void* into, std::size_t size, std::size_t room, int flags) {
  if (size > room) std::abort();
  return recv(socket, into, size, flags);
}

// A pipe that is ready takes PIPE_BUF bytes without blocking.
ssize_t writev(int descriptor, const iovec* given, int count) {
  Activation* call = parkable_call();
  struct stat status{};
  if (!call || count < 1 || ::fstat(descriptor, &status) != 0 ||
      !(S_ISSOCK(status.st_mode) || S_ISFIFO(status.st_mode)) || !is_blocking(descriptor))
    return ::writev(descriptor, given, count);
  const msghdr message{nullptr, 0, const_cast<iovec*>(given), static_cast<std::size_t>(count), nullptr, 0, 0};
  if (S_ISSOCK(status.st_mode)) return send_message(descriptor, &message, 0);
  return transfer(*call, descriptor, POLLOUT, {message.msg_iov, message.msg_iovlen}, true,
                  [&](std::span<iovec> parts, bool /*is_rest*/) {
                    std::string piece;
                    for (const iovec& part : parts)
                      piece.append(static_cast<char*>(part.iov_base), std::min(part.iov_len, PIPE_BUF - piece.size()));
                    pollfd wanted{descriptor, POLLOUT, 0};
                    return ::poll(&wanted, 1, 0) != 0 ? ::write(descriptor, piece.data(), piece.size())
                                                      : (errno = EAGAIN, -1);
                  });
}

ssize_t write(int descriptor, const void* bytes, std::size_t size) {
  const iovec part{const_cast<void*>(bytes), size};
  return parkable_call() ? xs::writev(descriptor, &part, 1) : ::write(descriptor, bytes, size);
}

int accept4(int socket, sockaddr* peer, socklen_t* size, int flags) {
  return has_input(socket) ? ::accept4(socket, peer, size, flags) : -1;
}
int accept(int socket, sockaddr* peer, socklen_t* size) { return xs::accept4(socket, peer, size, 0); }

int socket(int domain, int type, int protocol) {
  if (Activation* call = Activation::if_in_c()) Turn::note_connection(*call);
  return ::socket(domain, type, protocol);
}

// A Unix socket whose listener is behind says EAGAIN, and has nothing to wait on.
int connect(int socket, const sockaddr* peer, socklen_t size) {
  constexpr double retry_interval = 0.005;
  Activation* call = parkable_call();
  if (!call || !is_blocking(socket)) return ::connect(socket, peer, size);
  const int flags = ::fcntl(socket, F_GETFL);
  int error = 0;
  do {
    ::fcntl(socket, F_SETFL, flags | O_NONBLOCK);
    error = ::connect(socket, peer, size) == 0 ? 0 : errno;
    ::fcntl(socket, F_SETFL, flags);
  } while (error == EAGAIN && (poll_parked(*call, {}, deadline_in(retry_interval)) == 0 || (error = errno) == 0));
  socklen_t error_size = sizeof error;
  if (error == EINPROGRESS && await(*call, socket, POLLOUT))
    ::getsockopt(socket, SOL_SOCKET, SO_ERROR, &error, &error_size);
  else if (error == EINPROGRESS && errno != EAGAIN) error = errno;
  return error ? errno = error, -1 : 0;
}

// It outlives a thread that gives up waiting.
struct LookUp {
  ~LookUp() { ::freeaddrinfo(found); }

  std::optional<std::string> host, service;
  std::optional<addrinfo> hints;
  addrinfo* found = nullptr;
  int result = 0;
};

int getaddrinfo(const char* host, const char* service, const addrinfo* hints, addrinfo** found) {
  Activation* call = host ? parkable_call() : nullptr;
  if (!call) return ::getaddrinfo(host, service, hints, found);
  addrinfo numeric = hints ? *hints : addrinfo{};
  numeric.ai_flags |= AI_NUMERICHOST;
  if (::getaddrinfo(host, service, &numeric, found) == 0) return 0;
  const auto job = std::make_shared<LookUp>();
  job->host = host;
  if (service) job->service = service;
  if (hints) job->hints = *hints;
  call->leave_c();
  const bool is_done = !call->has_deferred_unwind() && completes([&] {
    Turn::claim(*call);
    run_in_background([job] {
      job->result = ::getaddrinfo(job->host->c_str(), job->service ? job->service->c_str() : nullptr,
                                  job->hints ? &*job->hints : nullptr, &job->found);
    });
  });
  if (!is_done) call->defer_unwind();
  call->return_to_c();
  if (!is_done) return EAI_FAIL;
  *found = std::exchange(job->found, nullptr);
  return job->result;
}

}  // namespace

std::span<const Replacement> socket_calls() {
  static const Replacement all[] = {
      {"read", read},
      {"__read_chk", checked_read},
      {"readv", readv},
      {"recv", recv},
      {"__recv_chk", checked_recv},
      {"recvfrom", recvfrom},
      {"recvmsg", receive_message},
      {"write", write},
      {"writev", writev},
      {"send", send},
      {"sendto", sendto},
      {"sendmsg", send_message},
      {"accept", accept},
      {"accept4", accept4},
      {"socket", socket},
      {"connect", connect},
      {"getaddrinfo", getaddrinfo},
  };
  return all;
}

}  // namespace skein::xs
