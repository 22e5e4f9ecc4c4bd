#include "runtime/os/surroundings.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <future>

#include "runtime/os/os_threads.hpp"
#include "runtime/os/world.hpp"
#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"
#include "scheduler/reactor/private_descriptors.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

bool is_process_shared() { return Tenant::current().scheduler.is_shared(); }

int spare_copy(int descriptor) {
  return make_private(::fcntl(descriptor, F_DUPFD_CLOEXEC, highest_low_descriptor + 1));
}

int open_working_directory() {
  int opened = ::open(".", O_PATH | O_CLOEXEC);
  if (opened < 0 && errno == EACCES) opened = ::open("/", O_PATH | O_CLOEXEC);  // There would be no way back to it.
  return make_private(opened);
}

void put_in_place(int copy, int stream) { copy < 0 ? ::close(stream) : ::dup2(copy, stream); }

void close_copy(int& copy) { close_private(std::exchange(copy, -1)); }

[[noreturn]] void fail_to_claim(const char* what) {
  fail("Can't give this program " + std::string(what) + " of its own: " + std::strerror(errno));
}

}  // namespace

class Surroundings::Identity {
 public:
  Identity() {
    if (lent_by != process_) {
      lent_by = process_;
      return;
    }
    std::promise<int> id;
    std::future<int> started = id.get_future();
    start_os_thread([id = std::move(id), ended = end_.get_future()]() mutable {
      id.set_value(::gettid());
      ended.wait();
    }).detach();
    id_ = started.get();
  }
  ~Identity() {
    if (id_ == process_ && lent_by == process_) lent_by = 0;
  }
  Identity(const Identity&) = delete;
  Identity& operator=(const Identity&) = delete;

  int id() const { return id_; }

 private:
  static inline int lent_by = 0;  // This process, while some program has its real id.

  const int process_ = ::getpid();
  int id_ = process_;
  std::promise<void> end_;  // The idle thread waits for it to be destroyed.
};

Surroundings::Surroundings() = default;
Surroundings::~Surroundings() { release_claims(); }

void Surroundings::claim_directory() {
  if (directory_ || !is_process_shared()) return;
  const int common = open_working_directory();
  if (common < 0) fail_to_claim("a directory");
  directory_ = Claim{common};
  has_claims_ = true;
}

void Surroundings::claim_umask() {
  if (other_umask_ || !is_process_shared()) return;
  constexpr mode_t strictest = 0777;  // Another OS thread may make a file meanwhile.
  other_umask_ = ::umask(strictest);
  ::umask(*other_umask_);
  has_claims_ = true;
}

void Surroundings::claim_descriptor(int number) {
  if (number < 0 || number > STDERR_FILENO || streams_[number] || !is_process_shared()) return;
  const int common = spare_copy(number);
  if (common < 0 && errno != EBADF) fail_to_claim("standard handles");
  streams_[number] = Claim{common};
  Tenant::current().own_streams.set(number);
  has_claims_ = true;
}

// No copy is kept of what is in place, or closing it would not close it.
void Surroundings::move_in() {
  if (!has_claims_) return;
  if (other_umask_) other_umask_ = ::umask(*other_umask_);
  if (directory_ && ::fchdir(directory_->own) == 0) close_copy(directory_->own);
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    if (!streams_[stream]) continue;
    put_in_place(streams_[stream]->own, stream);
    close_copy(streams_[stream]->own);
  }
}

void Surroundings::move_out() {
  if (!has_claims_) return;
  if (other_umask_) other_umask_ = ::umask(*other_umask_);
  if (directory_ && directory_->own < 0) {
    directory_->own = open_working_directory();
    std::ignore = ::fchdir(directory_->common);
  }
  for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
    if (!streams_[stream]) continue;
    streams_[stream]->own = spare_copy(stream);
    put_in_place(streams_[stream]->common, stream);
  }
}

void Surroundings::release_claims() {
  for (std::optional<Claim>* claim : {&directory_, &streams_[0], &streams_[1], &streams_[2]}) {
    if (!*claim) continue;
    close_copy((*claim)->common);
    close_copy((*claim)->own);
    claim->reset();
  }
  other_umask_.reset();
  has_claims_ = false;
}

void Surroundings::take_over_process() {
  release_claims();
  parent_ = identity_ ? ::getppid() : 0;
  parent_alias_ = identity_ ? identity_->id() : 0;
  identity_ = nullptr;
}

int Surroundings::process_id() {
  // One that has had the process to itself keeps the id that it has seen.
  answers_for_process_ |= !is_process_shared();
  if (answers_for_process_) return world::getpid();
  try {
    if (!identity_) identity_ = std::make_unique<Identity>();
    return identity_->id();
  } catch (const std::system_error& error) {
    errno = error.code().value();
  }
  fail_to_claim("a process id");
}

int Surroundings::parent_process_id() const {
  const int parent = ::getppid();
  return parent_ && parent == parent_ ? parent_alias_ : parent;
}

bool Surroundings::is_own_id(int pid) { return identity_ && identity_->id() == pid; }

Surroundings& surroundings() { return machine().state<Surroundings>(); }

void require_whole_process(std::string_view operation) {
  if (is_process_shared() && !surroundings().answers_for_process())
    fail(std::string(operation) + " would affect the other programs or instances that share this process");
}

void end_program_if_not_alone(int status) {
  Tenant& tenant = Tenant::current();
  if (tenant.scheduler.is_shared()) tenant.kill(status);
  if (!tenant.scheduler.has_sole_owner()) exit_program(status);
}

}  // namespace skein
