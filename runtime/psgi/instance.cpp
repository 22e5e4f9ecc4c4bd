#include "runtime/psgi/instance.hpp"

#include "vm/exec/host_call.hpp"

namespace skein::psgi {
namespace {

constexpr Awaited a_request{"io", "a request", Awaited::Source::World};

}  // namespace

// The main thread of an instance's own runtime.
class Instance::Attendant final : public Continuation {
 public:
  Attendant(std::shared_ptr<Instance> instance, Application& application)
      : instance_(std::move(instance)), application_(application) {}

  void run_next(Ref<Exchange> exchange) {
    next_ = std::move(exchange);
    wake();
  }
  void wake() { wake_all(idle_, Wake::Ready); }

 private:
  bool eval(Interpreter& interpreter) override {
    Thread& thread = Thread::current();
    thread.take_wake();
    if (next_) {
      enter_chain(interpreter, std::move(next_));
    } else if (instance_->state_ == State::Ending || instance_->dispatcher_->is_forked) {
      abandon();
      return return_to_back(interpreter, {});
    } else {
      thread.wait_in(idle_);
      thread.park(a_request);
    }
    return true;
  }
  void setr(Values /*results*/) override {}
  void abandon() override {
    instance_->attendant_ = nullptr;
    instance_->dismiss();
    next_ = nullptr;
  }
  bool is_barrier() const override { return true; }

  const std::shared_ptr<Instance> instance_;
  const Ref<Application> application_;
  Ref<Exchange> next_;
  WaitQueue idle_;
};

Instance::Instance(std::shared_ptr<Dispatcher> dispatcher, Tenant& runtime)
    : tenant(runtime), dispatcher_(std::move(dispatcher)) {}

bool Instance::stops_server_by_ending() const {
  return dispatcher_->sharing == Sharing::Shared && !tenant.quotas.is_halted();
}

bool Instance::has_room() const {
  return state_ == State::Serving && (dispatcher_->sharing == Sharing::Shared || running_jobs_ == 0) &&
         !dispatcher_->is_forked && !tenant.quotas.is_halted();
}

void Instance::serve_here(Application& application) {
  application_ = &application;
  open();
}

Ref<Continuation> Instance::attend(Application& application) {
  const Ref<Attendant> attendant = make<Attendant>(shared_from_this(), application);
  application_ = &application;
  attendant_ = attendant.get();
  if (state_ == State::Loading) state_ = State::Loaded;
  wake_all(dispatcher_->on_change, Wake::Ready);
  return attendant;
}

void Instance::open() {
  state_ = State::Serving;
  last_change_ = scheduler_time();
  dispatcher_->offer(*this);
  while (has_room() && !dispatcher_->waiting.empty()) dispatcher_->offer(*this);
}

void Instance::drain() {
  state_ = State::Draining;
  unlink();
}

void Instance::dismiss() {
  state_ = State::Ending;
  unlink();
  if (attendant_) attendant_->wake();
  wake_all(dispatcher_->on_change, Wake::Ready);
}

// Outside its slices a machine's current thread is its main one, whose hooks a new thread then inherits.
void Instance::start_job(Job& job) {
  const Machine::Activation active(tenant.machine());
  job.progress = Job::Progress::Running;
  ++running_jobs_;
  has_served_ = true;
  if (!has_room()) unlink();
  Ref<Exchange> exchange = make<Exchange>(shared_from_this(), *application_, job.shared_from_this());
  if (dispatcher_->sharing == Sharing::Exclusive) last_change_ = scheduler_time();
  if (attendant_ && dispatcher_->sharing == Sharing::Exclusive) attendant_->run_next(std::move(exchange));
  else job.thread = Thread::current().spawn_child(std::move(exchange)).get();
}

void Instance::finish_job(bool has_returned) {
  --running_jobs_;
  if (dispatcher_->sharing == Sharing::Shared && state_ == State::Serving) return;
  last_change_ = scheduler_time();
  if (!has_returned && attendant_ && dispatcher_->sharing == Sharing::Exclusive) return;  // It is being unwound too.
  if (has_room()) dispatcher_->offer(*this);
  else if (running_jobs_ == 0) wake_all(dispatcher_->on_change, Wake::Ready);
}

void Dispatcher::submit(Job& job) {
  while (!available_.empty() && available_.back().tenant.quotas.is_halted()) available_.pop_back();
  if (!available_.empty()) return start(job, available_.back());
  waiting.push_back(job);
  wake_all(on_backlog, Wake::Ready);
}

void Dispatcher::offer(Instance& instance) {
  if (!instance.is_linked()) available_.push_back(instance);
  if (!waiting.empty()) start(waiting.front(), instance);
}

void Dispatcher::start(Job& job, Instance& instance) const {
  job.unlink();
  job.allowance = allowance_;
  instance.start_job(job);
}

}  // namespace skein::psgi
