// The socket of one connection, with what has come in and what is to go out. Nothing here waits.
#pragma once

#include "runtime/io/byte_queue.hpp"
#include "runtime/io/descriptor.hpp"
#include "runtime/io/handle.hpp"
#include "scheduler/timers.hpp"

namespace skein::psgi {

enum class Transfer : std::uint8_t { Done, WouldBlock, Ended };

class Client final : public Object {
 public:
  Client(int socket, double write_time);

  Transfer receive();  // Some input.
  Transfer send();     // All the output. It has Ended if the client has taken none for too long.
  // After WouldBlock, and before the running thread parks.
  void watch_input(double deadline);
  void watch_output();

  bool is_gone() const { return is_gone_ || socket() < 0; }
  void check_for_hangup();  // For when there is nothing to send, which would have shown it.
  std::uint64_t bytes_sent() const { return bytes_sent_; }

  void stop_sending();
  void close();

  // psgix.io. Input that has been read ahead goes with the handle, and comes back with it.
  Value lend();
  bool is_lent() const { return is_lent_; }
  void take_back();
  void give_away();  // The socket stays open for as long as the application keeps the handle.

  ByteQueue input, output;

 private:
  int socket() const { return descriptor_ ? descriptor_->number() : -1; }
  FileHandle* open_file() const;
  void make_handle();
  Transfer end();
  void dispose() override;

  Ref<Descriptor> descriptor_;  // Null once it is closed or given away.
  Ref<Glob> handle_;            // Null until it is first lent. From then on it owns the descriptor.
  const double write_time_;
  double write_deadline_ = never;  // Set while output is held up.
  std::uint64_t bytes_sent_ = 0;
  bool is_gone_ = false;
  bool is_lent_ = false;
};

}  // namespace skein::psgi
