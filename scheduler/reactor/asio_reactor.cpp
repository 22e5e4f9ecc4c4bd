// This folder implements scheduler/core/reactor.hpp, and keeps its own descriptors out of the program's way.
//
// Asio is the one place where the scheduler waits and polls. It would set O_NONBLOCK on a descriptor that it waits for,
// and the shell and every child share that flag. So the program's descriptors go in an epoll set of our own, which is
// read only when Asio says that it has something.
#include "scheduler/core/reactor.hpp"

#include <fcntl.h>
#include <sys/epoll.h>

#include <algorithm>
#include <atomic>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <optional>

#include "scheduler/reactor/descriptor_claim.hpp"
#include "scheduler/reactor/private_descriptors.hpp"

namespace skein {
namespace {

namespace asio = boost::asio;
using Executor = asio::io_context::executor_type;
using Clock = std::chrono::steady_clock;
using Error = boost::system::error_code;

constexpr std::array<std::uint32_t, 3> events_by_direction{EPOLLIN | EPOLLRDHUP, EPOLLOUT, EPOLLPRI};
constexpr double longest_wait = 86'400;

// With the descriptor, this is the `choice` of a thread that was woken from a line.
constexpr std::uint32_t from_line = std::uint32_t{1} << 31;

// Signals wait while Asio's descriptors are being replaced: its handler would write to the wrong pipe, or to none.
class SignalsHeld {
 public:
  SignalsHeld() {
    sigset_t all;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, &previous_);
  }
  ~SignalsHeld() { ::pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;

 private:
  sigset_t previous_;
};

std::atomic<bool> signal_has_arrived = false;
std::atomic<void (*)(int)> asio_signal_handler = nullptr;

// Asio's handler only writes to a pipe. This also has a running thread come and look, before its next op.
void note_signal(int signal) {
  asio_signal_handler.load()(signal);
  signal_has_arrived = true;
  if (running_heap) machine().request_async_check();
}

}  // namespace

struct Reactor::Loop {
  struct Line {
    WaitQueue queue;
    std::uint64_t need = 0;
    bool is_dry = false;  // A thread has joined it since there was last more to read.
  };
  struct Watched {
    void wake_lines(int descriptor) {
      for (Line& line : lines) {
        if (line.is_dry || line.queue.empty()) continue;
        Thread& first = line.queue.front().thread;
        first.choice = from_line | descriptor;
        first.wake(Wake::Ready);
      }
    }
    void stir(int descriptor) {
      for (Line& line : lines) line.is_dry = false;
      wake_lines(descriptor);
    }

    std::array<WaitQueue, 3> queues;  // By Direction.
    std::array<Line, 3> lines;
    std::uint32_t events = 0;  // Those that the epoll set has for it.
  };
  // All that has descriptors.
  struct Driver {
    asio::io_context io{1};
    asio::executor_work_guard<Executor> work{io.get_executor()};
    asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor> timer{io};
    std::optional<asio::basic_signal_set<Executor>> signals;
    asio::posix::basic_stream_descriptor<Executor> epoll_set{io};
    bool is_awaiting_events = false;
    bool is_timer_set = false;
  };

  ~Loop() {
    for (const int number : descriptors) unmark_private(number);
  }

  void start_driver() {
    driver = std::make_unique<Driver>();
    if (!on_signal) return;
    driver->signals.emplace(driver->io);
    await_signal();
  }

  void open_epoll_set() {
    const int number = ::epoll_create1(EPOLL_CLOEXEC);
    if (number < 0) throw boost::system::system_error(errno, boost::system::system_category());
    driver->epoll_set.assign(number);
  }

  // Edges are enough, since a thread waits only after it has found the descriptor not ready.
  void collect_events() {
    std::array<epoll_event, 128> events;
    for (int count = events.size(); count == static_cast<int>(events.size());) {
      count = ::epoll_wait(driver->epoll_set.native_handle(), events.data(), events.size(), 0);
      for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
        if (event.data.fd == listened_to) listener();
        if (event.events & (events_by_direction[0] | EPOLLERR | EPOLLHUP)) watched[event.data.fd].stir(event.data.fd);
        for (std::size_t direction = 0; direction < events_by_direction.size(); ++direction)
          if (event.events & (events_by_direction[direction] | EPOLLERR | EPOLLHUP))
            wake_all(watched[event.data.fd].queues[direction], Wake::Ready);
      }
    }
  }

