// A runtime's life, and how the host's requests get a green thread to run in.
#include "runtime/embedding/core.hpp"

#include "runtime/embedding/crossing.hpp"
#include "runtime/os/process_variables.hpp"
#include "runtime/os/signal_names.hpp"
#include "scheduler/core/allowance.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"

namespace skein::api::detail {
namespace {

using Reason = PendingUnwind::Reason;

constexpr double longest_wait_unkilled = 0.02;  // In seconds.

struct Owner : Object {
  Core* core = nullptr;
};

// The body of the main thread. It runs signal handlers, and waits for an `exit` to end the program.
class Residence final : public skein::Continuation {
  bool eval(Interpreter& /*interpreter*/) override {
    Thread& thread = Thread::current();
    if (const skein::Value error = std::move(error_); error.is_defined()) emit_warning(error);
    thread.take_wake();
    thread.park(the_host);
    return true;
  }
  void setr(Values /*results*/) override {}
  Handler catcher() override { return {.exists = true}; }
  void land(const Handler& /*handler*/) override { error_ = std::exchange(thread_variables().unwind, {}).payload; }
  Handler control(const PendingUnwind& jump) override {
    if (jump.reason == Reason::Exit) Core::current().note_exit(static_cast<int>(jump.payload.as_int()));
    return {};
  }

