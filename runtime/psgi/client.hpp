// The socket of one connection, with what has come in and what is to go out. Nothing here waits. It belongs to no
// runtime: the connection's thread and the application's both use it.
#pragma once

#include "runtime/psgi/address.hpp"
#include "runtime/psgi/spool.hpp"
#include "scheduler/core/timers.hpp"

namespace skein::psgi {

enum class Transfer : std::uint8_t { Done, WouldBlock, Ended };

class Loan;

class Client {
 public:
  Client(int socket, Endpoint from, double write_time, const std::shared_ptr<SpoolSpace>& space);
  ~Client();
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;

  Transfer receive();                  // Some input.
  void write(std::string_view bytes);  // Adds to the output.
  Transfer send();                     // All the output. It has Ended if the client has taken none for too long.
  // After WouldBlock, and before the running thread parks.
  void watch_input(double deadline) const;
  void watch_output() const;

  int socket() const { return socket_; }  // -1 once it is closed.
  bool is_gone() const { return is_gone_ || socket_ < 0; }
  // For when there is nothing to send, which would have shown that the client has gone. It may be waiting still.
  bool has_stopped_sending();
  // For before a response, to tell those two apart: sends its first byte, which one that has gone will refuse.
  void probe();
  bool was_probed() const { return bytes_sent_early_ > 0; }
  void give_up();
  std::uint64_t bytes_sent() const { return bytes_sent_; }

  void stop_sending() const;
  void close();
  void close_after_fork();  // Leaves the parent's connection as it is.

  const Endpoint local, peer;
  Buffer input;
  Spool output;
  Loan* loan = nullptr;  // While the application has psgix.io.

 private:
  Transfer end();

  int socket_;
  const double write_time_;
  double write_deadline_ = never;  // Set while output is held up.
  std::uint64_t bytes_sent_ = 0;
  std::size_t bytes_sent_early_ = 0;  // Of those that are next in the output.
  bool is_gone_ = false;
};

}  // namespace skein::psgi
