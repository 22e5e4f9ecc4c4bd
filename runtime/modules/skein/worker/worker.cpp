// Skein::Worker: a runtime on an OS thread of its own, and the line to it. lib/Skein/Worker.pm has the rest.
#include <cstring>
#include <thread>

#include "runtime/core/permissions.hpp"
#include "runtime/core/runtime.hpp"
#include "runtime/inspect/inspector.hpp"
#include "runtime/io/blocking_limit.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "runtime/modules/skein/worker/line.hpp"
#include "runtime/modules/skein/worker/subs.hpp"
#include "runtime/os/os_threads.hpp"
#include "runtime/os/world.hpp"
#include "scheduler/core/reactor.hpp"
#include "scheduler/core/scheduler.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace worker {
namespace {

// One runtime's end of a line.
class Port final : public Object {
 public:
  enum class Side : std::uint8_t { Parent, Worker };

  Port(std::shared_ptr<Line> shared, Side side)
      : line(std::move(shared)),
        own(side == Side::Parent ? line->parent : line->worker),
        other(side == Side::Parent ? line->worker : line->parent) {
    world::stop_recording_inputs();
  }
  ~Port() override {
    // A worker goes on listening to its bell, for a cancellation.
    if (&own == &line->parent && !heap().is_tearing_down()) forget_descriptor(own.bell);
    if (!is_in_own_process()) std::ignore = runner.release();  // A forked child has no such thread to join.
    if (!runner) return;
    cancel();
    if (line->is_done) runner->join();
    else runner->detach();
  }

  bool is_in_own_process() const { return process_ == ::getpid(); }
  void cancel() const {
    line->is_cancelled = true;
    other.ring();
  }
  void park(Call& call) const { park_until_ready(call, {own.bell, Direction::Read}); }

  const std::shared_ptr<Line> line;
  Line::End &own, &other;
  std::unique_ptr<std::thread> runner;  // The parent's.

