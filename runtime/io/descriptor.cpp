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

#include "runtime/io/blocking_limit.hpp"
#include "runtime/io/broken_pipe.hpp"
#include "runtime/io/file_locks.hpp"
#include "runtime/io/state.hpp"
#include "runtime/io/terminal.hpp"
#include "runtime/os/signal_actions.hpp"
#include "runtime/os/signals.hpp"
#include "runtime/os/surroundings.hpp"
#include "runtime/os/time.hpp"
#include "runtime/os/world.hpp"
#include "scheduler/core/reactor.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "scheduler/reactor/private_descriptors.hpp"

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

constexpr Awaited a_handle{"io", "a handle", Awaited::Source::World};

Scheduler& scheduler() { return Tenant::current().scheduler; }

// Ends a thread's part in any conversation as its wait ends, however that is.
struct Listening {
  ~Listening() { Conversation::stop_listening(); }
};

void relay() {
  if (Reactor* reactor = scheduler().reactor_if_any()) reactor->relay(Thread::current());
}

bool is_unsupported(int error) { return error == EOPNOTSUPP || error == ENOSYS || error == EINVAL; }

bool accept_wake(Wake wake) {
  switch (wake) {
    case Wake::Interrupted: return restarts_interrupted_call() || failed_with(EINTR);
    case Wake::Closed: return failed_with(EBADF);
    case Wake::TimedOut: return failed_with(EAGAIN);
    default: return true;
  }
}

// Waiting takes a few descriptors of its own. A program that opens many must not leave none for that.
void reserve_for_waiting(int highest_number) {
  constexpr int many = 16, needed = 8;
  rlimit limit;
  if (highest_number < many || scheduler().reactor_if_any() || ::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  if (std::cmp_less(highest_number + needed, limit.rlim_cur)) scheduler().reactor();
}

Descriptor*& table_entry(int number) {
  auto& table = io_state().descriptors;
  const auto index = static_cast<std::size_t>(number);
  if (index >= table.size()) table.resize(index + 1);
  return table[index];
}

// poll(2) with no wait, which also counts the input that a transport holds.
std::int64_t poll_once(std::span<pollfd> descriptors) {
  std::int64_t ready = uninterrupted([&] { return world::poll(descriptors.data(), descriptors.size(), 0); });
  for (pollfd& request : descriptors) {
    const Descriptor* known = Descriptor::find(request.fd);
    if (ready < 0 || !(request.events & POLLIN) || !known || !known->transport || !known->transport->is_readable())
      continue;
    ready += request.revents == 0;
    request.revents |= POLLIN;
  }
  return ready;
}

Conversation* conversation_behind(const pollfd& request) {
  const Descriptor* known = request.events & (POLLIN | POLLRDNORM) ? Descriptor::find(request.fd) : nullptr;
  return known ? known->conversation_if_any() : nullptr;
}

}  // namespace

Descriptor* Descriptor::find(int number) {
  const auto& table = io_state().descriptors;
  return static_cast<std::size_t>(number) < table.size() ? table[number] : nullptr;
}

Ref<Descriptor> Descriptor::adopt(int number, Type type) {
  if (number <= io_state().highest_system_descriptor) ::fcntl(number, F_SETFD, 0);
  unmark_private(number);  // Another OS thread may have taken it for one that it was opening just then.
  reserve_for_waiting(number);
  // A handle still has this number if it was closed behind the handle's back, as POSIX::close does.
  if (Descriptor* stale = find(number)) stale->forget_file();
  Ref<Descriptor> descriptor = share(number);
  descriptor->type_ = type;
  descriptor->sharing_epoch_ = io_state().sharing_epoch;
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
    wake_all(lined_up_, Wake::Ready);
    return true;
  }
  surroundings().claim_descriptor(number);
  release_record_locks(number);
  forget_descriptor(number);
  return ::close(number) == 0 || errno == EINTR || failed_with(errno);
}

