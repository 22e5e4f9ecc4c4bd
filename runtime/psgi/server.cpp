#include "runtime/psgi/server.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <cstring>

#include "runtime/io/io.hpp"
#include "runtime/os/world.hpp"
#include "runtime/psgi/connection.hpp"
#include "scheduler/core/scheduler.hpp"
#include "vm/object/errors.hpp"

namespace skein::psgi {
namespace {

constexpr Awaited a_connection{"io", "a connection", Awaited::Source::World};
constexpr Awaited requests_in_flight{"thread", "the requests in flight", Awaited::Source::World};
constexpr Awaited the_instances{"thread", "the application's instances to end", Awaited::Source::World};

constexpr int most_accepted_at_once = 64;
constexpr std::size_t most_being_refused = 256;  // Any more wait in the kernel's queue.
constexpr double pause_when_full = 0.02;
constexpr double pause_when_ahead = 0.001;
// A shared application waits for its client. So little is left behind that a thread can write to many without waiting.
constexpr std::uint64_t shared_allowance = 65536;

bool is_shortage(int error) { return error == EMFILE || error == ENFILE || error == ENOBUFS || error == ENOMEM; }

// The usual soft limit of 1024 is there for programs that use select(2).
void allow_all_descriptors() {
  rlimit limit;
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

// A timer, and not the acceptor's thread, since a request that computes may never let that run.
class Server::Shutdown final : public Timer {
 public:
  explicit Shutdown(Server& server) : server_(server) {
    Scheduler& scheduler = Tenant::current().scheduler;
    scheduler.timers().start(*this, scheduler.now() + server.limits.shutdown_time);
  }

 private:
  void expire() override {
    const Machine::Activation active(owner_);
    server_.cut_off_ = std::ranges::count(server_.connections_, true, &Connection::has_request_in_flight);
    std::vector<Ref<Connection>> overdue;
    for (Connection& connection : server_.connections_) overdue.emplace_back(connection);
    for (const Ref<Connection>& connection : overdue) connection->cut_off();
    wake_all(server_.on_change_, Wake::Ready);
  }

  Server& server_;
  Machine& owner_ = machine();
};

class Server::Acceptor final : public Continuation, public ForkHook {
 public:
  explicit Acceptor(Server& server) : server_(server) { Runtime::current().fork_hooks.push_back(*this); }

  bool eval(Interpreter& interpreter) override {
    Thread& thread = Thread::current();
    thread.take_wake();
    thread_ = &thread;
    if (!server_->is_stopping()) {
      accept_and_wait();
    } else if (!server_->listeners_.empty()) {
      begin_stopping();
    } else if (server_->count_ > 0 && !server_->cut_off_) {
      thread.wait_in(server_->on_change_);
      thread.park(requests_in_flight);
    } else if (server_->supervisor_ && server_->supervisor_thread_->is_live()) {
      server_->supervisor_->close();
      thread.wait_in(server_->supervisor_thread_->joiners);
      thread.park(the_instances);
    } else {
      server_->shutdown_->stop();
      return return_to_back(interpreter, List{server_->cut_off_.value_or(0)});
    }
    return true;
  }
  void setr(Values /*results*/) override {}
  void abandon() override {
    server_->stop();
    server_->close_listeners();
  }
  void on_fork() override {
    if (Tenant::current().scheduler.running() != thread_) server_->on_fork();
  }

 private:
  enum class Backlog : std::uint8_t { Empty, Waiting, Ahead, Full };  // Later ones take precedence.

  // A worker that is ahead leaves the others one moment to accept, and then takes what they have not.
  void accept_and_wait() {
    const Backlog backlog = accept_from_all();
    has_deferred_ = backlog == Backlog::Ahead;
    Thread& thread = Thread::current();
    if (backlog == Backlog::Waiting || server_->is_stopping()) {
      thread.must_stop = true;
      return;
    }
    thread.wait_in(server_->on_change_);
    if (backlog == Backlog::Empty)
      for (const Listener& listener : server_->listeners_) watch({listener.socket(), Direction::Read});
    else thread.wake_at(scheduler_time() + (has_deferred_ && !takes_turns() ? pause_when_ahead : pause_when_full));
    thread.park(a_connection);
  }

  // Whether this is one of several workers that each serve one request at a time.
  bool takes_turns() const {
    return server_->own_instance_ && server_->dispatcher->sharing == Sharing::Exclusive &&
           server_->balance.workers() > 1;
  }

  bool is_ahead() const {
    const std::size_t least = server_->balance.least_load();
    return server_->count_ > (takes_turns() ? least : least + least / 4 + 1);
  }

  Backlog accept_from_all() {
    Backlog backlog = Backlog::Empty;
    for (const Listener& listener : server_->listeners_) backlog = std::max(backlog, accept_from(listener));
    return backlog;
  }

  Backlog accept_from(const Listener& listener) {
    const bool waits_its_turn = takes_turns() && !server_->is_stopping();
    for (int count = 0; count < (waits_its_turn ? 1 : most_accepted_at_once); ++count) {
      if (server_->refused_ >= most_being_refused || (waits_its_turn && !server_->dispatcher->has_room()))
        return Backlog::Full;
      if (!has_deferred_ && is_ahead()) return Backlog::Ahead;
      sockaddr_storage peer{};
      socklen_t size = sizeof peer;
      const int socket = world::accept4(listener.socket(), reinterpret_cast<sockaddr*>(&peer), &size, SOCK_CLOEXEC);
      if (socket >= 0) server_->admit(socket, Endpoint::of(peer));
      else if (errno == EAGAIN) return Backlog::Empty;
      else if (is_shortage(errno)) return report_shortage(errno);
    }
    return Backlog::Waiting;
  }

  Backlog report_shortage(int error) {
    constexpr double quiet_time = 60;
    if (scheduler_time() >= next_report_) {
      next_report_ = scheduler_time() + quiet_time;
      write_standard_error(*String::make("Can't accept a connection: " + std::string(std::strerror(error)) + "\n"));
    }
    return Backlog::Full;
  }

  // Those in the kernel's queue have connected, and may have sent a request.
  void begin_stopping() {
    has_deferred_ = true;
    for (int round = 0; round < most_accepted_at_once && !server_->cut_off_ && accept_from_all() == Backlog::Waiting;)
      ++round;
    server_->close_listeners();
  }

  const Ref<Server> server_;
  const Thread* thread_ = nullptr;
  double next_report_ = 0;
  bool has_deferred_ = false;
};

Server::Server(const Limits& allowed, Sharing sharing, std::size_t workers)
    : limits(allowed),
      spool_space(std::make_shared<SpoolSpace>(
          SpoolSpace{.disk_left = static_cast<std::int64_t>(std::max(allowed.spool_size, allowed.body_size))})),
      dispatcher(std::make_shared<Dispatcher>(sharing,
                                              sharing == Sharing::Shared ? shared_allowance : allowed.spool_size / 8)),
      balance(workers) {
  allow_all_descriptors();
}

void Server::listen_on(const std::string& address) {
  endpoints_.push_back(Endpoint::local_end_of(listeners_.emplace_back(address).socket()));
}

void Server::listen_on(int inherited_socket) {
  endpoints_.push_back(Endpoint::local_end_of(listeners_.emplace_back(inherited_socket).socket()));
}

void Server::close_listeners() {
  for (const Listener& listener : listeners_) forget_descriptor(listener.socket());
  listeners_.clear();
}

void Server::check_unused() const {
  if (own_instance_ || supervisor_) fail("This server has been run already");
}

void Server::serve_here(Application& application) {
  check_unused();
  application_ = application;
  own_instance_ = std::make_shared<Instance>(dispatcher, Tenant::current());
  own_instance_->serve_here(application);
}

Supervisor& Server::supervise(std::string source, std::vector<std::string> arguments) {
  check_unused();
  supervisor_ = make<Supervisor>(dispatcher, limits, std::move(source), std::move(arguments));
  supervisor_->on_exit = [server = Ref<Server>(this)](int status) {
    server->exit_status_ = status;
    server->stop();
  };
  supervisor_thread_ = Thread::current().spawn_child(supervisor_);
  return *supervisor_;
}

Ref<Continuation> Server::run() { return make<Acceptor>(*this); }

void Server::stop() {
  if (is_stopping()) return;
  shutdown_ = make<Shutdown>(*this);
  if (!own_instance_ && !supervisor_) shutdown_->stop();  // It may never run, and must not keep the program waiting.
  if (supervisor_ && supervisor_->is_starting()) supervisor_->close();
  for (Connection& connection : connections_) connection.on_stopping();
  wake_all(on_change_, Wake::Ready);
}

void Server::admit(int socket, const Endpoint& peer) {
  const bool has_room = count_ - refused_ < limits.connections;
  const Ref<Connection> connection =
      make<Connection>(*this, socket, peer, has_room ? Connection::Welcome::Served : Connection::Welcome::Refused);
  connections_.push_back(*connection);
  refused_ += !has_room;
  balance.note_load(++count_);
  connection->thread = Thread::current().spawn_child(connection).get();
}

void Server::remove(Connection& connection) {
  if (!connection.is_linked()) return;
  connection.unlink();
  refused_ -= connection.welcome == Connection::Welcome::Refused;
  --count_;
  if (!dispatcher->is_forked) balance.note_load(count_);
  if (count_ == 0 && is_stopping()) wake_all(on_change_, Wake::Ready);
}

// A child that lives on must not keep the port, or other clients' connections, open.
void Server::on_fork() {
  dispatcher->is_forked = true;
  listeners_.clear();
  if (shutdown_) shutdown_->stop();
  for (Connection& connection : connections_) connection.on_fork(*Tenant::current().scheduler.running());
}

}  // namespace skein::psgi
