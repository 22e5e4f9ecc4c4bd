#include "runtime/io/terminal.hpp"

#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/io/descriptor.hpp"

namespace skein {
namespace {

// The master of a pseudo-terminal reports its slave's settings, but does not go by them.
bool is_master(int terminal) {
  unsigned index = 0;
  return ::ioctl(terminal, TIOCGPTN, &index) == 0;
}

}  // namespace

std::optional<RawMode> RawMode::of(int terminal) {
  termios settings{};
  if (::tcgetattr(terminal, &settings) != 0 || (settings.c_lflag & ICANON) || settings.c_cc[VMIN] == 1 ||
      is_master(terminal))
    return std::nullopt;
  return RawMode{settings.c_cc[VMIN], settings.c_cc[VTIME] / 10.0};
}

bool RawMode::is_met_by(std::size_t available, std::size_t size) const {
  return least == 0 ? available > 0 || seconds == 0 : available >= std::min(least, size);
}

// With no least count the time runs from the start. Otherwise it runs from each byte.
Wake RawMode::await_input(int terminal, std::size_t size) const {
  constexpr double polling_interval = 0.01;
  const Interest interest{terminal, Direction::Read};
  const bool is_announced = seconds > 0 || size >= least;
  double deadline = least == 0 ? scheduler_time() + seconds : never;
  for (std::size_t seen = 0;;) {
    const std::optional<std::size_t> available = available_input(terminal);
    if (!available || is_met_by(*available, size)) return Wake::Ready;
    if (std::exchange(seen, *available) < *available && seconds > 0) deadline = scheduler_time() + seconds;
    const double left = is_announced ? deadline - scheduler_time() : polling_interval;
    if (left <= 0) return Wake::Ready;
    const Wake wake = wait_for({&interest, 1}, left == never ? std::nullopt : std::optional(left));
    if (wake == Wake::Interrupted || wake == Wake::Closed) return wake;
  }
}

std::optional<std::size_t> available_input(int terminal) {
  pollfd request{terminal, POLLIN, 0};  // Asking also has the kernel pass on input that it was still holding.
  int count = 0;
  if (::poll(&request, 1, 0) > 0 && (request.revents & POLLHUP)) return std::nullopt;
  return ::ioctl(terminal, FIONREAD, &count) == 0 ? std::optional<std::size_t>(count) : std::nullopt;
}

bool is_in_background_of(int terminal) {
  const pid_t foreground = ::tcgetpgrp(terminal);
  return foreground > 0 && foreground != ::getpgrp() && !is_master(terminal);
}

bool await_sent_output(int terminal) {
  return !::isatty(terminal) || retry_until([&] {
    int unsent = 0;
    return ::ioctl(terminal, TIOCOUTQ, &unsent) != 0 || unsent == 0;
  });
}

}  // namespace skein
