// Asio would set O_NONBLOCK on a descriptor that it waits for, and the shell and every child share that flag. So the
// program's descriptors go in an epoll set of our own, and Asio waits for that.
#include "scheduler/reactor.hpp"

#include <fcntl.h>
#include <sys/epoll.h>

#include <atomic>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/basic_stream_descriptor.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <optional>

namespace skein {
namespace {

namespace asio = boost::asio;
using Executor = asio::io_context::executor_type;
using Clock = std::chrono::steady_clock;
using Error = boost::system::error_code;

constexpr std::array<std::uint32_t, 3> events_by_direction{EPOLLIN | EPOLLRDHUP, EPOLLOUT, EPOLLPRI};
constexpr double longest_wait = 86'400;

// Programs take the low descriptor numbers for theirs: they dup2 onto 3, or expect it from their first `open`.
// While one of these exists, new descriptors get higher numbers.
class LowDescriptorsHeld {
 public:
  LowDescriptorsHeld() {
    for (int number = ::open("/", O_PATH | O_CLOEXEC); number >= 0; number = ::fcntl(number, F_DUPFD_CLOEXEC, 0)) {
      held_.push_back(number);
      if (number >= highest) break;
    }
  }
  ~LowDescriptorsHeld() {
    for (const int number : held_) ::close(number);
  }
  LowDescriptorsHeld(const LowDescriptorsHeld&) = delete;
  LowDescriptorsHeld& operator=(const LowDescriptorsHeld&) = delete;

 private:
  static constexpr int highest = 15;
  std::vector<int> held_;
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
  struct Watched {
    std::array<WaitQueue, 3> queues;  // By Direction.
    std::uint32_t events = 0;         // Those that the epoll set has for it.
  };

  void open_epoll_set() {
    const int number = ::epoll_create1(EPOLL_CLOEXEC);
    if (number < 0) throw boost::system::system_error(errno, boost::system::system_category());
    epoll_set.assign(number);
  }

  // Edges are enough, since a thread waits only after it has found the descriptor not ready.
  void collect_events() {
    std::array<epoll_event, 128> events;
    for (int count = events.size(); count == static_cast<int>(events.size());) {
      count = ::epoll_wait(epoll_set.native_handle(), events.data(), events.size(), 0);
      for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
        if (event.data.fd == listened_to) listener();
        for (std::size_t direction = 0; direction < events_by_direction.size(); ++direction)
          if (event.events & (events_by_direction[direction] | EPOLLERR | EPOLLHUP))
            wake_all(watched[event.data.fd].queues[direction], Wake::Ready);
      }
    }
  }

  void await_events() {
    if (watched_count == 0 || std::exchange(is_awaiting_events, true)) return;
    epoll_set.async_wait(asio::posix::descriptor_base::wait_read, [this](const Error& error) {
      is_awaiting_events = false;
      if (!error) collect_events();
    });
  }

  void await_signal() {
    signals->async_wait([this](const Error& error, int signal) {
      if (error) return;
      on_signal(signal);
      await_signal();
    });
  }

