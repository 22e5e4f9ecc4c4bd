#include "runtime/xs/waits/parking.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "runtime/io/descriptor.hpp"
#include "runtime/xs/turns.hpp"
#include "scheduler/core/input_journal.hpp"
#include "scheduler/core/shared_loop.hpp"

namespace skein::xs {
namespace {

constexpr Awaited a_library{"io", "a compiled module", Awaited::Source::World};

// The reactor has to be told before a descriptor is closed, and a library will not.
bool is_librarys(int descriptor) { return descriptor > STDERR_FILENO && !Descriptor::find(descriptor); }

// False if a signal or an unwind has ended it, or it is an event loop's and that has been roused.
bool park(Activation& activation, std::span<const pollfd> descriptors, Deadline deadline) {
  Thread& thread = Thread::current();
  std::uint64_t signals = 0;
  Wake wake = Wake::Interrupted;
  activation.leave_c();
  const bool is_undisturbed = completes([&] {
    Turn::claim(activation);
    if (deadline) thread.wake_at(*deadline);
    for (const pollfd& wanted : descriptors) {
      if (wanted.fd < 0) continue;
      if (wanted.events & POLLOUT) watch({wanted.fd, Direction::Write});
      if (wanted.events & POLLPRI) watch({wanted.fd, Direction::Urgent});
      if (wanted.events & POLLIN || !(wanted.events & (POLLOUT | POLLPRI))) watch({wanted.fd, Direction::Read});
    }
    thread.choice = 0;
    wake = thread.wait_without_handlers(a_library, signals);
  });
  if (!is_undisturbed) activation.defer_unwind();
  for (const pollfd& wanted : descriptors)
    if (wake != Wake::Closed && is_librarys(wanted.fd)) forget_descriptor(wanted.fd);
  activation.held_signals |= signals;
  activation.return_to_c();
  return is_undisturbed && !signals && thread.choice != SharedLoop::roused;
}

bool is_connection(int descriptor) {
  int type = 0, is_listening = 0;
  socklen_t size = sizeof type;
  return ::getsockopt(descriptor, SOL_SOCKET, SO_TYPE, &type, &size) == 0 && type == SOCK_STREAM &&
         ::getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &is_listening, &size) == 0 && !is_listening;
}

struct FailedWaits : Activation::Extra {
  unsigned count = 0;
};

// An event loop, and a library that works on a Perl handle, are first given the chance to return.
int abandon(Activation& activation, std::span<pollfd> descriptors) {
  const bool is_first = activation.extra<FailedWaits>().count++ == 0;
  for (const pollfd& wanted : descriptors)
    if ((!is_first || (descriptors.size() == 1 && is_librarys(wanted.fd))) && is_connection(wanted.fd))
      ::shutdown(wanted.fd, SHUT_RDWR);
  if (const int ready = ::poll(descriptors.data(), descriptors.size(), 0)) return ready;
  errno = is_first ? EINTR : ECANCELED;
  return -1;
}

}  // namespace

// A library's peers keep real time, and what they send is not recorded.
Activation* parkable_call() {
  Activation* activation = Activation::if_in_c();
  return activation && Thread::current().may_block && !active_journal && !is_time_virtual() ? activation : nullptr;
}

Deadline deadline_in(std::optional<double> seconds) {
  return seconds ? Deadline(scheduler_time() + *seconds) : std::nullopt;
}

int poll_parked(Activation& activation, std::span<pollfd> descriptors, Deadline deadline) noexcept {
  for (;;) {
    if (const int ready = descriptors.empty() ? 0 : ::poll(descriptors.data(), descriptors.size(), 0)) return ready;
    if (deadline && scheduler_time() >= *deadline) return 0;
    if (activation.has_deferred_unwind()) return abandon(activation, descriptors);
    if (!park(activation, descriptors, deadline) && !activation.has_deferred_unwind()) return errno = EINTR, -1;
  }
}

void pause_parked(Activation& activation, double seconds) noexcept { park(activation, {}, deadline_in(seconds)); }

}  // namespace skein::xs