bool Descriptor::redirect_to(const Descriptor& other) {
  if (other.number_ == number_) return true;
  surroundings().claim_descriptor(number_);
  release_record_locks(number_);
  forget_file();
  type_ = other.type_;
  conversation_ = other.conversation_;
  if (other.transport) transport = other.transport->copy_for(*this);
  return succeeded(::dup2(other.number_, number_));
}

void Descriptor::forget_file() {
  forget_descriptor(number_);
  transport = nullptr;
  conversation_ = nullptr;
  type_ = Type::Unknown;
  settings_ = {};
  sharing_epoch_ = 0;
  supports_nowait_ = true;
  awaits_input_ = has_abandoned_output = false;
}

Descriptor::Type Descriptor::classify() {
  struct stat status;
  if (world::fstat(number_, &status) != 0) return Type::File;  // Let the real call report it.
  if (S_ISFIFO(status.st_mode)) return type_ = Type::Pipe;
  if (S_ISSOCK(status.st_mode)) return type_ = Type::Socket;
  if (S_ISCHR(status.st_mode)) return type_ = world::isatty(number_) ? Type::Terminal : Type::Device;
  // Descriptors such as an eventfd have no file type at all.
  return type_ = (status.st_mode & S_IFMT) ? Type::File : Type::Device;
}

void Descriptor::note_copy_of(Descriptor* original) {
  sharing_epoch_ = original ? original->sharing_epoch_ : 0;
  if (!original || original->type() != Type::Socket) return;
  conversation_ = original->conversation();
  if (original->transport) transport = original->transport->copy_for(*this);
}

Descriptor::Settings& Descriptor::settings() {
  const IoState& state = io_state();
  if (settings_.epoch != state.flags_epoch || sharing_epoch_ != state.sharing_epoch) settings_ = {state.flags_epoch};
  return settings_;
}

bool Descriptor::is_nonblocking() {
  std::optional<bool>& known = settings().is_nonblocking;
  if (!known) {
    const int flags = ::fcntl(number_, F_GETFL);
    known = flags >= 0 && (flags & O_NONBLOCK);
  }
  return *known;
}

// The system never sees a call wait, so its timeouts have to be kept to here.
std::optional<double> Descriptor::time_limit(Direction direction) {
  const bool is_read = direction == Direction::Read;
  if (!is_read && patience) return patience;
  if (type() != Type::Socket) return std::nullopt;
  std::optional<double>& known = is_read ? settings().receive_timeout : settings().send_timeout;
  if (!known) {
    timeval limit{};
    socklen_t size = sizeof limit;
    world::getsockopt(number_, SOL_SOCKET, is_read ? SO_RCVTIMEO : SO_SNDTIMEO, &limit, &size);
    known = to_seconds(limit);
  }
  return *known > 0 ? known : std::nullopt;
}

Conversation& Descriptor::conversation() {
  if (!conversation_) conversation_ = make<Conversation>();
  return *conversation_;
}

// No SIGPIPE is raised, which would end the program before it could say what had gone wrong.
bool Descriptor::begin_sending() {
  conversation().note_write(number_);
  return !conversation_->is_cut_off() || failed_with(EPIPE);
}

bool Descriptor::is_ready(Direction direction) const {
  pollfd request{number_, direction == Direction::Read ? short{POLLIN} : short{POLLOUT}, 0};
  return number_ < 0 || uninterrupted([&] { return world::poll(&request, 1, 0); }) != 0;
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
  if (errno == EPIPE && !transport) note_broken_pipe();
  return failed;
}

std::int64_t Descriptor::outcome_of_receiving(std::int64_t result) {
  if (result > 0 && conversation_) conversation_->note_input(number_);
  return outcome_of(result);
}

template <class SystemCall>
std::int64_t Descriptor::briefly(SystemCall call) {
  const BlockingLimit limit;
  const std::int64_t result = call();
  was_cut_short_ = result < 0 && errno == EINTR;
  return was_cut_short_ ? would_block : outcome_of(result);
}