  skein::Value error_;  // What a signal handler has died with.
};

}  // namespace

Core::Core(std::shared_ptr<EventLoop> loop, const Options& options)
    : loop_(std::move(loop)),
      host_loop_(loop_),
      turn_seconds_(in_seconds(options.turn)),
      grace_seconds_(in_seconds(options.grace)),
      weight_(options.weight),
      scheduler_(Scheduler::Standing::Guest),
      perl_(std::make_unique<skein::Runtime>(*scheduler_)),
      machine_(&perl_->machine()) {}

Core& Core::current() { return *machine().state<Owner>().core; }

void Core::open(const Options& options) {
  if (loop_) rota_ = Rota::join(*loop_);
  const Visit visit(*this);
  machine().state<Owner>().core = this;
  perl_->kill_request = &kill_request_;
  if (loop_) heap().rivals = Heap::Rivals::Threads;
  if (options.environment || options.denied != Deny::Nothing) {
    skein::Hash& environment = machine().glob("ENV").hash();
    clear(environment);
    for (const auto& [name, text] : options.environment.value_or(std::map<std::string, std::string>()))
      store(environment, name, text);
  }
  machine().phase = Phase::Run;
  set_program_name(program_invocation_name);
  skein::List folders;
  for (const std::string& folder : options.include) folders.push(folder);
  unshift(machine().glob("INC").array(), folders);
  if (options.preempt.count() > 0) scheduler_->set_preemption({Preemption::Unit::Seconds, in_seconds(options.preempt)});
  scheduler_->run_slice(*perl_->spawn(make<Residence>()));
  perl_->set_limits({options.max_memory, options.max_ops, options.max_depth, static_cast<Denied>(options.denied)});
}

bool Core::accepts_calls() const {
  return is_open() && !has_ended() && !exit_status_ && !is_closing_ && !perl_->quotas.is_halted();
}

Error Core::reason_for_stopping() const {
  if (kill_request_) return Error("The runtime has been killed", Error::Kind::Cancelled);
  if (is_closing_ && (!is_open() || perl_->quotas.halt_message().empty()))
    return Error("The runtime has been destroyed", Error::Kind::Cancelled);
  if (is_open() && perl_->quotas.is_halted())
    return error_with_location(perl_->quotas.halt_message(), perl_->quotas.halt_message(), Error::Kind::Limit);
  if (!exit_status_) return Error("The call was cancelled", Error::Kind::Cancelled);
  return {
      "The program has exited with status " + std::to_string(*exit_status_), *exit_status_, {}, 0, Error::Kind::Exited};
}

Ref<Thread> Core::spawn(Task& task, const Budget& budget) {
  Ref<Thread> thread = perl_->spawn(task);
  if (budget.time.count() > 0 || budget.ops > 0)
    task.limit_to(make<Allowance>(*perl_, in_seconds(budget.time), budget.ops, grace_seconds_), *thread);
  return thread;
}

List Core::call(Request request) {
  const auto step = [&request](skein::List& /*results*/) { return call_for(request); };
  return run(step, request.context, {request.max_time, request.max_ops}, Precedence::AfterCarriedOver);
}

void Core::perform(const std::function<void()>& action) {
  const auto step = [&](skein::List& /*results*/) -> Ref<skein::Continuation> {
    action();
    return nullptr;
  };
  run(step, Context::Void, {}, Precedence::Immediate);
}

List Core::run(Task::Step step, Context context, const Budget& budget, Precedence precedence) {
  const Visit visit(*this);
  if (!visit.may_run_perl())
    throw Error("Can't run Perl from a destructor or a completion, or from a runtime that this one has called");
  figures_.calls += precedence == Precedence::AfterCarriedOver;
  if (visit.is_nested() && (budget.time.count() > 0 || budget.ops > 0))
    throw Error("A call from a host function shares its caller's budget, and can't have one of its own");
  if (visit.is_nested()) return run_nested(step);
  if (!accepts_calls()) throw reason_for_stopping();

  std::exception_ptr error;
  List results;
  const auto keep_outcome = [&](std::exception_ptr failure, List values) {
    error = std::move(failure);
    results = std::move(values);
  };
  const Ref<Thread> thread = spawn(*make<Task>(*this, std::move(step), context, keep_outcome), budget);
  const double start = scheduler_->now();
  if (Thread* unfinished = scheduler_->carried_over(); unfinished && precedence == Precedence::AfterCarriedOver)
    scheduler_->run_slice(*unfinished);
  thread->may_block = !loop_;
  run_unblocked(*thread);
  note_turn(scheduler_->now() - start);
  if (!loop_) run_until_done(*thread);
  while (has_ended() && !tasks.empty()) tasks.front().give_up();
  if (error) std::rethrow_exception(error);
  return results;
}

void Core::run_unblocked(Thread& thread) {
  while (thread.state() == Thread::State::Ready) {
    scheduler_->run_slice(thread);
    if (thread.may_block) return;  // It has given way, and others may run.
  }
}

// For a runtime on its own. If the program is ending, that is waited for too.
void Core::run_until_done(Thread& thread) {
  const auto is_done = [&] { return has_ended() || (!thread.is_live() && accepts_calls()); };
  while (!is_done()) {
    if (kill_request_) perl_->kill(kill_request_);
    const double start = scheduler_->now();
    scheduler_->take_turn(turn_seconds_);
    note_turn(scheduler_->now() - start);
    if (is_done() || scheduler_->ready_count() > 0) continue;
    if (scheduler_->awaits_events()) {
      scheduler_->wait_for_events(longest_wait_unkilled);
      continue;
    }
    (thread.is_live() ? thread : perl_->main_thread())
        .post_unwind({Reason::Failure, "Deadlock: every thread is blocked, and nothing can wake one\n"});
  }
}

// An unwind that is not a failure stays pending while the Error goes through the host's code, which cannot lose it.
List Core::run_nested(const Task::Step& step) {
  PendingUnwind& pending = thread_variables().unwind;
  List results;
  std::optional<Error> error;
  const auto body = [&] {
    const Attempt outcome = attempt([&] {
      skein::List values;
      if (Ref<skein::Continuation> top = step(values)) values = run_to_end(std::move(top));
      results = to_host(values);
    });
    if (outcome.failed) error = to_error(outcome.error, nullptr);
  };
  if (pending.reason != Reason::None || !completes(body)) {
    if (pending.reason == Reason::Exit) note_exit(static_cast<int>(pending.payload.as_int()));
    throw reason_for_stopping();
  }
  if (error) throw *error;
  return results;
}

// The errands run in order, so a cancellation finds the call started.
Canceller Core::start(Request request, Completion completion) {
  const auto running = std::make_shared<std::weak_ptr<Thread*>>();
  submit([this, running, request = std::move(request), completion = std::move(completion)]() mutable {
    ++figures_.calls;
    if (!accepts_calls()) return completion(std::make_exception_ptr(reason_for_stopping()), {});
    const Context context = request.context;
    const Budget budget{request.max_time, request.max_ops};
    auto step = [request = std::move(request)](skein::List& /*results*/) { return call_for(request); };
    const Ref<Task> task = make<Task>(*this, std::move(step), context, std::move(completion));
    *running = task->run_in(*spawn(*task, budget));
  });
  return [weak = weak_from_this(), running] {
    if (const std::shared_ptr<Core> core = weak.lock())
      core->submit([running] {
        if (const std::shared_ptr<Thread*> thread = running->lock()) (*thread)->cancel();
      });
  };
}

void Core::release(skein::Value& value) noexcept {
  const Visit visit(*this);
  if (is_open()) value.clear();
}

// Between slices, what is freed waits in the main thread's queue. Its destructors get a thread of their own, which runs
// at once for as long as it does not block.
void Core::run_destructors_of_host() {
  ThreadVariables* main = perl_->main_thread().variables_if_any();
  if (!main || main->doomed.empty() || !accepts_calls() || perl_->main_thread().awaited() != &the_host) return;
  const Ref<Thread> thread = perl_->spawn(make<HostCall>([](skein::List& /*results*/) {
    run_destructors();
    return nullptr;
  }));
  thread->variables().doomed.swap(main->doomed);
  if (!scheduler_->carried_over()) scheduler_->run_slice(*thread, loop_ ? turn_seconds_ : never);
}

void Core::send_signal(int signal) {
  if (signal < 1 || signal >= signal_limit) throw Error("There is no signal " + std::to_string(signal));
  submit([this, signal] {
    if (!accepts_calls() || perl_->disposition(signal) != Disposition::Catch) return;
    perl_->main_thread().send_signal(signal);
    if (!loop_ && !scheduler_->running()) run_unblocked(perl_->main_thread());
  });
}

std::optional<int> Core::exit_status() {
  const Visit visit(*this);
  if (!is_open()) return final_status_;
  return has_ended() ? std::optional(perl_->exit_status()) : std::nullopt;
}

std::size_t Core::memory_in_use() {
  const Visit visit(*this);
  return is_open() ? machine_->bytes_in_use() : 0;
}

}  // namespace skein::api::detail
