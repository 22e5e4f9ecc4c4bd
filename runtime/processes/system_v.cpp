// System V message queues, semaphores and shared memory. None of them has a descriptor to wait on, so a call that
// would block is made with IPC_NOWAIT, again and again on a timer.
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "runtime/io/descriptor.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/system_call.hpp"
#include "scheduler/core/waiting.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

Value identifier(int result) { return succeeded(result) ? Value(result) : Value(); }

Value control_result(int result) {
  if (!succeeded(result)) return {};
  return result ? Value(result) : Value("0 but true");
}

Scalar& variable_behind(const Value& reference) {
  if (!reference.is(Tag::ScalarRef) || reference.referent().has(Referent::ReadOnly)) fail_read_only();
  return reference.as<Scalar>();
}

Value value_behind(const Value& reference) {
  return reference.is(Tag::ScalarRef) ? reference.as<Scalar>().get() : reference;
}

// `attempt` is a system call that fails with `busy` where it would have blocked. Gives its result.
// Any signal handler ends the wait, even one with SA_RESTART.
template <class Attempt>
std::int64_t without_blocking(int flags, int busy, Attempt attempt) {
  constexpr double first_pause = 0.001, longest_pause = 0.02;
  for (double pause = first_pause;; pause = std::min(2 * pause, longest_pause)) {
    const std::int64_t result = attempt();
    if (result >= 0) return result;
    const int error = errno;
    const bool waits = error == busy && !(flags & IPC_NOWAIT);
    if (waits && wait_for({}, pause) != Wake::Interrupted) continue;
    failed_with(waits ? EINTR : error);
    return -1;
  }
}

enum class Transfer : std::uint8_t { FromSystem, ToSystem };

// A ...ctl command that takes or fills in a structure of that size.
template <class Control>
Value control_with(const Value& reference, Transfer transfer, std::size_t size, Control control) {
  std::string buffer(size, '\0');
  if (transfer == Transfer::ToSystem) {
    buffer = to_bytes(value_behind(reference))->view();
    if (buffer.size() != size)
      fail("Bad arg length for " + current_operation() + ", is " + std::to_string(buffer.size()) + ", should be " +
           std::to_string(size));
    return control_result(control(buffer.data()));
  }
  Scalar& variable = variable_behind(reference);
  const Value result = control_result(control(buffer.data()));
  if (result.is_defined()) variable.set(buffer);
  return result;
}

// The commands that all three kinds have. Others that would write through a pointer get a null one, and fail.
template <class Status, class Control>
Value control_object(int command, const Value& reference, Control control) {
  if (command != IPC_STAT && command != IPC_SET) return control_result(control(nullptr));
  return control_with(reference, command == IPC_STAT ? Transfer::FromSystem : Transfer::ToSystem, sizeof(Status),
                      [&](char* buffer) { return control(reinterpret_cast<Status*>(buffer)); });
}

bool send_message(int queue, const String& message, int flags) {
  if (message.size() < sizeof(long)) fail("Arg too short for msgsnd");
  return without_blocking(flags, EAGAIN, [&] {
           return ::msgsnd(queue, message.data(), message.size() - sizeof(long), flags | IPC_NOWAIT);
         }) >= 0;
}

bool receive_message(int queue, Scalar& variable, std::int64_t size, long type, int flags) {
  constexpr std::int64_t largest = 1 << 26;
  if (size < 0) return failed_with(EINVAL);
  const auto room = static_cast<std::size_t>(std::min(size, largest));
  std::string message(sizeof(long) + room, '\0');
  const std::int64_t count =
      without_blocking(flags, ENOMSG, [&] { return ::msgrcv(queue, message.data(), room, type, flags | IPC_NOWAIT); });
  if (count >= 0) variable.set(message.substr(0, sizeof(long) + static_cast<std::size_t>(count)));
  return count >= 0;
}

bool operate_on_semaphores(int set, const String& packed) {
  if (packed.size() == 0 || packed.size() % sizeof(sembuf) != 0) return failed_with(EINVAL);
  std::vector<sembuf> operations(packed.size() / sizeof(sembuf));
  std::memcpy(operations.data(), packed.data(), packed.size());
  int flags = 0;
  for (sembuf& operation : operations) {
    flags |= operation.sem_flg;
    operation.sem_flg |= IPC_NOWAIT;
  }
  return without_blocking(flags, EAGAIN, [&] { return ::semop(set, operations.data(), operations.size()); }) >= 0;
}

