// The PSGI server. Each worker process has a Server, whose thread accepts connections and spawns a thread for each.
//
// connection.hpp is the life of one such thread. It reads a request with parser.hpp, and submits it as a job (job.hpp)
// to an instance of the application (instance.hpp), of which supervisor.hpp keeps enough. There exchange.hpp calls the
// application, which answers through responder.hpp and response.hpp. lib/Skein/Server.pm has the parts in Perl.
#pragma once

#include <list>

#include "runtime/psgi/address.hpp"
#include "runtime/psgi/balance.hpp"
#include "runtime/psgi/supervisor.hpp"

namespace skein::psgi {

class Connection;

class Server final : public Object {
 public:
  Server(const Limits& allowed, Sharing sharing, std::size_t workers);

  // These fail with a Perl error.
  void listen_on(const std::string& address);
  void listen_on(int inherited_socket);
  const std::vector<Endpoint>& endpoints() const { return endpoints_; }
  void close_listeners();

  // One of these two comes before `run`. See Supervisor for the second.
  void serve_here(Application& application);
  Supervisor& supervise(std::string source, std::vector<std::string> arguments);
  Supervisor* supervisor() const { return supervisor_.get(); }

  // Serves until it is stopped and the requests in flight are over, and gives how many it had to cut off.
  Ref<Continuation> run();
  void stop();
  bool is_stopping() const { return static_cast<bool>(shutdown_); }
  int exit_status() const { return exit_status_; }  // Of a shared application that has called `exit`.

  void remove(Connection& connection);

  const Limits limits;
  const std::shared_ptr<SpoolSpace> spool_space;
  const std::shared_ptr<Dispatcher> dispatcher;
  Balance balance;

 private:
  class Acceptor;
  class Shutdown;

  void check_unused() const;
  void admit(int socket, const Endpoint& peer);
  void on_fork();

  std::list<Listener> listeners_;
  std::vector<Endpoint> endpoints_;
  Ref<Application> application_;  // Null unless it is served here.
  std::shared_ptr<Instance> own_instance_;
  Ref<Supervisor> supervisor_;
  Ref<Thread> supervisor_thread_;
  Ref<Timer> shutdown_;                 // Null until it is stopped.
  std::optional<std::size_t> cut_off_;  // Set when the shutdown time is up.
  Chain<Connection> connections_;
  std::size_t count_ = 0;    // Of those connections.
  std::size_t refused_ = 0;  // How many of them are there only to be told that there are too many.
  WaitQueue on_change_;      // Woken when it is stopped, and when it has no connections left after that.
  int exit_status_ = 0;
};

}  // namespace skein::psgi