  void await_events() {
    if (watched_count == 0 || std::exchange(driver->is_awaiting_events, true)) return;
    driver->epoll_set.async_wait(asio::posix::descriptor_base::wait_read, [this](const Error& error) {
      driver->is_awaiting_events = false;
      if (!error) collect_events();
    });
  }

  void await_signal() {
    driver->signals->async_wait([this](const Error& error, int signal) {
      if (error) return;
      on_signal(signal);
      await_signal();
    });
  }

  SignalListener on_signal;
  std::function<void()> listener;
  int listened_to = -1;
  std::unique_ptr<Driver> driver;
  std::vector<int> descriptors;  // The driver's.
  std::vector<int> caught;       // The signals in its set.
  std::deque<Watched> watched;   // By descriptor.
  std::size_t watched_count = 0;
  bool catches_signals = false;  // Only then may it claim `signal_has_arrived`: other OS threads have reactors too.
};

Reactor::Reactor(SignalListener on_signal) : loop_(std::make_unique<Loop>()) {
  loop_->on_signal = std::move(on_signal);
  const DescriptorClaim claim;
  loop_->start_driver();
  loop_->open_epoll_set();
  claim.settle(loop_->descriptors);
}

Reactor::~Reactor() = default;

std::unique_ptr<Reactor> Reactor::open(SignalListener on_signal, int& error) {
  try {
    return std::unique_ptr<Reactor>(new Reactor(std::move(on_signal)));
  } catch (const boost::system::system_error& failure) {
    error = failure.code().value();
    return nullptr;
  }
}

int Reactor::descriptor() const { return loop_->driver->epoll_set.native_handle(); }

void Reactor::listen(int descriptor, std::function<void()> listener) {
  loop_->listened_to = descriptor;
  loop_->listener = std::move(listener);
  queue_for({descriptor, Direction::Read});
}

WaitQueue* Reactor::queue_for(Interest interest) {
  if (interest.descriptor < 0) return nullptr;
  if (static_cast<std::size_t>(interest.descriptor) >= loop_->watched.size())
    loop_->watched.resize(interest.descriptor + 1);
  Loop::Watched& entry = loop_->watched[interest.descriptor];
  const auto direction = static_cast<std::size_t>(interest.direction);
  if (const std::uint32_t wanted = entry.events | events_by_direction[direction]; wanted != entry.events) {
    epoll_event event{.events = wanted | EPOLLET, .data = {.fd = interest.descriptor}};
    const int operation = entry.events ? EPOLL_CTL_MOD : EPOLL_CTL_ADD;
    if (::epoll_ctl(loop_->driver->epoll_set.native_handle(), operation, interest.descriptor, &event) != 0) {
      forget(interest.descriptor);
      return nullptr;
    }
    if (std::exchange(entry.events, wanted) == 0) ++loop_->watched_count;
  }
  return &entry.queues[direction];
}

WaitQueue* Reactor::line_for(int descriptor, std::uint64_t need) {
  WaitQueue* const unordered = queue_for({descriptor, Direction::Read});
  if (!unordered) return nullptr;
  auto& lines = loop_->watched[descriptor].lines;
  auto* line = std::ranges::find(lines, need, &Loop::Line::need);
  if (line == lines.end())
    line = std::ranges::find_if(lines, [](const Loop::Line& other) { return other.queue.empty(); });
  if (line == lines.end()) return unordered;
  line->need = need;
  line->is_dry = true;
  return &line->queue;
}

void Reactor::relay(Thread& resumed) {
  if (!(resumed.choice & from_line)) return;
  const auto descriptor = static_cast<int>(std::exchange(resumed.choice, 0) & ~from_line);
  loop_->watched[descriptor].wake_lines(descriptor);
}

void Reactor::stir(int descriptor) {
  if (static_cast<std::size_t>(descriptor) < loop_->watched.size()) loop_->watched[descriptor].stir(descriptor);
}

std::size_t Reactor::number_limit() const { return loop_->watched.size(); }

void Reactor::forget(int descriptor) {
  if (static_cast<std::size_t>(descriptor) >= loop_->watched.size()) return;
  Loop::Watched& entry = loop_->watched[descriptor];
  if (std::exchange(entry.events, 0) == 0) return;
  --loop_->watched_count;
  ::epoll_ctl(loop_->driver->epoll_set.native_handle(), EPOLL_CTL_DEL, descriptor, nullptr);
  for (WaitQueue& queue : entry.queues) wake_all(queue, Wake::Closed);
  for (Loop::Line& line : entry.lines) wake_all(line.queue, Wake::Closed);
}