  SignalListener on_signal;
  std::function<void()> listener;
  int listened_to = -1;
  asio::io_context io{1};
  asio::executor_work_guard<Executor> work{io.get_executor()};
  asio::basic_waitable_timer<Clock, asio::wait_traits<Clock>, Executor> timer{io};
  std::optional<asio::basic_signal_set<Executor>> signals;
  asio::posix::basic_stream_descriptor<Executor> epoll_set{io};
  std::deque<Watched> watched;  // By descriptor.
  std::size_t watched_count = 0;
  bool is_awaiting_events = false;
  bool is_timer_set = false;
  bool catches_signals = false;  // Only then may it claim `signal_has_arrived`: other OS threads have reactors too.
};

Reactor::Reactor(SignalListener on_signal) : loop_(std::make_unique<Loop>()) {
  loop_->on_signal = std::move(on_signal);
  loop_->open_epoll_set();
  if (!loop_->on_signal) return;
  loop_->signals.emplace(loop_->io);
  loop_->await_signal();
}

Reactor::~Reactor() = default;

std::unique_ptr<Reactor> Reactor::open(SignalListener on_signal, int& error) {
  const auto attempt = [&]() -> std::unique_ptr<Reactor> {
    try {
      return std::unique_ptr<Reactor>(new Reactor(on_signal));
    } catch (const boost::system::system_error& failure) {
      error = failure.code().value();
      return nullptr;
    }
  };
  if (const LowDescriptorsHeld held; std::unique_ptr<Reactor> reactor = attempt()) return reactor;
  return attempt();  // The low numbers may be all that is left.
}

int Reactor::descriptor() const { return loop_->epoll_set.native_handle(); }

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
    if (::epoll_ctl(loop_->epoll_set.native_handle(), operation, interest.descriptor, &event) != 0) {
      forget(interest.descriptor);
      return nullptr;
    }
    if (std::exchange(entry.events, wanted) == 0) ++loop_->watched_count;
  }
  return &entry.queues[direction];
}

void Reactor::forget(int descriptor) {
  if (static_cast<std::size_t>(descriptor) >= loop_->watched.size()) return;
  Loop::Watched& entry = loop_->watched[descriptor];
  if (std::exchange(entry.events, 0) == 0) return;
  --loop_->watched_count;
  ::epoll_ctl(loop_->epoll_set.native_handle(), EPOLL_CTL_DEL, descriptor, nullptr);
  for (WaitQueue& queue : entry.queues) wake_all(queue, Wake::Closed);
}

void Reactor::set_disposition(int signal, Disposition disposition) {
  Error error;
  if (disposition < Disposition::Watch) {
    loop_->signals->remove(signal, error);
    std::signal(signal, disposition == Disposition::Ignore ? SIG_IGN : SIG_DFL);
    return;
  }
  loop_->catches_signals = true;
  loop_->signals->add(signal, error);
  struct sigaction action{};
  if (error || ::sigaction(signal, nullptr, &action) != 0 || action.sa_handler == note_signal) return;
  if (!asio_signal_handler) asio_signal_handler = action.sa_handler;
  action.sa_handler = note_signal;
  ::sigaction(signal, &action, nullptr);
}

bool Reactor::watches_descriptors() const { return loop_->watched_count > 0; }

bool Reactor::has_waiters() const {
  for (const Loop::Watched& entry : loop_->watched)
    for (const WaitQueue& queue : entry.queues)
      if (!queue.empty()) return true;
  return false;
}

bool Reactor::has_signals() const {
  return loop_->catches_signals && signal_has_arrived.load(std::memory_order_relaxed);
}

void Reactor::poll() {
  if (watches_descriptors()) loop_->collect_events();
  if (loop_->catches_signals && signal_has_arrived.exchange(false)) loop_->io.poll();
}

void Reactor::wait(double seconds) {
  loop_->await_events();
  if (seconds != never) {
    const auto due = Clock::now() +
                     std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(std::min(seconds, longest_wait)));
    // A timer that is set for sooner stays: waking early costs less than setting it for each wait.
    if (!loop_->is_timer_set || due < loop_->timer.expiry()) {
      loop_->timer.expires_at(due);
      loop_->is_timer_set = true;
      loop_->timer.async_wait([this](const Error& error) { loop_->is_timer_set &= static_cast<bool>(error); });
    }
  }
  loop_->io.run_one();
}

int Reactor::fork() {
  loop_->io.notify_fork(asio::io_context::fork_prepare);
  const int pid = ::fork();
  const int error = errno;
  if (pid != 0) {
    loop_->io.notify_fork(asio::io_context::fork_parent);
    errno = error;
    return pid;
  }
  const LowDescriptorsHeld held;
  loop_->io.notify_fork(asio::io_context::fork_child);
  loop_->epoll_set.close();  // The parent's set.
  loop_->open_epoll_set();
  for (Loop::Watched& entry : loop_->watched) entry.events = 0;
  loop_->watched_count = 0;
  return 0;
}

}  // namespace skein