 private:
  const int process_ = ::getpid();
};

// In a worker: what it was started with.
struct Origin : Object {
  std::shared_ptr<Line> line;
  std::optional<Parcel> job;
};

Origin& origin() {
  Origin& found = machine().state<Origin>();
  if (!found.line) fail("This runtime is not a worker");
  return found;
}

Port& port_of(const Call& call, std::size_t arguments = 0) {
  Port& port = self<Port>(call, arguments, arguments);
  if (!port.is_in_own_process()) fail("Can't use a worker of the process that this one was forked from");
  take_wake();
  return port;
}

Value unpacked(const Parcel& parcel) {
  List no_subs;
  return parcel.unpack(no_subs);
}

struct Assignment {
  std::shared_ptr<Line> line;
  Parcel job;
  std::vector<std::string> include_path;
  Limits limits;
  JitSettings jit;
};

void move_in(Assignment& given) {
  Origin& own = machine().state<Origin>();
  own.line = given.line;
  own.job = std::move(given.job);
  Array& include_path = machine().glob("INC").array();
  include_path.clear();
  for (const std::string& folder : given.include_path) include_path.push(folder);
  Runtime::current().set_limits(given.limits);
  machine().jit = given.jit;

  Tenant& tenant = Tenant::current();
  tenant.scheduler.reactor().listen(own.line->worker.bell,
                                    [&tenant, line = own.line.get(), has_struck = false]() mutable {
                                      // Unlike `cancel`, this also ends the wait for other threads at the end of the
                                      // program.
                                      if (line->is_cancelled && !std::exchange(has_struck, true))
                                        tenant.main_thread().post_unwind({PendingUnwind::Reason::Cancel, {}});
                                    });
}

int run_program(Assignment& given) try {
  Scheduler scheduler(Scheduler::Standing::Guest);
  inspect::listen_too(scheduler);
  Runtime runtime(scheduler);
  runtime.start({.name = "(worker)", .source = "require Skein::Worker; Skein::Worker::_work()"},
                [&] { move_in(given); });
  scheduler.run();
  return runtime.exit_status();
} catch (const std::bad_alloc&) {  // There was no room for its stack.
  return ENOMEM;
}

void run_worker(Assignment given) {
  given.line->exit_status = run_program(given);
  const std::lock_guard guard(given.line->mutex);
  given.line->parent.is_inbox_closed = given.line->worker.is_inbox_closed = true;
  given.line->is_done = true;
  given.line->parent.ring();
}

int start_thread(Port& port, Assignment given) {
  try {
    port.runner = std::make_unique<std::thread>(start_os_thread(run_worker, std::move(given)));
    // The worker keeps this program's directory and umask, which are not the process's for long.
    if (Tenant::current().scheduler.is_shared()) ::unshare(CLONE_FS);
    return 0;
  } catch (const std::system_error& error) {
    return error.code().value();
  }
}

Value start(const Value& invocant, const Value& job, Code& describer) {
  require_permission(Act::StartProcess, "Skein::Worker->new");
  Assignment given{nullptr, Parcel::pack(job, &describer), {}, Runtime::current().limits(), machine().jit};
  List folders;
  copy_elements(machine().glob("INC").array(), folders);
  for (const Value& folder : folders)
    if (folder.is_string()) given.include_path.emplace_back(folder.as_string().view());

  Tenant::current().scheduler.reactor();  // Waiting for the worker's end must not fail.
  BlockingLimit::reserve_signal();
  given.line = std::make_shared<Line>();
  const bool has_bells = given.line->parent.bell >= 0 && given.line->worker.bell >= 0;
  const Ref<Port> port = make<Port>(given.line, Port::Side::Parent);
  if (const int error = has_bells ? start_thread(*port, std::move(given)) : EMFILE)
    fail(std::string("Can't start a worker: ") + std::strerror(error));
  return new_object(port, invocant);
}

enum class Room : std::uint8_t { Free, Full, Closed };

// With a parcel, puts it in if there is room.
Room offer(Port& port, Parcel* parcel) {
  const std::lock_guard guard(port.line->mutex);
  if (port.other.is_inbox_closed) return Room::Closed;
  if (port.other.inbox.size() >= Line::capacity) return Room::Full;
  if (!parcel) return Room::Free;
  port.other.inbox.push_back(std::move(*parcel));
  if (port.other.inbox.size() == 1) port.other.ring();
  return Room::Free;
}

void send(Call& call) {
  Port& port = port_of(call, 1);
  Room room = offer(port, nullptr);
  if (room == Room::Free) {
    Parcel parcel = Parcel::pack(call[1]);
    room = offer(port, &parcel);
  }
  if (room == Room::Closed) fail("Can't send on a closed channel");
  if (room == Room::Full) return port.park(call);
  call.give(true);
}

// False if there is nothing yet, but there may be.
bool try_receive(Port& port, Call& call) {
  std::unique_lock guard(port.line->mutex);
  if (port.own.inbox.empty()) return port.own.is_inbox_closed;
  if (port.own.inbox.size() == Line::capacity) port.other.ring();
  const Parcel parcel = std::move(port.own.inbox.front());
  port.own.inbox.pop_front();
  guard.unlock();
  call.give(unpacked(parcel));
  return true;
}

void receive(Call& call) {
  Port& port = port_of(call);
  if (!try_receive(port, call)) port.park(call);
}

void close(Call& call) {
  Port& port = port_of(call);
  const std::lock_guard guard(port.line->mutex);
  port.other.is_inbox_closed = true;
  port.other.ring();
  port.own.ring();  // For those who wait to send.
}

void await_end(Call& call) {
  Port& port = port_of(call);
  if (!port.line->is_done) return port.park(call);
  if (port.line->outcome) return call.give(unpacked(*port.line->outcome));
  if (port.line->is_cancelled) raise(error_object("Skein::Cancelled", "Worker was cancelled"));
  fail("Worker exited with status " + std::to_string(port.line->exit_status));
}

void destroy_worker(Call& call) {
  Port& port = self<Port>(call);
  take_wake();
  if (!port.is_in_own_process() || port.line->is_done) return;
  port.cancel();
  port.park(call);
}

List take_job() {
  Origin& own = origin();
  if (!own.job) fail("This worker has started already");
  List subs;
  const Value job = std::exchange(own.job, std::nullopt)->unpack(subs);
  const Ref<Port> port = make<Port>(own.line, Port::Side::Worker);
  return {new_object(port, "Skein::Worker::Port"), job, Value::reference(*Array::make(subs))};
}

}  // namespace
}  // namespace worker

void boot_worker() {
  using namespace worker;
  Package ports("Skein::Worker::Port");
  ports.define_native("send", worker::send);
  ports.define_native("recv", receive);
  ports.define_native("close", worker::close);
  ports.define("try_recv", [](Call& call) { try_receive(port_of(call), call); });

  Package workers("Skein::Worker");
  workers.define("_start", [](const Value& invocant, const Value& job, Code& describer) {
    return start(invocant, job, describer);
  });
  workers.define_native("_await_end", await_end);
  workers.define_native("DESTROY", destroy_worker);
  workers.define("cancel", [](Call& call) { port_of(call).cancel(); });
  workers.define("is_done", [](Call& call) { return port_of(call).line->is_done.load(); });
  workers.define("cores", [](Values /*class*/) { return usable_cores(); });
  workers.define("_take_job", [] { return take_job(); });
  workers.define("_finish", [](const Value& outcome) { origin().line->outcome = Parcel::pack(outcome); });
  define_sub_transfer();
}

}  // namespace skein