Value control_semaphores(int set, int index, int command, const Value& reference) {
  union Operand {
    void* pointer;
    int number;
  };
  const auto control = [&](void* pointer) { return ::semctl(set, index, command, Operand{pointer}); };
  if (command == SETVAL) {
    const Operand operand{.number = static_cast<int>(to_int(value_behind(reference)))};
    return control_result(::semctl(set, index, command, operand));
  }
  if (command != GETALL && command != SETALL) return control_object<semid_ds>(command, reference, control);
  semid_ds status{};
  if (!succeeded(::semctl(set, 0, IPC_STAT, Operand{&status}))) return {};
  return control_with(reference, command == GETALL ? Transfer::FromSystem : Transfer::ToSystem,
                      status.sem_nsems * sizeof(unsigned short), control);
}

// Calls `use` with part of a segment, which is attached just for that.
template <class Use>
bool with_shared_memory(int segment, std::int64_t offset, std::int64_t size, int flags, Use use) {
  shmid_ds status{};
  if (!succeeded(::shmctl(segment, IPC_STAT, &status))) return false;
  const auto limit = static_cast<std::int64_t>(status.shm_segsz);
  if (offset < 0 || size < 0 || size > limit - offset) return failed_with(EFAULT);
  void* const start = ::shmat(segment, nullptr, flags);
  if (reinterpret_cast<std::intptr_t>(start) == -1) return failed_with(errno);
  const std::unique_ptr<void, int (*)(const void*)> attachment(start, ::shmdt);
  use(std::span(static_cast<char*>(start) + offset, static_cast<std::size_t>(size)));
  return true;
}

void define_queues(Package& builtins) {
  builtins.define("msgget", [](key_t key, int flags) { return identifier(::msgget(key, flags)); });
  builtins.define("msgctl", [](int queue, int command, const Value& reference) {
    return control_object<msqid_ds>(command, reference,
                                    [&](msqid_ds* status) { return ::msgctl(queue, command, status); });
  });
  builtins.define("msgsnd", [](int queue, const Value& message, int flags) -> int {
    return send_message(queue, *to_bytes(message), flags);
  });
  builtins.define("msgrcv", [](int queue, const Value& reference, std::int64_t size, long type, int flags) -> int {
    return receive_message(queue, variable_behind(reference), size, type, flags);
  });
}

void define_semaphores(Package& builtins) {
  builtins.define("semget", [](key_t key, int count, int flags) { return identifier(::semget(key, count, flags)); });
  builtins.define("semctl", [](int set, int index, int command, const Value& reference) {
    return control_semaphores(set, index, command, reference);
  });
  builtins.define("semop",
                  [](int set, const Value& packed) -> int { return operate_on_semaphores(set, *to_bytes(packed)); });
}

void define_shared_memory(Package& builtins) {
  builtins.define("shmget",
                  [](key_t key, std::size_t size, int flags) { return identifier(::shmget(key, size, flags)); });
  builtins.define("shmctl", [](int segment, int command, const Value& reference) {
    return control_object<shmid_ds>(command, reference,
                                    [&](shmid_ds* status) { return ::shmctl(segment, command, status); });
  });
  builtins.define("shmread", [](int segment, const Value& reference, std::int64_t offset, std::int64_t size) -> int {
    Scalar& variable = variable_behind(reference);
    return with_shared_memory(segment, offset, size, SHM_RDONLY,
                              [&](std::span<char> part) { variable.set(std::string_view(part.data(), part.size())); });
  });
  builtins.define("shmwrite", [](int segment, const Value& text, std::int64_t offset, std::int64_t size) -> int {
    const Ref<String> bytes = to_bytes(text);
    return with_shared_memory(segment, offset, size, 0, [&](std::span<char> part) {
      std::fill(part.begin() + bytes->view().copy(part.data(), part.size()), part.end(), '\0');
    });
  });
}

}  // namespace

void install_system_v() {
  Package builtins = Package::builtins();
  define_queues(builtins);
  define_semaphores(builtins);
  define_shared_memory(builtins);
}

}  // namespace skein
