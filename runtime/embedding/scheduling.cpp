// A host's own Policy, RunLoop and Continuation, as the machine's.
#include <unordered_map>

#include "runtime/embedding/core.hpp"
#include "runtime/embedding/crossing.hpp"
#include "vm/exec/frame.hpp"

namespace skein::api {
namespace {

using detail::call_host;

class HostPolicy final : public skein::Policy {
 public:
  HostPolicy(Scheduler& scheduler, std::unique_ptr<api::Policy> own) : scheduler_(scheduler), own_(std::move(own)) {}

 private:
  void add(Thread& ready) override {
    ready_[ready.id] = &ready;
    guarded([&] { own_->add({ready.id, ready.priority(), ready.weight()}); });
  }
  void remove(Thread& ready) override {
    ready_.erase(ready.id);
    guarded([&] { own_->remove(ready.id); });
  }
  void ran(const Slice& slice) override {
    guarded([&] { own_->ran(slice.thread.id, detail::in_nanoseconds(slice.end - slice.start)); });
  }
  Thread* pick() override {
    if (ready_.empty()) return nullptr;
    Thread* picked = nullptr;
    guarded([&] {
      const auto entry = ready_.extract(own_->pick());
      if (!entry) throw Error("it picked a thread that is not ready");
      picked = entry.mapped();
    });
    if (!picked) scheduler_.abandon_policy("The host's scheduling policy has failed: " + fault_);
    return picked;
  }

  // It is given up at the next `pick`, where the queue is not in the middle of a change.
  void guarded(const std::function<void()>& action) {
    if (!fault_.empty()) return;
    if (const std::exception_ptr error = detail::exception_from(action)) fault_ = detail::message_of(error);
  }

  Scheduler& scheduler_;
  const std::unique_ptr<api::Policy> own_;
  std::unordered_map<std::uint64_t, Thread*> ready_;
  std::string fault_;
};

class HostLoop final : public skein::RunLoop {
 public:
  explicit HostLoop(std::unique_ptr<api::RunLoop> own) : own_(std::move(own)) {}

 private:
  void before_op(Frame& frame) override {
    const Site& site = frame.site();
    const api::RunLoop::Op op{info_of(frame.pc->code).name, site.file->view(), site.line, Thread::current().id};
    if (const std::exception_ptr error = detail::exception_from([&] { own_->before_op(op); }))
      detail::raise_exception(error);
  }

  const std::unique_ptr<api::RunLoop> own_;
};

class HostContinuation final : public skein::Continuation {
 public:
  HostContinuation(std::unique_ptr<api::Continuation> own, Want want) : own_(std::move(own)), want_(want) {
    if (!own_) fail("The host has given a null continuation");
  }

 private:
  bool eval(Interpreter& interpreter) override {
    using Kind = api::Continuation::Next::Kind;
    api::Continuation::Next next;
    call_host([&] { next = own_->eval(detail::to_host(std::exchange(results_, {}))); });
    skein::List values = detail::to_perl(next.values);
    if (next.kind == Kind::Call)
      enter_chain(interpreter,
                  pending_call(*to_code(detail::to_perl(next.sub)), static_cast<Want>(next.context), values));
    if (next.kind == Kind::Enter) enter_chain(interpreter, make<HostContinuation>(std::move(next.callee), Want::List));
    if (next.kind != Kind::Return) return true;
    if (want_ == Want::Scalar) values = {values.empty() ? skein::Value() : values.pop()};
    return return_to_back(interpreter, values);
  }
  void setr(Values results) override { results_.take(results); }
  void abandon() override {
    if (const std::unique_ptr<api::Continuation> own = std::move(own_)) call_host([&] { own->abandon(); });
  }

  std::unique_ptr<api::Continuation> own_;
  const Want want_;
  skein::List results_;
};

struct Starter final : Object {
  std::function<std::unique_ptr<api::Continuation>(const List&)> start;
};

void start_continuation(Call& call) {
  const Ref<Starter> starter = call.data().as<Starter>();
  std::unique_ptr<api::Continuation> own;
  call_host([&] { own = starter->start(detail::to_host(call.arguments)); });
  delegate(call, make<HostContinuation>(std::move(own), call.want));
}

}  // namespace

void Runtime::set_policy(std::unique_ptr<Policy> policy) {
  if (!policy) throw Error("set_policy needs a policy");
  core_->perform([&] {
    Scheduler& scheduler = Tenant::current().scheduler;
    scheduler.set_policy(std::make_unique<HostPolicy>(scheduler, std::move(policy)));
  });
}

void Runtime::set_run_loop(std::unique_ptr<RunLoop> loop) {
  if (!loop) throw Error("set_run_loop needs a run loop");
  core_->perform([&] { machine().run_loop = core_->run_loops.emplace_back(new HostLoop(std::move(loop))).get(); });
}

void Runtime::define_continuation(std::string_view name,
                                  std::function<std::unique_ptr<Continuation>(const List&)> start) {
  core_->perform([&] {
    const Ref<Starter> starter = make<Starter>();
    starter->start = std::move(start);
    detail::define_sub(name, start_continuation, starter);
  });
}

}  // namespace skein::api
