// A file descriptor that looks blocking to the program, yet never blocks the process.
//
// O_NONBLOCK is shared with the shell and with every child, so it is never set here. Instead each call is made in a
// way that cannot block: MSG_DONTWAIT for sockets, RWF_NOWAIT or a poll(2) beforehand for pipes and terminals.
#pragma once

#include <poll.h>

#include <optional>

#include "scheduler/waiting.hpp"
#include "vm/value/value.hpp"

namespace skein {

class Descriptor : public Object {
 public:
  enum class Type : std::uint8_t { Unknown, File, Pipe, Socket, Terminal, Device };

  // Results of `read` and `write` other than a count. With `failed`, $! is set.
  static constexpr std::int64_t failed = -1;
  static constexpr std::int64_t would_block = -2;

  // For a descriptor that was just made with close-on-exec set, which it keeps only if it is above $^F.
  static Ref<Descriptor> adopt(int number, Type type = Type::Unknown);
  // For one that exists already, and that other handles may be using.
  static Ref<Descriptor> share(int number);

  explicit Descriptor(int number) : number_(number) {}

  int number() const { return number_; }  // -1 once it is closed.
  Type type() { return type_ == Type::Unknown ? classify() : type_; }
  bool may_wait() { return type() != Type::File; }

  // Each `adopt` and `share` is matched by one of these. The last user's `close` closes the descriptor.
  bool close();
  void abandon();
  // Makes this number refer to the same file as `other`.
  bool redirect_to(const Descriptor& other);

  std::int64_t read(char* into, std::size_t size);
  std::int64_t write(std::string_view bytes);
  // Turns the result of a system call that was told not to wait into a count, `failed` or `would_block`.
  std::int64_t outcome_of(std::int64_t result);
  bool is_ready(Direction direction) const;
  bool is_nonblocking();  // By the program's wish.

  // Waits after `would_block`. Ready means "try again"; anything else has set $!. If there is a `call` it may park
  // that instead, and give None.
  Wake wait(Direction direction, Call* call = nullptr);

  std::optional<double> receive_timeout, send_timeout;  // SO_RCVTIMEO and SO_SNDTIMEO.

 private:
  Type classify();
  std::int64_t not_ready();

  int number_;
  int users_ = 0;
  std::uint32_t flags_epoch_ = 0;  // When `is_nonblocking_` was read.
  Type type_ = Type::Unknown;
  bool is_nonblocking_ = false;
  bool supports_nowait_ = true;
};

// For a native that may have parked. False, with $! set, if a signal or a `close` ended the wait.
bool resume_system_call();

// poll(2), during which other threads run. A negative timeout is none; what is left of it is written back.
// Gives -1 with $! set if it fails or is interrupted.
int poll_descriptors(std::span<pollfd> descriptors, double& seconds);

}  // namespace skein
