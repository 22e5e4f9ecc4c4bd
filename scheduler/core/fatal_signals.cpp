#include "scheduler/core/fatal_signals.hpp"

#include <pthread.h>

#include <cerrno>
#include <csignal>
#include <ctime>

#include "scheduler/core/thread.hpp"

namespace skein::fatal_signals {
namespace {

std::uint64_t watched = 0;
pthread_t owner;
thread_local std::atomic<bool> is_idle = false;

std::function<void(int)>& last_word() {
  static std::function<void(int)> action;
  return action;
}

void send_again(int signal, std::time_t seconds) {
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = signal;
  const itimerspec delay{.it_interval = {}, .it_value = {seconds, 0}};
  if (timer_t timer{}; ::timer_create(CLOCK_MONOTONIC, &event, &timer) == 0) ::timer_settime(timer, 0, &delay, nullptr);
}

void on_signal(int signal) {
  const int error = errno;
  if (!::pthread_equal(::pthread_self(), owner)) ::pthread_kill(owner, signal);
  else if (pending.exchange(signal) || is_idle) take_effect(signal);
  else send_again(signal, 1);
  errno = error;
}

}  // namespace

void watch(int signal) {
  owner = ::pthread_self();
  watched |= signal_bit(signal);
  if (struct sigaction action{}; ::sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_DFL)
    watch_again(signal);
}

void watch_again(int signal) {
  if (!(watched & signal_bit(signal))) return;
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  ::sigaction(signal, &action, nullptr);
}

void set_last_word(std::function<void(int)> action) { last_word() = std::move(action); }

void take_effect(int signal) {
  constexpr std::time_t patience = 10;
  if (const auto action = watched & signal_bit(signal) ? std::exchange(last_word(), nullptr) : nullptr) {
    std::signal(signal, SIG_IGN);  // The first timer may yet go off.
    send_again(SIGKILL, patience);
    action(signal);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

Idle::Idle() {
  is_idle = true;
  if (pending && ::pthread_equal(::pthread_self(), owner)) take_effect(pending);
}

Idle::~Idle() { is_idle = false; }

}  // namespace skein::fatal_signals