std::int64_t Descriptor::read(char* into, std::size_t size) {
  awaits_input_ = false;
  if (is_cut_off()) return 0;
  if (transport) return outcome_of_receiving(transport->read(into, size));
  if (size > 0 && type() == Type::Socket) {
    const std::int64_t result = world::recv(number_, into, size, MSG_DONTWAIT);
    if (result >= 0 || errno != ENOTSOCK) return outcome_of_receiving(result);
    type_ = Type::Unknown;
  }
  if (size > 0 && type() == Type::Pipe) return read_pipe(into, size);
  if (size > 0 && may_wait() && !is_nonblocking()) {
    if (type() == Type::Terminal) return read_terminal(into, size);
    if (!is_ready(Direction::Read)) return would_block;
  }
  return outcome_of(uninterrupted([&] { return world::read(number_, into, size); }));
}

// A FIFO that has never had a writer is at its end, though poll(2) does not call it readable. vmsplice(2) sees that,
// but would write to an end that is open for writing too.
std::int64_t Descriptor::read_pipe(char* into, std::size_t size) {
  const iovec piece{into, size};
  if (supports_nowait_) {
    const std::int64_t result = world::preadv2(number_, &piece, 1, -1, RWF_NOWAIT);
    if (result >= 0 || !is_unsupported(errno)) return outcome_of(result);
    supports_nowait_ = false;
  }
  const int flags = ::fcntl(number_, F_GETFL);
  if ((flags & O_ACCMODE) == O_RDONLY) {
    const std::int64_t result = world::vmsplice(number_, &piece, 1, SPLICE_F_NONBLOCK);
    if (result >= 0 || errno == EAGAIN) return outcome_of(result);
  }
  if ((flags & O_ACCMODE) != O_WRONLY && !is_ready(Direction::Read) && !(flags & O_NONBLOCK)) return would_block;
  return briefly([&] { return world::read(number_, into, size); });
}

std::int64_t Descriptor::read_terminal(char* into, std::size_t size) {
  const bool is_due = std::exchange(is_terminal_read_due_, false);
  if (!is_in_background_of(number_)) {
    const std::optional<RawMode> mode = RawMode::of(number_);
    if (!mode && !is_ready(Direction::Read)) return would_block;
    if (const std::optional<std::size_t> available = mode ? available_input(number_) : std::nullopt) {
      if (!is_due && !mode->is_met_by(*available, size)) {
        terminal_request_ = size;
        return would_block;
      }
      if (*available == 0) return 0;
      size = std::min(size, *available);
    }
  }
  return briefly([&] { return world::read(number_, into, size); });
}

std::int64_t Descriptor::write(std::string_view bytes) {
  if (type() == Type::Socket && !begin_sending()) return failed;
  if (transport) return outcome_of(transport->write(bytes));
  if (type() == Type::Socket) {
    const std::int64_t result = world::send(number_, bytes.data(), bytes.size(), MSG_DONTWAIT | quiet_send_flag());
    if (result >= 0 || errno != ENOTSOCK) return outcome_of(result);
    type_ = Type::Unknown;
  }
  if (type() == Type::Pipe && supports_nowait_) {
    const iovec piece{const_cast<char*>(bytes.data()), bytes.size()};
    const std::int64_t result = write_to_pipe([&] { return world::pwritev2(number_, &piece, 1, -1, RWF_NOWAIT); });
    if (result >= 0 || !is_unsupported(errno)) return outcome_of(result);
    supports_nowait_ = false;
  }
  const auto plainly = [&] { return world::write(number_, bytes.data(), bytes.size()); };
  const auto write = [&] { return type() == Type::Pipe ? write_to_pipe(plainly) : plainly(); };
  if ((type() != Type::Pipe && type() != Type::Terminal) || bytes.empty() || is_nonblocking())
    return outcome_of(uninterrupted(write));
  if (!is_ready(Direction::Write)) return would_block;
  bytes = bytes.substr(0, PIPE_BUF);  // All that "writable" promises of a pipe.
  return briefly(write);
}

void Descriptor::wake_readers() {
  wake_waiters();
  if (!lined_up_.empty()) scheduler().reactor().stir(number_);
}

