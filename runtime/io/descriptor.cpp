// System calls on a descriptor that never block the process.
#include "runtime/io/descriptor.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>

#include <climits>

#include "runtime/io/broken_pipe.hpp"
#include "runtime/io/state.hpp"
#include "scheduler/scheduler.hpp"
#include "scheduler/tenant.hpp"

namespace skein {
namespace {

// A handler that was installed without SA_RESTART must not make a call fail that would not have waited.
template <class SystemCall>
std::int64_t uninterrupted(SystemCall call) {
  std::int64_t result;
  do result = call();
  while (result < 0 && errno == EINTR);
  return result;
}

bool is_unsupported(int error) { return error == EOPNOTSUPP || error == ENOSYS || error == EINVAL; }

bool accept_wake(Wake wake) {
  switch (wake) {
    case Wake::Interrupted: return failed_with(EINTR);
    case Wake::Closed: return failed_with(EBADF);
    case Wake::TimedOut: return failed_with(EAGAIN);
    default: return true;
  }
}

// Waiting takes a few descriptors of its own. A program that opens many must not leave none for that.
void reserve_for_waiting(int highest_number) {
  constexpr int many = 16, needed = 8;
  Scheduler& scheduler = Tenant::current().scheduler;
  rlimit limit;
  if (highest_number < many || scheduler.reactor_if_any() || ::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  if (std::cmp_less(highest_number + needed, limit.rlim_cur)) scheduler.reactor();
}

Descriptor*& table_entry(int number) {
  auto& table = io_state().descriptors;
  const auto index = static_cast<std::size_t>(number);
  if (index >= table.size()) table.resize(index + 1);
  return table[index];
}

// poll(2) with no wait, which also counts the input that a transport holds.
std::int64_t poll_once(std::span<pollfd> descriptors) {
  std::int64_t ready = uninterrupted([&] { return ::poll(descriptors.data(), descriptors.size(), 0); });
  const auto& table = io_state().descriptors;
  for (pollfd& request : descriptors) {
    const Descriptor* known = static_cast<std::size_t>(request.fd) < table.size() ? table[request.fd] : nullptr;
    if (ready < 0 || !(request.events & POLLIN) || !known || !known->transport || !known->transport->is_readable())
      continue;
    ready += request.revents == 0;
    request.revents |= POLLIN;
  }
  return ready;
}

}  // namespace

Ref<Descriptor> Descriptor::adopt(int number, Type type) {
  if (number <= io_state().highest_system_descriptor) ::fcntl(number, F_SETFD, 0);
  reserve_for_waiting(number);
  // A handle still has this number if it was closed behind the handle's back, as POSIX::close does.
  if (table_entry(number)) forget_descriptor(number);
  Ref<Descriptor> descriptor = share(number);
  descriptor->type_ = type;
  descriptor->flags_epoch_ = 0;
  descriptor->transport = nullptr;
  return descriptor;
}

Ref<Descriptor> Descriptor::share(int number) {
  Descriptor*& entry = table_entry(number);
  Ref<Descriptor> descriptor = entry ? Ref<Descriptor>(entry) : make<Descriptor>(number);
  entry = descriptor.get();
  ++descriptor->users_;
  return descriptor;
}

void Descriptor::abandon() {
  if (--users_ == 0) table_entry(std::exchange(number_, -1)) = nullptr;
}

bool Descriptor::close() {
  const int number = number_;
  if (users_ == 1 && transport) std::exchange(transport, nullptr)->finish();
  abandon();
  if (users_ > 0) {
    wake_waiters();
    return true;
  }
  forget_descriptor(number);
  return ::close(number) == 0 || errno == EINTR || failed_with(errno);
}

bool Descriptor::redirect_to(const Descriptor& other) {
  if (other.number_ == number_) return true;
  forget_descriptor(number_);
  transport = other.transport ? other.transport->copy_for(*this) : nullptr;
  type_ = other.type_;
  flags_epoch_ = 0;
  supports_nowait_ = true;
  awaits_input_ = has_abandoned_output = false;
  return succeeded(::dup2(other.number_, number_));
}

Descriptor::Type Descriptor::classify() {
  struct stat status;
  if (::fstat(number_, &status) != 0) return Type::File;  // Let the real call report it.
  if (S_ISFIFO(status.st_mode)) return type_ = Type::Pipe;
  if (S_ISSOCK(status.st_mode)) return type_ = Type::Socket;
  if (S_ISCHR(status.st_mode)) return type_ = ::isatty(number_) ? Type::Terminal : Type::Device;
  // Descriptors such as an eventfd have no file type at all.
  return type_ = (status.st_mode & S_IFMT) ? Type::File : Type::Device;
}

bool Descriptor::is_nonblocking() {
  const std::uint32_t epoch = io_state().flags_epoch;
  if (flags_epoch_ != epoch) {
    const int flags = ::fcntl(number_, F_GETFL);
    is_nonblocking_ = flags >= 0 && (flags & O_NONBLOCK);
    flags_epoch_ = epoch;
  }
  return is_nonblocking_;
}

bool Descriptor::is_ready(Direction direction) const {
  pollfd request{number_, direction == Direction::Read ? short{POLLIN} : short{POLLOUT}, 0};
  return number_ < 0 || uninterrupted([&] { return ::poll(&request, 1, 0); }) != 0;
}

std::int64_t Descriptor::not_ready() {
  if (!is_nonblocking()) return would_block;
  failed_with(EAGAIN);
  return failed;
}

std::int64_t Descriptor::outcome_of(std::int64_t result) {
  if (result >= 0) return result;
  if (errno == EAGAIN) return not_ready();
  // POSIX::dup2 can put another kind of file under a handle.
  if (errno == ENOTSOCK) type_ = Type::Unknown;
  failed_with(errno);
  return failed;
}

std::int64_t Descriptor::read(char* into, std::size_t size) {
  awaits_input_ = false;
  if (transport) return outcome_of(transport->read(into, size));
  if (type() == Type::Socket) {
    const std::int64_t result = ::recv(number_, into, size, MSG_DONTWAIT);
    if (result >= 0 || errno != ENOTSOCK) return outcome_of(result);
    type_ = Type::Unknown;
  }
  if (type() == Type::Pipe && supports_nowait_) {
    const iovec piece{into, size};
    const std::int64_t result = ::preadv2(number_, &piece, 1, -1, RWF_NOWAIT);
    if (result >= 0 || !is_unsupported(errno)) return outcome_of(result);
    supports_nowait_ = false;
  }
  if (size > 0 && may_wait() && !is_nonblocking() && !is_ready(Direction::Read)) return would_block;
  return outcome_of(uninterrupted([&] { return ::read(number_, into, size); }));
}

std::int64_t Descriptor::write(std::string_view bytes) {
  if (transport) return outcome_of(transport->write(bytes));
  if (type() == Type::Socket) {
    const std::int64_t result = ::send(number_, bytes.data(), bytes.size(), MSG_DONTWAIT | quiet_send_flag());
    if (result >= 0 || errno != ENOTSOCK) return outcome_of(result);
    type_ = Type::Unknown;
  }
  if (type() == Type::Pipe && supports_nowait_) {
    const iovec piece{const_cast<char*>(bytes.data()), bytes.size()};
    const std::int64_t result = write_to_pipe([&] { return ::pwritev2(number_, &piece, 1, -1, RWF_NOWAIT); });
    if (result >= 0 || !is_unsupported(errno)) return outcome_of(result);
    supports_nowait_ = false;
  }
  if ((type() == Type::Pipe || type() == Type::Terminal) && !is_nonblocking()) {
    if (!is_ready(Direction::Write)) return would_block;
    bytes = bytes.substr(0, PIPE_BUF);  // All that "writable" promises.
  }
  const auto write = [&] { return uninterrupted([&] { return ::write(number_, bytes.data(), bytes.size()); }); };
  return outcome_of(type() == Type::Pipe ? write_to_pipe(write) : write());
}

Wake Descriptor::wait(Direction direction, Call* call) {
  const Interest interest{number_, transport ? transport->awaited(direction) : direction};
  const std::optional<double> timeout = direction == Direction::Read ? receive_timeout : send_timeout;
  if (timeout == 0.0) {
    accept_wake(Wake::TimedOut);
    return Wake::TimedOut;
  }
  awaits_input_ |= direction == Direction::Read;
  Thread::current().wait_in(waiters_);
  if (call && !timeout) {
    park_until_ready(*call, interest);
    return Wake::None;
  }
  const Ref<Descriptor> kept(this);
  Wake wake = wait_for({&interest, 1}, timeout);
  if (number_ < 0) wake = Wake::Closed;
  return accept_wake(wake) ? Wake::Ready : wake;
}

bool resume_system_call() { return accept_wake(take_wake()); }

bool retry_until(const std::function<bool()>& is_over) {
  constexpr double first_pause = 0.001, longest_pause = 0.02;
  for (double pause = first_pause; !is_over(); pause = std::min(2 * pause, longest_pause))
    if (wait_for({}, pause) == Wake::Interrupted) return failed_with(EINTR);
  return true;
}

int poll_descriptors(std::span<pollfd> descriptors, double& seconds) {
  std::vector<Interest> interests;
  for (;;) {
    const std::int64_t ready = poll_once(descriptors);
    if (!succeeded(ready)) return -1;
    if (ready > 0 || seconds == 0) return static_cast<int>(ready);

    interests.clear();
    for (const pollfd& request : descriptors) {
      if (request.fd < 0) continue;
      if (request.events & (POLLIN | POLLRDNORM)) interests.push_back({request.fd, Direction::Read});
      if (request.events & (POLLOUT | POLLWRNORM)) interests.push_back({request.fd, Direction::Write});
      if (request.events & (POLLPRI | POLLRDBAND)) interests.push_back({request.fd, Direction::Urgent});
    }
    const double start = scheduler_time();
    const Wake wake = wait_for(interests, seconds < 0 ? std::nullopt : std::optional(seconds));
    if (seconds > 0) seconds = std::max(0.0, seconds - (scheduler_time() - start));
    if (wake == Wake::TimedOut) seconds = 0;
    else if (!accept_wake(wake)) return -1;
  }
}

}  // namespace skein