void Reactor::set_disposition(int signal, Disposition disposition) {
  Error error;
  std::erase(loop_->caught, signal);
  if (disposition < Disposition::Watch) {
    loop_->driver->signals->remove(signal, error);
    std::signal(signal, disposition == Disposition::Ignore ? SIG_IGN : SIG_DFL);
    return;
  }
  loop_->catches_signals = true;
  loop_->caught.push_back(signal);
  loop_->driver->signals->add(signal, error);
  struct sigaction action{};
  if (error || ::sigaction(signal, nullptr, &action) != 0 || action.sa_handler == note_signal) return;
  if (!asio_signal_handler) asio_signal_handler = action.sa_handler;
  action.sa_handler = note_signal;
  ::sigaction(signal, &action, nullptr);
}

bool Reactor::watches_descriptors() const { return loop_->watched_count > 0; }

bool Reactor::has_waiters() const {
  for (const Loop::Watched& entry : loop_->watched) {
    for (const WaitQueue& queue : entry.queues)
      if (!queue.empty()) return true;
    for (const Loop::Line& line : entry.lines)
      if (!line.queue.empty()) return true;
  }
  return false;
}

bool Reactor::has_signals() const {
  return loop_->catches_signals && signal_has_arrived.load(std::memory_order_relaxed);
}

void Reactor::poll() {
  const bool has_signal = loop_->catches_signals && signal_has_arrived.exchange(false);
  if (!has_signal && !watches_descriptors()) return;
  loop_->await_events();
  loop_->driver->io.poll();
}

void Reactor::wait(double seconds) {
  loop_->await_events();
  if (seconds != never) {
    const auto due = Clock::now() +
                     std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(std::min(seconds, longest_wait)));
    // A timer that is set for sooner stays: waking early costs less than setting it for each wait.
    if (!loop_->driver->is_timer_set || due < loop_->driver->timer.expiry()) {
      loop_->driver->timer.expires_at(due);
      loop_->driver->is_timer_set = true;
      loop_->driver->timer.async_wait(
          [this](const Error& error) { loop_->driver->is_timer_set &= static_cast<bool>(error); });
    }
  }
  loop_->driver->io.run_one();
}

// The signals that Asio has already read are reported first, so that the child does not find them in its copy.
int Reactor::fork() {
  const SignalsHeld held;
  if (loop_->catches_signals) loop_->driver->io.poll();
  loop_->driver->io.notify_fork(asio::io_context::fork_prepare);
  const int pid = ::fork();
  const int error = errno;
  if (pid != 0) {
    loop_->driver->io.notify_fork(asio::io_context::fork_parent);
    errno = error;
    return pid;
  }
  const DescriptorClaim claim;
  loop_->driver->io.notify_fork(asio::io_context::fork_child);
  loop_->driver->epoll_set.close();  // The parent's set.
  loop_->open_epoll_set();
  claim.settle(loop_->descriptors);
  for (Loop::Watched& entry : loop_->watched) entry.events = 0;
  loop_->watched_count = 0;
  return 0;
}

// Asio cannot move a descriptor, so its part is built anew. The epoll set, with all that it watches, is carried over.
bool Reactor::vacate(int number, const std::function<void()>& occupy) {
  if (std::ranges::count(loop_->descriptors, number) == 0) return false;
  const int epoll_set = ::fcntl(descriptor(), F_DUPFD_CLOEXEC, highest_low_descriptor + 1);
  if (epoll_set < 0) return false;
  const SignalsHeld held;
  loop_->driver->io.poll();
  std::vector<struct sigaction> actions(loop_->caught.size());
  for (std::size_t index = 0; index < actions.size(); ++index)
    ::sigaction(loop_->caught[index], nullptr, &actions[index]);
  for (const int old : std::exchange(loop_->descriptors, {epoll_set})) unmark_private(old);
  loop_->driver.reset();

  occupy();

  const DescriptorClaim claim;
  loop_->start_driver();
  loop_->driver->epoll_set.assign(epoll_set);
  claim.settle(loop_->descriptors);
  for (std::size_t index = 0; index < actions.size(); ++index) {
    Error ignored;
    loop_->driver->signals->add(loop_->caught[index], ignored);
    ::sigaction(loop_->caught[index], &actions[index], nullptr);
  }
  return true;
}

}  // namespace skein
