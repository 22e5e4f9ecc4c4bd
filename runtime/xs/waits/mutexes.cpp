// A mutex keeps OS threads apart, and green threads share one. So a mutex that a parked thread holds would let another
// in if it is recursive, and hang the process if it is not. Here that other thread waits.
#include <pthread.h>

#include <algorithm>
#include <cerrno>

#include "runtime/xs/waits/parking.hpp"
#include "runtime/xs/waits/redirection.hpp"

namespace skein::xs {
namespace {

struct Hold {
  const pthread_mutex_t* mutex;
  const ThreadState* holder;
};

// A library is shared by all the runtimes, so this is not a machine's. It is used until its OS thread is gone.
std::vector<Hold>& holds() {
  thread_local auto* const all = new std::vector<Hold>;
  return *all;
}

bool is_held_by_another(const pthread_mutex_t* mutex) {
  return std::ranges::any_of(holds(),
                             [&](const Hold& hold) { return hold.mutex == mutex && hold.holder != &thread_state(); });
}

int noted(pthread_mutex_t* mutex, int result) {
  if (result == 0) holds().push_back({mutex, &thread_state()});
  return result;
}

int lock(pthread_mutex_t* mutex) {
  constexpr double first_pause = 0.0001, longest_pause = 0.005;
  if (!Activation::if_in_c()) return ::pthread_mutex_lock(mutex);
  for (double pause = first_pause; is_held_by_another(mutex) && parkable_call();
       pause = std::min(2 * pause, longest_pause))
    pause_parked(*parkable_call(), pause);
  return noted(mutex, ::pthread_mutex_lock(mutex));
}

int try_lock(pthread_mutex_t* mutex) {
  if (!Activation::if_in_c()) return ::pthread_mutex_trylock(mutex);
  return is_held_by_another(mutex) ? EBUSY : noted(mutex, ::pthread_mutex_trylock(mutex));
}

int unlock(pthread_mutex_t* mutex) {
  if (running_heap) {
    std::vector<Hold>& all = holds();
    const auto last = std::find_if(all.rbegin(), all.rend(), [&](const Hold& hold) { return hold.mutex == mutex; });
    if (last != all.rend()) all.erase(last.base() - 1);
  }
  return ::pthread_mutex_unlock(mutex);
}

}  // namespace

std::span<const Replacement> mutex_calls() {
  static const Replacement all[] = {
      {"pthread_mutex_lock", lock}, {"pthread_mutex_trylock", try_lock}, {"pthread_mutex_unlock", unlock}};
  return all;
}

}  // namespace skein::xs
