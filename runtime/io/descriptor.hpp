// A file descriptor that looks blocking to the program, yet never blocks the process.
//
// O_NONBLOCK is shared with the shell and with every child, so it is never set here. Instead each call is made in a
// way that cannot block: MSG_DONTWAIT for sockets, RWF_NOWAIT or a poll(2) beforehand for pipes and terminals.
// Other processes can change that flag and a socket's timeouts, so once one of them may have the file, the kernel is
// asked each time.
#pragma once

#include <poll.h>

#include <functional>
#include <optional>

#include "runtime/io/conversation.hpp"
#include "scheduler/core/thread.hpp"
#include "vm/object/value.hpp"

namespace skein {

class Descriptor;

// Stands between a socket and the bytes that are read and written on it, as TLS does. It never waits.
class Transport : public Object {
 public:
  // As recv(2) and send(2) with MSG_DONTWAIT.
  virtual std::int64_t read(char* into, std::size_t size) = 0;
  virtual std::int64_t write(std::string_view bytes) = 0;
  // A writer that was told to try these bytes again will not.
  virtual void withdraw(std::string_view bytes) = 0;
  // For another descriptor of the same socket.
  virtual Ref<Transport> copy_for(Descriptor& copy) = 0;
  // What to wait for when going in this direction has given EAGAIN.
  virtual Direction awaited(Direction direction) const = 0;
  // Whether a read would give something, if only the end, without anything more from the socket.
  virtual bool is_readable() const = 0;
  // Tells the peer that no more will come, unless `abandon` was called first.
  virtual void finish() = 0;
  virtual void abandon() = 0;
};

// How many seconds a close that must not hang waits for a peer to take more.
constexpr double patience_with_stalled_peer = 1;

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
  static Descriptor* find(int number);  // Null if nothing is using it.

  explicit Descriptor(int number) : number_(number) {}

  int number() const { return number_; }  // -1 once it is closed.
  Type type() { return type_ == Type::Unknown ? classify() : type_; }
  bool may_wait() { return type() != Type::File; }

  // Each `adopt` and `share` is matched by one of these. The last user's `close` closes the descriptor.
  bool close();
  void abandon();
  // Makes this number refer to the same file as `other`.
  bool redirect_to(const Descriptor& other);
  // Its number is about to be closed, or given to another file.
  void forget_file();

  std::int64_t read(char* into, std::size_t size);
  std::int64_t write(std::string_view bytes);
  // Turns the result of a system call that was told not to wait into a count, `failed` or `would_block`.
  std::int64_t outcome_of(std::int64_t result);
  bool is_ready(Direction direction) const;
  bool is_nonblocking();                                  // By the program's wish.
  std::optional<double> time_limit(Direction direction);  // SO_RCVTIMEO or SO_SNDTIMEO.

  // For whatever reads or writes a socket by other means than `read` and `write`.
  bool is_cut_off() const { return conversation_ && conversation_->is_cut_off(); }  // Then it reads as at its end.
  bool begin_sending();                                    // False, with $! set, if it is cut off.
  std::int64_t outcome_of_receiving(std::int64_t result);  // `outcome_of`, for a call that takes input.
  Conversation& conversation();
  Conversation* conversation_if_any() const { return conversation_.get(); }
  // It was made by dup(2), from that or from a number that nothing is using.
  void note_copy_of(Descriptor* original);

  // Waits after `would_block`. Ready means "try again"; anything else has set $!. If there is a `call` it may park
  // that instead, and give None. Readers that give the same `need` are woken one at a time: see Reactor::line_for.
  static constexpr std::uint64_t unstated_need = 0, any_input = 1;
  Wake wait(Direction direction, Call* call = nullptr, std::uint64_t need = unstated_need);

  // The system cannot tell the waiting threads that another one has emptied or filled the buffer that they share.
  void wake_waiters() {
    if (!waiters_.empty()) wake_all(waiters_, Wake::Ready);
  }
  void wake_readers();
  // Whether a thread is waiting that way, or was unwound while it waited.
  bool is_stalled(Direction direction) const {
    return direction == Direction::Read ? awaits_input_ : waiting_writers > 0 || has_abandoned_output;
  }

  std::optional<double> patience;     // While its handle is closing: how long a write waits for the peer to take more.
  int waiting_writers = 0;            // Of buffered output.
  bool has_abandoned_output = false;  // What a writer left in the buffer as it was unwound.

  Ref<Transport> transport;  // Null for all but a few sockets.

 private:
  // What the kernel said, each when it was first asked.
  struct Settings {
    std::uint32_t epoch = 0;
    std::optional<bool> is_nonblocking{};
    std::optional<double> receive_timeout{}, send_timeout{};  // Zero for none.
  };

  Settings& settings();
  Type classify();
  std::int64_t not_ready();
  std::int64_t read_pipe(char* into, std::size_t size);
  std::int64_t read_terminal(char* into, std::size_t size);
  template <class SystemCall>
  std::int64_t briefly(SystemCall call);
  void join_waiters(Interest interest, std::uint64_t need);
  Wake wait_for_readiness(Interest interest, std::optional<double> seconds, std::uint64_t need);

  WaitQueue waiters_;
  WaitQueue lined_up_;                // The readers that are in one of the reactor's lines instead.
  Ref<Conversation> conversation_;    // Null unless it is a socket that has been written to, copied or shared.
  std::size_t terminal_request_ = 0;  // The size of a read that has to wait as a raw mode says.
  Settings settings_;
  std::uint32_t sharing_epoch_ = 0;  // When it was opened. Zero if it may be a copy of another process's.
  int number_;
  int users_ = 0;
  Type type_ = Type::Unknown;
  bool is_terminal_read_due_ = false;  // That wait is over.
  bool was_cut_short_ = false;  // A call blocked though poll(2) called it ready, so there may be no event to wait for.
  bool supports_nowait_ = true;
  bool awaits_input_ = false;
};

// What a native that may have parked in `wait` calls in place of `take_wake`.
Wake resume_waiting();
// The same. False, with $! set, if a signal or a `close` ended the wait.
bool resume_system_call();

// For what no descriptor announces, such as a lock coming free: calls `is_over` on a timer until it gives true, while
// other threads run. False, with $! set, if a signal ends the wait or the seconds run out.
bool retry_until(const std::function<bool()>& is_over, std::optional<double> seconds = std::nullopt);

// poll(2), during which other threads run. A negative timeout is none; what is left of it is written back.
// Gives -1 with $! set if it fails, is interrupted, or another thread closes one of them.
int poll_descriptors(std::span<pollfd> descriptors, double& seconds);

}  // namespace skein
