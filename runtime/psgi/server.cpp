#include "runtime/psgi/server.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/io/io.hpp"
#include "runtime/psgi/connection.hpp"
#include "vm/exec/errors.hpp"

namespace skein::psgi {
namespace {

constexpr Awaited a_connection{"a connection", Awaited::Source::World};
constexpr Awaited requests_in_flight{"the requests in flight", Awaited::Source::World};

constexpr int most_accepted_at_once = 64;
constexpr std::size_t most_being_refused = 256;  // Any more wait in the kernel's queue.
constexpr double pause_when_full = 0.02;
constexpr double pause_when_ahead = 0.001;

bool is_shortage(int error) { return error == EMFILE || error == ENFILE || error == ENOBUFS || error == ENOMEM; }

}  // namespace

class Server::Acceptor final : public Continuation {
 public:
  explicit Acceptor(Server& server) : server_(server) {}

  bool eval(Interpreter& interpreter) override {
    take_wake();
    if (is_listening_ && !pool().is_stopping()) accept_and_wait();
    else if (is_listening_) begin_stopping();
    else if (server_->count_ > 0 && scheduler_time() < deadline_) wait_for_connections();
    else end(interpreter);
    return true;
  }
  void setr(Values /*results*/) override {}
  void abandon() override {
    pool().stop();
    stop_listening();
  }

 private:
  enum class Backlog : std::uint8_t { Empty, Waiting, Ahead, Full };  // Later ones take precedence.

  Pool& pool() const { return server_->pool(); }

  // A worker that is ahead leaves the others one moment to accept, and then takes what they have not.
  void accept_and_wait() {
    const Backlog backlog = accept_from_all();
    has_deferred_ = backlog == Backlog::Ahead;
    Thread& thread = Thread::current();
    if (backlog == Backlog::Waiting) {
      thread.must_stop = true;
      return;
    }
    watch({pool().stop_descriptor(), Direction::Read});
    if (backlog == Backlog::Empty)
      for (const Listener& listener : pool().listeners()) watch({listener.socket(), Direction::Read});
    else thread.wake_at(scheduler_time() + (has_deferred_ ? pause_when_ahead : pause_when_full));
    thread.park(a_connection);
  }

  Backlog accept_from_all() {
    Backlog backlog = Backlog::Empty;
    for (const Listener& listener : pool().listeners()) backlog = std::max(backlog, accept_from(listener));
    return backlog;
  }

  Backlog accept_from(const Listener& listener) {
    for (int count = 0; count < most_accepted_at_once; ++count) {
      if (server_->refused_ >= most_being_refused) return Backlog::Full;
      if (!has_deferred_ && pool().is_ahead(server_->seat_.index)) return Backlog::Ahead;
      sockaddr_storage peer{};
      socklen_t size = sizeof peer;
      const int socket = ::accept4(listener.socket(), reinterpret_cast<sockaddr*>(&peer), &size, SOCK_CLOEXEC);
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
    for (int round = 0; round < most_accepted_at_once && accept_from_all() == Backlog::Waiting;) ++round;
    stop_listening();
    deadline_ = scheduler_time() + server_->limits.shutdown_time;
  }

  void stop_listening() {
    if (!std::exchange(is_listening_, false)) return;
    forget_descriptor(pool().stop_descriptor());
    for (const Listener& listener : pool().listeners()) forget_descriptor(listener.socket());
    pool().leave();
    wake_all(server_->idle, Wake::Ready);
  }

  void wait_for_connections() {
    Thread& thread = Thread::current();
    thread.wait_in(server_->emptied_);
    thread.wake_at(deadline_);
    thread.park(requests_in_flight);
  }

  // Gives the number of requests that had to be cut off.
  void end(Interpreter& interpreter) {
    const List results{std::ranges::count(server_->connections_, false, &Connection::has_sent_all)};
    std::vector<Ref<Thread>> overdue;
    for (const Connection& connection : server_->connections_) overdue.emplace_back(connection.thread);
    for (const Ref<Thread>& thread : overdue) thread->cancel();
    const Ref<Continuation> self = interpreter.go_to(back_);
    back_->setr(results);
  }

  const Ref<Server> server_;
  double deadline_ = never;
  double next_report_ = 0;
  bool is_listening_ = true;
  bool has_deferred_ = false;
};

Ref<Continuation> Server::run(Code& served, Hash& constants) {
  if (application) fail("This server has been run already");
  application = served;
  environment = constants;
  return make<Acceptor>(*this);
}

void Server::admit(int socket, const Endpoint& peer) {
  const bool has_room = count_ - refused_ < limits.connections;
  const Ref<Connection> connection =
      make<Connection>(*this, socket, peer, has_room ? Connection::Welcome::Served : Connection::Welcome::Refused);
  connections_.push_back(*connection);
  refused_ += !has_room;
  pool().note_load(seat_.index, ++count_);
  connection->thread = Thread::current().spawn_child(connection).get();
}

void Server::remove(Connection& connection) {
  if (!connection.is_linked()) return;
  connection.unlink();
  refused_ -= connection.welcome == Connection::Welcome::Refused;
  pool().note_load(seat_.index, --count_);
  if (count_ == 0) wake_all(emptied_, Wake::Ready);
}

}  // namespace skein::psgi
