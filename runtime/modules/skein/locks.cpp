// Skein::Mutex and Skein::Semaphore.
#include "scheduler/sync/locks.hpp"

#include "runtime/modules/skein/objects.hpp"
#include "scheduler/core/tenant.hpp"
#include "vm/exec/enclosure.hpp"

namespace skein {
namespace {

constexpr Awaited a_mutex{"lock", "a mutex"};
constexpr Awaited a_permit{"lock", "a semaphore"};

// False if the thread has parked instead.
template <class Lock>
bool acquire(Call& call, Lock& lock, const Awaited& awaited) {
  Thread& thread = Thread::current();
  if (thread.take_wake() == Wake::Ready || lock.try_acquire()) return true;
  if constexpr (std::is_same_v<Lock, Mutex>)
    if (lock.is_held_by(thread)) fail("Can't lock a mutex that this thread already holds");
  lock.join_waiters(thread);
  thread.park(call, awaited);
  return false;
}

template <class Lock>
class Holding final : public Enclosure {
 public:
  explicit Holding(Lock& lock) : lock_(lock) {}

 private:
  bool eval(Interpreter& interpreter) override {
    release();
    return Enclosure::eval(interpreter);
  }
  void abandon() override {
    release();
    close();
  }
  void release() {
    const Ref<Lock> lock = std::move(lock_);
    if constexpr (std::is_same_v<Lock, Mutex>)
      if (lock && !lock->is_held_by(*holder_)) return;  // The block has unlocked it.
    if (lock) lock->release();
  }

  Ref<Lock> lock_;
  const Ref<Thread> holder_ = Thread::current();
};

template <class Lock>
void with(Call& call, const Awaited& awaited) {
  auto& lock = self<Lock>(call, 1, 1);
  const Ref<Code> block = code_argument(call[1], "with");
  if (acquire(call, lock, awaited)) make<Holding<Lock>>(lock)->enclose(call, *block);
}

void define_mutexes() {
  Package mutexes("Skein::Mutex");
  mutexes.define("new", [](const Value& invocant, Values options) {
    if (!options.empty() && (options.size() != 2 || to_utf8(options[0]) != "inherit"))
      fail("Usage: Skein::Mutex->new(inherit => FLAG)");
    const bool inherits = !options.empty() && truth(options[1]);
    return new_object(make<Mutex>(inherits ? Mutex::Protocol::Inherit : Mutex::Protocol::Plain), invocant);
  });
  mutexes.define("owner", [](Call& call) {
    const auto& mutex = self<Mutex>(call);
    for (Thread& thread : Tenant::current().live_threads())
      if (mutex.is_held_by(thread)) return thread_object(thread);
    return Value();
  });
  mutexes.define("lock", [](Call& call) { return acquire(call, self<Mutex>(call), a_mutex); });
  mutexes.define("try_lock", [](Call& call) { return self<Mutex>(call).try_acquire(); });
  mutexes.define("is_locked", [](Call& call) { return self<Mutex>(call).is_locked(); });
  mutexes.define("with", [](Call& call) { with<Mutex>(call, a_mutex); });
  mutexes.define("unlock", [](Call& call) {
    auto& mutex = self<Mutex>(call);
    if (!mutex.is_held_by(Thread::current())) fail("Can't unlock a mutex that this thread does not hold");
    mutex.release();
    return true;
  });
}

void define_semaphores() {
  Package semaphores("Skein::Semaphore");
  semaphores.define("new", [](const Value& invocant, const std::optional<Value>& permits) {
    if (permits && !(looks_like_number(*permits) && to_double(*permits) >= 0))
      fail("A semaphore's count must be a number that is not negative");
    const double count = std::min(permits ? to_double(*permits) : 1, 0x1p62);
    return new_object(make<Semaphore>(static_cast<std::int64_t>(count)), invocant);
  });
  semaphores.define("acquire", [](Call& call) { return acquire(call, self<Semaphore>(call), a_permit); });
  semaphores.define("try_acquire", [](Call& call) { return self<Semaphore>(call).try_acquire(); });
  semaphores.define("count", [](Call& call) { return self<Semaphore>(call).count(); });
  semaphores.define("with", [](Call& call) { with<Semaphore>(call, a_permit); });
  semaphores.define("release", [](Call& call) {
    self<Semaphore>(call).release();
    return true;
  });
}

}  // namespace

void define_locks() {
  define_mutexes();
  define_semaphores();
}

}  // namespace skein
