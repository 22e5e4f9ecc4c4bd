// The PSGI server. Each worker has a Server, whose thread accepts connections and spawns a thread for each.
//
// connection.hpp is the life of one such thread. It reads with parser.hpp into request.hpp, and answers through
// responder.hpp and response.hpp. pool.hpp is what the workers share. lib/Skein/Server.pm has the parts in Perl.
#pragma once

#include "runtime/psgi/limits.hpp"
#include "runtime/psgi/pool.hpp"
#include "scheduler/thread.hpp"
#include "vm/value/code.hpp"
#include "vm/value/hash.hpp"

namespace skein::psgi {

class Connection;

class Server final : public Object {
 public:
  Server(Seat seat, const Limits& allowed) : limits(allowed), seat_(std::move(seat)) {}

  Pool& pool() const { return *seat_.pool; }
  // Serves until the pool is stopped and the requests in flight are over. A server runs once.
  Ref<Continuation> run(Code& served, Hash& constants);
  void remove(Connection& connection);

  const Limits limits;
  Ref<Code> application;
  Ref<Hash> environment;  // What is the same for every request.
  WaitQueue idle;         // The connections that are between requests, which end when the server stops.

 private:
  class Acceptor;

  void admit(int socket, const Endpoint& peer);

  const Seat seat_;
  Chain<Connection> connections_;
  std::size_t count_ = 0;    // Of those connections.
  std::size_t refused_ = 0;  // How many of them are there only to be told that there are too many.
  WaitQueue emptied_;
};

}  // namespace skein::psgi