void Descriptor::join_waiters(Interest interest, std::uint64_t need) {
  Thread& thread = Thread::current();
  const bool is_alike = need != unstated_need && !transport && can_be_watched(number_);
  WaitQueue* const line = is_alike ? scheduler().reactor().line_for(number_, need) : nullptr;
  if (line) thread.wait_in(*line);
  else watch(interest);
  thread.wait_in(line ? lined_up_ : waiters_);
}

Wake Descriptor::wait_for_readiness(Interest interest, std::optional<double> seconds, std::uint64_t need) {
  const double deadline = seconds ? scheduler_time() + *seconds : never;
  if (seconds) Thread::current().wake_at(deadline);
  join_waiters(interest, need);
  const Wake wake = Thread::current().wait(a_handle);
  relay();
  return wake == Wake::TimedOut && scheduler_time() < deadline ? Wake::Ready : wake;
}

Wake Descriptor::wait(Direction direction, Call* call, std::uint64_t need) {
  constexpr double pause_when_cut_short = 0.01;
  const Interest interest{number_, transport ? transport->awaited(direction) : direction};
  const bool is_pause = std::exchange(was_cut_short_, false);
  const std::size_t terminal_request = std::exchange(terminal_request_, 0);
  const std::optional<double> limit = time_limit(direction);
  if (limit == 0.0) {
    accept_wake(Wake::TimedOut);
    return Wake::TimedOut;
  }
  if (direction == Direction::Read) {
    if (is_cut_off()) {
      failed_with(ECONNRESET);
      return Wake::Closed;
    }
    if (conversation_) {
      conversation_->check_turn(number_);
      conversation_->listen();
    }
    awaits_input_ = true;
  }
  if (call && !limit && !is_pause && !terminal_request && Thread::current().may_block) {
    join_waiters(interest, need);
    Thread::current().park(*call, a_handle);
    return Wake::None;
  }
  const Ref<Descriptor> kept(this);
  const Listening listening;
  Wake wake = Wake::Ready;
  if (const std::optional<RawMode> mode = terminal_request ? RawMode::of(number_) : std::nullopt) {
    wake = mode->await_input(number_, terminal_request);
    is_terminal_read_due_ = wake == Wake::Ready;
  } else {
    wake = wait_for_readiness(interest, is_pause ? pause_when_cut_short : limit, need);
  }
  if (is_pause && wake == Wake::TimedOut) wake = Wake::Ready;
  if (number_ < 0) wake = Wake::Closed;
  return accept_wake(wake) ? Wake::Ready : wake;
}

Wake resume_waiting() {
  if (!Thread::current().is_woken()) return Wake::None;
  Conversation::stop_listening();
  relay();
  return take_wake();
}

bool resume_system_call() { return accept_wake(resume_waiting()); }

bool retry_until(const std::function<bool()>& is_over, std::optional<double> seconds) {
  constexpr double first_pause = 0.001, longest_pause = 0.02;
  const double deadline = seconds ? scheduler_time() + *seconds : never;
  for (double pause = first_pause; !is_over(); pause = std::min(2 * pause, longest_pause)) {
    if (scheduler_time() >= deadline) return failed_with(EAGAIN);
    if (wait_for({}, pause) == Wake::Interrupted && !restarts_interrupted_call()) return failed_with(EINTR);
  }
  return true;
}

int poll_descriptors(std::span<pollfd> descriptors, double& seconds) {
  give_way_if_due();
  std::vector<Interest> interests;
  for (;;) {
    for (const pollfd& request : descriptors)
      if (Conversation* conversation = seconds == 0 ? nullptr : conversation_behind(request))
        conversation->check_turn(request.fd);
    const std::int64_t ready = poll_once(descriptors);
    if (!succeeded(ready)) return -1;
    if (ready > 0 || seconds == 0) return static_cast<int>(ready);

    interests.clear();
    const Listening listening;
    for (const pollfd& request : descriptors) {
      if (request.fd < 0) continue;
      if (Conversation* conversation = conversation_behind(request)) conversation->listen();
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
