#include "runtime/io/descriptor_numbers.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/io/descriptor.hpp"
#include "runtime/io/file_locks.hpp"
#include "runtime/io/state.hpp"
#include "runtime/os/surroundings.hpp"
#include "scheduler/core/reactor.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "scheduler/reactor/private_descriptors.hpp"

namespace skein {
namespace {

int outcome(std::int64_t result) { return succeeded(result) ? static_cast<int>(result) : -1; }

// A program that shares the process sees none of the others' files, as it would not in a process of its own.
bool is_foreign(int number) {
  if (is_private(number)) return true;
  const Scheduler& scheduler = Tenant::current().scheduler;
  if (!scheduler.is_shared() || number <= STDERR_FILENO || Descriptor::find(number)) return false;
  return std::ranges::any_of(scheduler.tenants(), [&](Tenant* tenant) {
    const Machine::Activation active(tenant->machine());
    return Descriptor::find(number) != nullptr;
  });
}

void let_go_of_file(int number) {
  surroundings().claim_descriptor(number);
  release_record_locks(number);
  if (Descriptor* known = Descriptor::find(number)) known->forget_file();
  else forget_descriptor(number);
}

}  // namespace

bool is_open_to_program(int number) {
  return is_foreign(number) ? failed_with(EBADF) : succeeded(::fcntl(number, F_GETFD));
}

int close_number(int number) {
  if (!is_open_to_program(number)) return -1;
  let_go_of_file(number);
  return outcome(::close(number));
}

int close_numbers(unsigned first, unsigned last, int flags) {
  const auto close_span = [&](unsigned from, unsigned to) {
    return outcome(::syscall(SYS_close_range, from, to, flags));
  };
  if (first > last || (flags & CLOSE_RANGE_CLOEXEC)) return close_span(first, last);
  if (Tenant::current().scheduler.is_shared()) {
    for (unsigned number = first; number <= last && number < io_state().descriptors.size(); ++number)
      close_number(static_cast<int>(number));
    return 0;
  }
  const Reactor* reactor = Tenant::current().scheduler.reactor_if_any();
  const std::size_t known = std::max(io_state().descriptors.size(), reactor ? reactor->number_limit() : 0);
  for (unsigned number = first; number <= last && number < known; ++number)
    if (!is_private(static_cast<int>(number))) let_go_of_file(static_cast<int>(number));
  for (const unsigned kept : private_descriptors()) {
    if (kept < first || kept > last) continue;
    if (kept > first && close_span(first, kept - 1) < 0) return -1;
    first = kept + 1;
  }
  return first > last ? 0 : close_span(first, last);
}

int duplicate_onto(int source, int target, int flags) {
  if (!is_open_to_program(source)) return -1;
  if (source == target) return target;
  const auto duplicate = [&] { return outcome(::dup3(source, target, flags)); };
  if (!is_foreign(target)) {
    let_go_of_file(target);
    return duplicate();
  }
  int result = -1;
  Reactor* reactor = is_guest() ? nullptr : Tenant::current().scheduler.reactor_if_any();
  if (!reactor || !reactor->vacate(target, [&] { result = duplicate(); })) failed_with(EBUSY);
  return result;
}

}  // namespace skein
