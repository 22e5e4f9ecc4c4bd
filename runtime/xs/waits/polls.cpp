// poll, select, epoll_wait and the sleeps.
#include <sys/epoll.h>
#include <sys/select.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <ctime>

#include "runtime/xs/waits/parking.hpp"
#include "runtime/xs/waits/redirection.hpp"
#include "scheduler/core/waiting.hpp"

namespace skein::xs {
namespace {

Deadline after_milliseconds(int count) { return count < 0 ? std::nullopt : deadline_in(count / 1e3); }
double seconds_in(const timespec& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

timespec time_until(double deadline) {
  const double left = std::max(deadline - scheduler_time(), 0.0);
  return {static_cast<time_t>(left), static_cast<long>((left - std::floor(left)) * 1e9)};
}

int poll(pollfd* descriptors, nfds_t count, int milliseconds) {
  Activation* call = milliseconds != 0 ? parkable_call() : nullptr;
  return call ? poll_parked(*call, {descriptors, count}, after_milliseconds(milliseconds))
              : ::poll(descriptors, count, milliseconds);
}

int checked_poll(pollfd* descriptors, nfds_t count, int milliseconds, std::size_t /*size*/) {
  return xs::poll(descriptors, count, milliseconds);
}

int ppoll(pollfd* descriptors, nfds_t count, const timespec* limit, const sigset_t* mask) {
  Activation* call = mask ? nullptr : parkable_call();
  if (!call) return ::ppoll(descriptors, count, limit, mask);
  return poll_parked(*call, {descriptors, count}, limit ? deadline_in(seconds_in(*limit)) : std::nullopt);
}

int select(int count, fd_set* readers, fd_set* writers, fd_set* urgent, timeval* limit) {
  Activation* call = parkable_call();
  if (!call) return ::select(count, readers, writers, urgent, limit);
  std::vector<pollfd> descriptors;
  for (int number = 0; number < count; ++number) {
    // A set may be larger than FD_ISSET allows.
    const auto event = [&](const fd_set* set, int bit) {
      return set && reinterpret_cast<const U8*>(set)[number / 8] >> number % 8 & 1 ? bit : 0;
    };
    if (const int events = event(readers, POLLIN) | event(writers, POLLOUT) | event(urgent, POLLPRI))
      descriptors.push_back({number, static_cast<short>(events), 0});
  }
  const Deadline deadline = limit ? deadline_in(seconds_in({limit->tv_sec, limit->tv_usec * 1000})) : std::nullopt;
  const int ready = poll_parked(*call, descriptors, deadline);
  if (limit) {
    const timespec left = time_until(*deadline);
    *limit = {left.tv_sec, left.tv_nsec / 1000};
  }
  timeval none{};
  return ready < 0 ? ready : ::select(count, readers, writers, urgent, &none);
}

int epoll_wait(int set, epoll_event* events, int most, int milliseconds) {
  Activation* call = milliseconds != 0 ? parkable_call() : nullptr;
  if (!call) return ::epoll_wait(set, events, most, milliseconds);
  for (const Deadline deadline = after_milliseconds(milliseconds);;) {
    if (const int count = ::epoll_wait(set, events, most, 0)) return count;
    pollfd whole{set, POLLIN, 0};
    if (const int ready = poll_parked(*call, {&whole, 1}, deadline); ready <= 0) return ready;
  }
}

int nanosleep(const timespec* time, timespec* left) {
  Activation* call = parkable_call();
  if (!call) return ::nanosleep(time, left);
  const Deadline deadline = deadline_in(seconds_in(*time));
  const int result = poll_parked(*call, {}, deadline);
  if (result < 0 && left) *left = time_until(*deadline);
  return result;
}

int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
  if (flags || !parkable_call()) return ::clock_nanosleep(clock, flags, time, left);
  return xs::nanosleep(time, left) == 0 ? 0 : errno;
}

int usleep(useconds_t microseconds) {
  const timespec time{microseconds / 1'000'000, microseconds % 1'000'000 * 1000L};
  return xs::nanosleep(&time, nullptr);
}

unsigned sleep(unsigned seconds) {
  timespec time{seconds, 0};
  return xs::nanosleep(&time, &time) == 0 ? 0 : static_cast<unsigned>(time.tv_sec);
}

}  // namespace

std::span<const Replacement> polls_and_sleeps() {
  static const Replacement all[] = {
      {"poll", poll},
      {"__poll_chk", checked_poll},
      {"ppoll", ppoll},
      {"select", select},
      {"epoll_wait", epoll_wait},
      {"nanosleep", nanosleep},
      {"clock_nanosleep", clock_nanosleep},
      {"usleep", usleep},
      {"sleep", sleep},
  };
  return all;
}

}  // namespace skein::xs
